"""Each token's landmarks, and whether its closing and its opening can be used."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.constrictions import Constriction, places_of, times_of, with_breaks
from artiscope.gestures.landmarks import find_landmarks, value_at
from artiscope.gestures.names import HALVES, LANDMARKS, MVIEW, ORAL, VELIC
from artiscope.gestures.settings import GestureSettings
from artiscope.gestures.tangential import Speed


class Limits(NamedTuple):
    prominence_mm: float
    slack_seconds: float  # by which the plateau may miss the label
    least_mm: float


LIMITS = {ORAL: Limits(0.5, 0.02, 1.0), VELIC: Limits(0.3, 0.08, 0.5)}
OVERRUN_SECONDS = 0.06
_TOUCHING_SECONDS = 0.002
_PAUSE = " pause"  # no label begins with a space
_TOKEN_COLUMNS = ["token", "utterance", "phone", "start", "end"]


def with_neighbours(segments: pd.DataFrame, *, is_labelled_throughout: bool) -> pd.DataFrame:
    """The speech tokens, with the phone `before` and `after` each, and the `next_token`. Unknown ones are empty."""
    segments = segments[segments.end > segments.start]
    is_speech = segments.kind == "speech"
    # Where only targets are labelled, an empty interval may be speech.
    is_pause = (segments.kind == "silence") & (is_labelled_throughout | (segments.phone != ""))
    labels = segments.phone.where(is_speech, np.where(is_pause, _PAUSE, ""))
    gaps = segments.start.shift(-1) - segments.end
    touches_next = (segments.utterance == segments.utterance.shift(-1)) & (gaps.abs() < _TOUCHING_SECONDS)
    return segments.assign(
        before=labels.shift().where(touches_next.shift(fill_value=False), ""),
        after=labels.shift(-1).where(touches_next, ""),
        next_token=segments.token.shift(-1).where(touches_next, ""),
    )[is_speech]


def find_gestures(
    signals: Signals, tokens: pd.DataFrame, constrictions: list[Constriction], settings: GestureSettings
) -> pd.DataFrame:
    """A row for each of the tokens' constrictions, in the tokens' order. `tokens` are from `with_neighbours`."""
    by_phone = tokens.groupby("phone").indices
    tables = []
    for own, speed in with_speeds(constrictions, signals, settings):
        if own.phone in by_phone:
            same_organ = [each.phone for each in constrictions if each.organ == own.organ]
            of_phone = tokens.iloc[by_phone[own.phone]]
            tables.append(_of_phone(signals, of_phone, own, same_organ, settings.threshold, speed))
    columns = [*_TOKEN_COLUMNS, "articulator", "kind", "organ", *LANDMARKS, "closing_reason", "opening_reason"]
    if not tables:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(["start", "end", *LANDMARKS], float))
    gestures = pd.concat(tables).sort_values("kind", key=lambda kinds: kinds != ORAL)
    gestures = gestures.sort_index(kind="stable").reset_index(drop=True).reindex(columns=columns)
    for half in HALVES:
        gestures.loc[_claimed_twice(gestures[gestures[f"{half}_reason"] == ""]), f"{half}_reason"] = "claimed twice"
    return without_unusable_halves(gestures.drop(columns="organ"))


def with_speeds(
    constrictions: list[Constriction], signals: Signals, settings: GestureSettings
) -> Iterator[tuple[Constriction, Speed | None]]:
    """Each with its articulator's tangential speed, if the definition goes by that. Only one is held at a time."""
    for articulator in dict.fromkeys(each.articulator for each in constrictions):
        sharing = [each for each in constrictions if each.articulator == articulator]
        speed = None
        if articulator and settings.definition == MVIEW:
            speed = Speed.of(with_breaks(sharing[0].path(signals), signals))
        yield from ((each, speed) for each in sharing)


def without_unusable_halves(gestures: pd.DataFrame) -> pd.DataFrame:
    """With NaN for the landmarks of each half that has a reason."""
    gestures = gestures.copy()
    for half, landmarks in HALVES.items():
        gestures.loc[gestures[f"{half}_reason"] != "", list(landmarks)] = np.nan
    gestures.loc[(gestures.closing_reason != "") & (gestures.opening_reason != ""), "maximum"] = np.nan
    return gestures


def _of_phone(
    signals: Signals,
    tokens: pd.DataFrame,
    own: Constriction,
    same_organ: list[str],
    threshold: float,
    speed: Speed | None,
) -> pd.DataFrame:
    table = tokens[_TOKEN_COLUMNS].assign(articulator=own.articulator, kind=own.kind, organ=own.organ)
    if not own.articulator:
        return table.assign(closing_reason="no articulator", opening_reason="no articulator")
    limits = LIMITS[own.kind]
    signal = with_breaks(own.signal(signals), signals)
    takes = signals.numbers(tokens.utterance)
    starts = places_of(signals, takes, tokens.start - limits.slack_seconds)
    ends = places_of(signals, takes, tokens.end + limits.slack_seconds)
    places = find_landmarks(signal, starts, ends, limits.prominence_mm * own.mm, threshold)
    has_peak = places.maximum.notna().to_numpy()
    if speed:
        places = speed.landmarks(places.maximum.to_numpy(), threshold)
    table[list(LANDMARKS)] = times_of(signals, takes[:, None], places.to_numpy())

    missing = np.isnan(signal).cumsum()
    is_cut_short = missing[np.ceil(ends).astype(int) + 1] > missing[(starts.astype(int) - 2).clip(0)]
    height = value_at(signal, places.maximum.to_numpy())
    # The velum is slow, and may well stay down through a vowel.
    overrun = OVERRUN_SECONDS + limits.slack_seconds * (own.kind == VELIC)
    for half, neighbours, outer, excess in (
        ("closing", tokens.before, places.onset, tokens.start - table.target),
        ("opening", tokens.after, places.offset, table.release - tokens.end),
    ):
        reasons = {
            "same organ": neighbours.isin(same_organ),
            "pause": neighbours == _PAUSE,
            "gap or edge": table[list(HALVES[half])].isna().any(axis=1) & (has_peak | is_cut_short),
            "no peak": ~has_peak,
            "runs over": excess > overrun,
            "small": height - value_at(signal, outer.to_numpy()) < limits.least_mm * own.mm,
        }
        table[f"{half}_reason"] = np.select([np.asarray(each) for each in reasons.values()], list(reasons), "")
    return table


def _claimed_twice(usable: pd.DataFrame) -> pd.Index:
    """The rows whose plateau is also that of the organ's gesture before or after."""
    first = usable.target.fillna(usable.maximum)
    last = usable.release.fillna(usable.maximum)
    of_organ = [usable.utterance, usable.organ]
    with_earlier = first <= last.groupby(of_organ).shift() + 1 / FRAME_RATE
    return usable.index[with_earlier | with_earlier.groupby(of_organ).shift(-1, fill_value=False)]
