"""A comparison's speakers, from the workflow's files."""

import numpy as np
import pandas as pd

from artiscope.ema.analysis import ALL_SAMPLES, SAMPLES, SAMPLING, SENSOR_MEANS, SIGNALS
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.gestures.analysis import GESTURES, LAGS
from artiscope.gestures.measures import measures_by_articulator, token_measures, with_gestures
from artiscope.roles.settings import RoleSettings
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.tokens.analysis import METADATA_NOTES, SPEAKER_TOKENS
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.results import Results


def read_speaker(results: Results, name: str, method: RoleSettings, comparison: Comparison) -> SpeakerTokens:
    """From the results of the earlier steps."""
    results = results.within(speaker=name)
    samples = Samples.load(results.path(ALL_SAMPLES))
    sampling = results.json(SAMPLING)
    trends = results.table(SENSOR_MEANS).pivot(index="unit", columns="channel", values="trend")
    tokens = samples.rows_of(read_token_table(results.path(SPEAKER_TOKENS)))
    found = results.table(GESTURES), results.table(LAGS)
    return SpeakerTokens(
        name=name,
        tokens=with_gestures(tokens, {name: token_measures(*found)}),
        samples=samples,
        method=method,
        columns=sampling["columns"],
        is_order_stated=sampling["order"] == "metadata",
        removed=trends if sampling["is_corrected"] else pd.DataFrame(),
        spare=list(np.setdiff1d(samples.tokens, Samples.load(results.path(SAMPLES)).tokens)),
        merged_columns=results.json(METADATA_NOTES)["merged_columns"],
        gestures=measures_by_articulator(*found).reindex(tokens.token).set_axis(tokens.index),
        signals=Signals.load(results.path(SIGNALS)) if comparison.over_time else None,
    )
