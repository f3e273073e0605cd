from artiscope import layout
from artiscope.pipeline.inputs import declared_results
from artiscope.pipeline.jobs import job
from artiscope.studies.token_table import gathered, read_token_table
from artiscope.tables import write_table

speakers = snakemake.params.speakers

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    tables = [read_token_table(results.path(layout.SPEAKER_TOKENS, speaker=name)) for name in speakers]
    channels = [channel for name in speakers for channel in results.json(layout.SAMPLING, speaker=name)["channels"]]
    write_table(outputs.tokens, gathered(tables, channels))
