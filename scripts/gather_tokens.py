from artiscope.ema.outputs import SAMPLING
from artiscope.gestures.measures import token_measures, with_gestures
from artiscope.gestures.outputs import GESTURES, LAGS
from artiscope.studies.tokens.outputs import SPEAKER_TOKENS
from artiscope.studies.tokens.table import gathered, read_token_table
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

speakers = snakemake.params.speakers

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    tables = [read_token_table(results.path(SPEAKER_TOKENS, speaker=name)) for name in speakers]
    channels = [channel for name in speakers for channel in results.json(SAMPLING, speaker=name)["channels"]]
    measures = {
        name: token_measures(*(results.table(each, speaker=name) for each in (GESTURES, LAGS))) for name in speakers
    }
    write_table(outputs.tokens, with_gestures(gathered(tables, channels), measures))
