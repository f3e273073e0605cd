from artiscope.continuum.vowels.tabulating import tabulate_corpus
from artiscope.continuum.vowels.tokens import trajectories
from artiscope.support.files import write_json
from artiscope.tables import write_in_parts, write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    tokens, vowels, about = tabulate_corpus(
        results, params.features, params.metadata, params.pronunciations, is_scored=params.is_scored
    )
    write_table(outputs.tokens, tokens)
    write_in_parts(outputs.tracks, trajectories(vowels, about["channels"]), digits=6)
    write_json(outputs.about, about)
