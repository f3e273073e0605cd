"""Which frames are speech, and which tokens belong to a carrier phrase."""

import numpy as np
import pandas as pd
from scipy.ndimage import binary_closing, binary_erosion, uniform_filter1d

from artiscope.checks.session import STEP_SECONDS, Session

# Labels that hold less of the movement than this are of targets only.
LEAST_LABELLED_SHARE = 0.5
SPEED_SECONDS = 0.2
_LONGEST_LULL_SECONDS = 0.3
# A run of three phones that is in this share of the recordings is a carrier's.
CARRIER_SHARE = 0.4
_LEAST_CARRIER_TOKENS = 0.2
_FEWEST_FOR_A_CARRIER = 10
_SPEED_BINS = 200


def is_labelled_throughout(session: Session) -> bool:
    """False if only targets are labelled, so that an empty interval may be speech."""
    # Unlike time, squared speed does not count the pauses as speech.
    squared_speeds = np.nan_to_num(_speeds(session)) ** 2
    labelled = squared_speeds[labelled_frames(session)].sum() / max(squared_speeds.sum(), 1e-12)
    return session.is_labelled_throughout and bool(labelled >= LEAST_LABELLED_SHARE)


def labelled_frames(session: Session) -> np.ndarray:
    """True for each frame under a label that is no pause."""
    return session.frames_under(session.tokens[session.tokens.kind != "silence"])


def speech_frames(session: Session) -> np.ndarray:
    """True for each frame of speech: by the labels if they cover it, and otherwise by the movement too."""
    labelled = labelled_frames(session)
    if is_labelled_throughout(session):
        return labelled
    speeds = _speeds(session)
    is_known = np.isfinite(speeds)
    width = round(SPEED_SECONDS / STEP_SECONDS)
    known_share = uniform_filter1d(is_known.astype(float), width)
    smooth = uniform_filter1d(np.nan_to_num(speeds), width) / known_share.clip(1e-9)
    # In recordings without pauses, the two kinds of frame are only slow and fast speech.
    limit = min(_dividing_speed(smooth[is_known]), np.median(smooth[labelled & is_known]))
    is_fast = is_known & (smooth > limit)
    # A short lull lies within the speech. The first and the last movement lead from and to the posture of rest.
    spans = binary_closing(is_fast | labelled, np.ones(round(_LONGEST_LULL_SECONDS / STEP_SECONDS)))
    return labelled | (is_known & binary_erosion(spans, np.ones(width)))


def _speeds(session: Session) -> np.ndarray:
    """Of all channels together. NaN in a gap, and in each take's first frame."""
    speeds = np.linalg.norm(np.diff(session.values, axis=0, prepend=np.nan), axis=1)
    speeds[session.bounds[:-1]] = np.nan
    return speeds


def _dividing_speed(speeds: np.ndarray) -> float:
    """The one that divides the frames into the two most distinct groups (Otsu's method), however many each has."""
    counts, edges = np.histogram(speeds, _SPEED_BINS, (0, np.quantile(speeds, 0.99)))
    below = counts.cumsum()[:-1]
    middles = (edges[:-1] + edges[1:]) / 2
    excess = (counts * (middles - np.average(middles, weights=counts))).cumsum()[:-1]
    between = excess**2 / (below * (counts.sum() - below)).clip(1)
    return float(edges[1 + between.argmax()])


def carrier_weights(tokens: pd.DataFrame) -> pd.Series:
    """1 for most tokens. Those of a carrier phrase weigh so little that it counts as often as another word does.

    `tokens` are in order, with `phone` and the number of the `stretch`.
    """
    by_stretch = tokens.phone.groupby(tokens.stretch)
    phones = {offset: by_stretch.shift(-offset).fillna("") for offset in range(-2, 3)}
    recordings = []
    for first in (-2, -1, 0):
        run = [phones[first], phones[first + 1], phones[first + 2]]
        is_mostly_edge = sum(each == "" for each in run) > 1
        recordings.append(tokens.stretch.groupby(run).transform("nunique").mask(is_mostly_edge))
    by_run = pd.concat(recordings, axis=1)
    repeats = by_run.max(axis=1).fillna(1)
    is_carrier = repeats >= max(CARRIER_SHARE * tokens.stretch.nunique(), _FEWEST_FOR_A_CARRIER)
    if is_carrier.all() or is_carrier.mean() < _LEAST_CARRIER_TOKENS:
        return pd.Series(1.0, tokens.index)
    # A token's rarest run is the one that lies most within its word.
    of_a_word = by_run.min(axis=1).fillna(1)[~is_carrier].median()
    return (of_a_word / repeats).where(is_carrier, 1.0)


def spare_repetitions(phones: pd.Series, weights: pd.Series) -> pd.Series:
    """True for the carrier's tokens beyond what their `weights` add up to, in a phone that other words have too."""
    is_carrier = weights < 1
    counted = (weights.where(is_carrier, 0).groupby(phones).cumsum() + 0.5) // 1
    is_due = counted > counted.groupby(phones).shift(fill_value=0)
    return is_carrier & ~is_due & (~is_carrier).groupby(phones).transform("any")
