from artiscope.ema.analysis import SAMPLING
from artiscope.gestures.analysis import GESTURES, LAGS
from artiscope.gestures.by_token import token_measures, with_gestures
from artiscope.studies.tokens.analysis import SPEAKER_TOKENS
from artiscope.studies.tokens.table import gathered, read_token_table
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

speakers = snakemake.params.speakers

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    tables = [read_token_table(results.path(SPEAKER_TOKENS, speaker=name)) for name in speakers]
    channels = [channel for name in speakers for channel in results.json(SAMPLING, speaker=name)["channels"]]
    tokens = gathered(tables, channels)
    if snakemake.input.gestures:
        measures = {}
        for name in speakers:
            own = results.within(speaker=name)
            measures[name] = token_measures(own.table(GESTURES), own.table(LAGS))
        tokens = with_gestures(tokens, measures)
    write_table(outputs.tokens, tokens)
