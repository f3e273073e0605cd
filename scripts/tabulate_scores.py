from itertools import product

from artiscope.continuum.analysis import MODEL_DESCRIPTION, SPEAKER_SETS, TOKEN_SCORES
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.frames import FrameLabels
from artiscope.continuum.systems import SCORING
from artiscope.continuum.vowels.analysis import FORMANTS
from artiscope.continuum.vowels.single_formants import formant_accuracy
from artiscope.continuum.vowels.space import FEWEST_TOKENS, measured_vowels, vowel_means, vowel_scores, vowel_separation
from artiscope.continuum.vowels.tokens import scored_tokens
from artiscope.corpus.analysis import TOKENS, UTTERANCES, of_corpus
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    systems = [results.within(feature=feature, system=system) for feature, system in product(params.features, SCORING)]
    tokens = scored_tokens(
        results.table(of_corpus(TOKENS)),
        results.table(of_corpus(UTTERANCES)),
        results.table(SPEAKER_SETS),
        [own.table(TOKEN_SCORES, text=["{feature}_{system}_class".format_map(own.keys)]) for own in systems],
        [results.within(batch=batch).table(FORMANTS) for batch in params.batches],
    )
    write_table(outputs.tokens, tokens)

    descriptions = [ModelDescription(**own.json(MODEL_DESCRIPTION)) for own in systems]
    labels = FrameLabels.load(snakemake.input.labels)
    write_table(outputs.formant_accuracy, formant_accuracy(tokens, labels, descriptions))

    scores = vowel_scores(descriptions)
    # The models have seen the training speakers' vowels, and would flatter themselves on them.
    unseen = tokens[tokens.set != "training"]
    write_table(outputs.separation, vowel_separation(measured_vowels(unseen, scores), scores, params.seed))
    write_table(outputs.means, vowel_means(unseen, scores, FEWEST_TOKENS))
