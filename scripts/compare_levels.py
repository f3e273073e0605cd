from artiscope.ema.settings import Smoothing
from artiscope.gestures.settings import GestureSettings
from artiscope.studies.comparisons.comparison import compare_levels
from artiscope.studies.comparisons.of_audio import level_vowels, read_corpus
from artiscope.studies.comparisons.other_studies import SpeakerChoices, Stages
from artiscope.studies.comparisons.reading import level_contours_of, read_found, read_study, with_found
from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.files import write_json, write_text
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    comparison = Comparison(**params.comparison)
    if params.corpus:
        study = read_corpus(results.within(corpus=params.corpus), comparison)
        compared = compare_levels(study, comparison, params.seed)
        write_table(outputs.shapes, level_vowels(study, comparison))
    else:
        choices = {name: SpeakerChoices.of(**each) for name, each in params.choices.items()}
        settings = Smoothing(**params.smoothing), GestureSettings(**params.gestures)
        stages = Stages(results, read_study(results, [*choices]), read_found(results, [*choices]), choices, *settings)
        study = with_found(stages.study, stages.found)
        compared = compare_levels(study, comparison, params.seed, stages.other_studies)
        write_table(outputs.shapes, level_contours_of(results, study, comparison))
    write_table(outputs.robustness, compared.robustness)
    write_table(outputs.differences, compared.differences)
    write_table(outputs.means, compared.means)
    write_table(outputs.curves, compared.curves)
    write_table(outputs.curve_means, compared.curve_means)
    write_table(outputs.effects, compared.effects)
    write_table(outputs.counts, compared.counts)
    write_table(outputs.tested_tokens, compared.tested_tokens, digits=7)
    write_text(outputs.model, compared.model)
    write_json(outputs.notes, compared.notes)
