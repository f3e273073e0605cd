from itertools import product

from artiscope import layout
from artiscope.continuum.corpus_tokens import scored_tokens
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.systems import SCORING
from artiscope.continuum.vowel_space import measured_vowels, vowel_means, vowel_scores, vowel_separation
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.tables import write_table

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    systems = [results.within(feature=feature, system=system) for feature, system in product(params.features, SCORING)]
    tokens = scored_tokens(
        results.table(layout.of_corpus(layout.TOKENS)),
        results.table(layout.of_corpus(layout.UTTERANCES)),
        results.table(layout.SPEAKER_SETS),
        [own.table(layout.TOKEN_SCORES, text=["{feature}_{system}_class".format_map(own.keys)]) for own in systems],
        results.table(layout.FORMANTS),
    )
    write_table(outputs.tokens, tokens)

    scores = vowel_scores([ModelDescription(**own.json(layout.MODEL_DESCRIPTION)) for own in systems])
    # The models have seen the training speakers' vowels, and would flatter themselves on them.
    vowels = measured_vowels(tokens[tokens.set != "training"], scores)
    write_table(outputs.separation, vowel_separation(vowels, scores, params.seed))
    write_table(outputs.means, vowel_means(vowels, scores))
