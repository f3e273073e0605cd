"""A speaker's gestures, and differences planted between two halves of their takes."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from planting import Recorded

from artiscope.ema.midpoints import sampling_summary
from artiscope.ema.settings import SamplingSettings
from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.measures import measures_by_articulator, token_measures, with_gestures
from artiscope.gestures.measuring import Measured, Speech, measure_gestures
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES
from artiscope.gestures.settings import GestureSettings
from artiscope.phonetics.channels import names_of
from artiscope.roles.settings import RoleSettings
from artiscope.studies.comparisons.comparison import Compared, compare_levels
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import Study
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.studies.tokens.table import tabulate_tokens

ALL_MEASURES = ["duration", *GESTURE_MEASURES, *LAG_MEASURES]


def speech_of(recorded: Recorded, **settings: Any) -> Speech:
    midpoints = recorded.sampled(drift_correction=False, **settings)
    sampling = sampling_summary(midpoints, SamplingSettings())
    samples = midpoints.samples
    return Speech(midpoints.signals, samples, midpoints.all_samples.tokens, recorded.tokens, recorded.phones, sampling)


def gestures_of(speech: Speech) -> Measured:
    return measure_gestures(speech, GestureSettings(), RoleSettings(), None, None)


class Speaker(NamedTuple):
    tokens: pd.DataFrame
    gestures: pd.DataFrame
    signals: Signals


def as_speaker(speech: Speech) -> Speaker:
    ranks = np.arange(len(speech.signals.utterances))
    earlier = (speech.segments, pd.DataFrame(), speech.signals, ranks, speech.samples)
    tabulated = tabulate_tokens("lab", *earlier, TokenSettings(), point=0.5, is_labelled_throughout=True)
    _, _, gestures, lags = gestures_of(speech)
    tokens = with_gestures(speech.samples.rows_of(tabulated.tokens), {"lab": token_measures(gestures, lags)})
    by_articulator = measures_by_articulator(gestures, lags).reindex(tokens.token).set_axis(tokens.index)
    return Speaker(tokens, by_articulator, speech.signals)


def study_of_speakers(speakers: list[Speaker]) -> Study:
    """They are named by their places in the list."""
    channels = names_of(speakers[0].signals.channels)
    tables = [speaker.tokens.assign(speaker=str(number)) for number, speaker in enumerate(speakers)]
    tokens = pd.concat(tables, ignore_index=True)

    def read(rows: pd.DataFrame, point: float, lag: float) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(speakers[int(name)].signals.at(own, point, lag), own.index, channels)
            for name, own in rows.groupby("speaker")
        )

    gestures = pd.concat([speaker.gestures for speaker in speakers], ignore_index=True)
    return Study(tokens, tokens[channels], 0 * tokens[channels], gestures, read)


def compared(speaker: Speaker, first: list[str], seed: int = 0, **settings: Any) -> Compared:
    """The `first` utterances against the others."""
    levels = np.where(speaker.tokens.utterance.isin(first), "a", "b")
    study = study_of_speakers([speaker._replace(tokens=speaker.tokens.assign(half=levels))])
    return compare_levels(study, Comparison(name="halves", by="half", **settings), seed)


def with_bump(speaker: Speaker, utterances: list[str], mm: float, lag: float) -> Speaker:
    """In TDy of those utterances' [k], with a standard deviation of 30 ms."""
    signals = speaker.signals
    values = signals.values.copy()
    column = [channel.name for channel in signals.channels].index("TDy")
    for token in speaker.tokens[(speaker.tokens.phone == "k") & speaker.tokens.utterance.isin(utterances)].itertuples():
        take = signals.utterances.index(token.utterance)
        own = values[signals.span(take), column]
        times = (signals.first_frames[take] + np.arange(len(own))) / FRAME_RATE
        own += mm * np.exp(-0.5 * ((times - (token.start + token.end) / 2 - lag) / 0.03) ** 2)
    return speaker._replace(signals=replace(signals, values=values))


def half_of(recorded: Recorded, seed: int) -> list[str]:
    return recorded.names(recorded.scattered(len(recorded) // 2, seed))
