from artiscope.ema.outputs import SAMPLING
from artiscope.studies.tokens.outputs import SPEAKER_TOKENS
from artiscope.studies.tokens.table import gathered, read_token_table
from artiscope.tables import write_table
from artiscope.workflow.inputs import declared_results
from artiscope.workflow.jobs import job

speakers = snakemake.params.speakers

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    tables = [read_token_table(results.path(SPEAKER_TOKENS, speaker=name)) for name in speakers]
    channels = [channel for name in speakers for channel in results.json(SAMPLING, speaker=name)["channels"]]
    write_table(outputs.tokens, gathered(tables, channels))
