"""A comparison's tokens, from the workflow's files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from artiscope.corpus.clusters import with_plain_names
from artiscope.ema.analysis import ALL_SAMPLES, CONTOUR_SIGNALS, RECORDED_SIGNALS, SAMPLING
from artiscope.ema.contours import mean_contours
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.gestures.analysis import GESTURES, LAGS
from artiscope.gestures.by_token import beside, measures_by_articulator, token_measures, with_gestures
from artiscope.phonetics.channels import names_of
from artiscope.studies.comparisons.selection import select
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import OWN_UNITS, Study, Tracks
from artiscope.studies.tokens.analysis import METADATA_NOTES, SPEAKER_TOKENS
from artiscope.studies.tokens.drift import drift_of
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.results import Results

Found = Mapping[str, tuple[pd.DataFrame, pd.DataFrame]]  # each speaker's gestures and lags


def read_study(results: Results, speakers: Sequence[str]) -> Study:
    """Without the gestures. A speaker's rows are in the order of their samples, with their 1D analysis's channels."""
    parts = []
    for name in speakers:
        samples = Samples.load(results.path(ALL_SAMPLES, speaker=name))
        tokens = samples.rows_of(read_token_table(results.path(SPEAKER_TOKENS, speaker=name)))
        channels, _ = samples.articulators(1)
        parts.append((tokens, tokens[channels].astype(float), drift_of(tokens, channels)))
    tokens, positions, drift = (pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True))
    samplings = {name: results.json(SAMPLING, speaker=name) for name in speakers}
    return Study(
        tokens=with_plain_names(tokens),
        positions=positions,
        drift=drift.fillna(0),
        gestures=pd.DataFrame(),
        tracks=tracks_of(lambda name: Signals.load(results.path(RECORDED_SIGNALS, speaker=name))),
        sampling_point=float(np.median([sampling["point"] for sampling in samplings.values()])),
        units={column: OWN_UNITS for sampling in samplings.values() for column in sampling["columns"]},
        unordered={name for name, sampling in samplings.items() if sampling["order"] != "metadata"},
        merged_columns={name: results.json(METADATA_NOTES, speaker=name)["merged_columns"] for name in speakers},
    )


def read_found(results: Results, speakers: Sequence[str]) -> Found:
    """The gestures as the workflow has found them."""
    return {name: (results.table(GESTURES, speaker=name), results.table(LAGS, speaker=name)) for name in speakers}


def with_found(study: Study, found: Found) -> Study:
    """The study with the measures of those gestures."""
    tokens = study.tokens
    tables = [
        measures_by_articulator(*found[name]).reindex(own)
        for name, own in tokens.token.groupby(tokens.speaker, sort=False)
    ]
    gestures = pd.concat(tables, ignore_index=True).rename(columns=beside(tokens.columns), level=0)
    measures = {name: token_measures(*own) for name, own in found.items()}
    return replace(study, tokens=with_gestures(tokens, measures), gestures=gestures)


def tracks_of(load: Callable[[str], Signals]) -> Tracks:
    """Each speaker's signals are loaded once, when they are first read."""
    signals_of = cache(load)

    def read(tokens: pd.DataFrame, times: pd.Series) -> pd.DataFrame:
        parts = []
        for speaker, utterances in tokens.utterance.groupby(tokens.speaker):
            signals = signals_of(speaker)
            values, _ = signals.read(signals.values, signals.numbers(utterances), times[utterances.index].to_numpy())
            parts.append(pd.DataFrame(values, utterances.index, names_of(signals.channels)))
        return pd.concat(parts)

    return read


def level_contours_of(results: Results, study: Study, comparison: Comparison) -> pd.DataFrame:
    """Each speaker's mean outline of the tongue in each level and cell. There are rows only for ultrasound."""
    selection = select(study, comparison)
    terms = [term for term in selection.terms if term.levels]
    tokens = study.tokens.assign(
        level=selection.level_names(terms), phone=np.array(selection.cells)[selection.keys.cell]
    )
    in_order = np.lexsort([tokens.index, *(term.values for term in reversed(terms))])
    tokens = tokens.iloc[in_order][selection.is_chosen[in_order]]
    tables = []
    for name in selection.speakers:
        point = (
            results.json(SAMPLING, speaker=name)["point"]
            if comparison.sampling_point is None
            else comparison.sampling_point
        )
        signals = Signals.load(results.path(CONTOUR_SIGNALS, speaker=name))
        tables.append(mean_contours(signals, tokens[tokens.speaker == name], ["speaker", "phone", "level"], point))
    return pd.concat([table for table in tables if len(table)] or tables)
