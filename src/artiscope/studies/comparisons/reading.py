"""A comparison's tokens, from the workflow's files."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from artiscope.ema.analysis import ALL_SAMPLES, RECORDED_SIGNALS, SAMPLING
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.gestures.analysis import GESTURES, LAGS
from artiscope.gestures.by_token import measures_by_articulator, token_measures, with_gestures
from artiscope.phonetics.channels import names_of
from artiscope.studies.comparisons.study import Study, Tracks
from artiscope.studies.tokens.analysis import METADATA_NOTES, SPEAKER_TOKENS
from artiscope.studies.tokens.drift import drift_of
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.results import Results


def read_study(results: Results, speakers: Sequence[str]) -> Study:
    """Each speaker's rows are in the order of their samples, and have the channels of their 1D analysis."""
    parts = []
    measures = {}
    for name in speakers:
        own = results.within(speaker=name)
        samples = Samples.load(own.path(ALL_SAMPLES))
        tokens = samples.rows_of(read_token_table(own.path(SPEAKER_TOKENS)))
        channels, _ = samples.articulators(1)
        found = own.table(GESTURES), own.table(LAGS)
        measures[name] = token_measures(*found)
        gestures = measures_by_articulator(*found).reindex(tokens.token)
        parts.append((tokens, tokens[channels].astype(float), drift_of(tokens, channels), gestures))
    tokens, positions, drift, gestures = (pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True))
    samplings = {name: results.json(SAMPLING, speaker=name) for name in speakers}
    return Study(
        tokens=with_gestures(tokens, measures),
        positions=positions,
        drift=drift.fillna(0),
        gestures=gestures,
        tracks=_tracks(results),
        own_units={column for sampling in samplings.values() for column in sampling["columns"]},
        unordered={name for name, sampling in samplings.items() if sampling["order"] != "metadata"},
        merged_columns={name: results.json(METADATA_NOTES, speaker=name)["merged_columns"] for name in speakers},
    )


def _tracks(results: Results) -> Tracks:
    @cache
    def signals_of(speaker: str) -> Signals:
        return Signals.load(results.path(RECORDED_SIGNALS, speaker=speaker))

    def read(tokens: pd.DataFrame, point: float, lag: float) -> pd.DataFrame:
        parts = []
        for speaker, own in tokens[["speaker", "utterance", "start", "end"]].groupby("speaker"):
            signals = signals_of(speaker)
            parts.append(pd.DataFrame(signals.at(own, point, lag), own.index, names_of(signals.channels)))
        return pd.concat(parts)

    return read
