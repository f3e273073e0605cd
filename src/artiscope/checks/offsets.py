"""Where the sensors sit in each stretch, once what was said there is allowed for."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from artiscope.checks.session import TELLING_TOKENS, Session

_FEWEST_RESTING_FRAMES = 5
_APPROACH_SECONDS = 0.15
_FEWEST_REPETITIONS = 3
_RIDGE = 1e-3
# The median absolute difference of two normal values, in standard deviations of one.
_MEDIAN_DIFFERENCE = 0.954


@dataclass(frozen=True)
class Offsets:
    """Arrays are (stretches, sensors, axes), in mm from the session's median."""

    stretches: np.ndarray  # the numbers of those that could be measured
    whole: np.ndarray
    # The part that the other sensors do not predict. A change of posture moves neighbouring sensors together, as
    # speech does; a sensor that has been glued on again moves alone.
    own: np.ndarray
    # The same from other frames, or NaN if there are none. A sensor that has moved shows in the pauses and in the
    # phones alike; the next word of a list does not.
    control: np.ndarray
    has_few_tokens: bool

    @classmethod
    def measure(cls, session: Session, sensors: int) -> Self:
        """How far each sensor lies from its usual place, in each stretch that has speech."""
        stretches = np.unique(session.speech.stretch)
        has_few_tokens = np.median(session.token_counts[stretches]) < TELLING_TOKENS
        # Near a target, the articulators are still on their way to it or from it.
        at_rest = _resting_means(session, _APPROACH_SECONDS if has_few_tokens else 0).reindex(stretches)
        if (session.is_labelled_throughout and not has_few_tokens) or at_rest.isna().any(axis=None):
            whole, within = _token_offsets(
                session, _in_their_words(session) if has_few_tokens else session.speech.phone
            )
            control = at_rest
        else:
            # A target alone says more about its word than about the sensor, so the frames around it are used.
            whole = at_rest
            frames = pd.DataFrame(session.values)
            within = frames - frames.groupby(session.stretch_of_frame).transform("mean")
            control = _token_offsets(session, session.speech.phone)[0] if has_few_tokens else at_rest
        centred = (whole - whole.median()).to_numpy()
        own = centred @ _unpredicted_part(within.cov().to_numpy(), sensors).T
        shape = (len(stretches), sensors, -1)
        return cls(
            stretches,
            centred.reshape(shape),
            own.reshape(shape),
            control.to_numpy().reshape(shape),
            bool(has_few_tokens),
        )


def lengths(vectors: np.ndarray) -> np.ndarray:
    """The length of each vector along the last axis."""
    return np.linalg.norm(vectors, axis=-1)


def noise_of(offsets: np.ndarray) -> np.ndarray:
    """Each sensor's standard deviation on its noisiest axis. It is taken from neighbours, so a step hardly moves it."""
    return np.median(np.abs(np.diff(offsets, axis=0)), axis=0).max(axis=-1) / _MEDIAN_DIFFERENCE


def running_median(offsets: np.ndarray, window: int, *, least: int = 1, center: bool = False) -> np.ndarray:
    """Along the first axis, over `window` stretches. NaN where fewer than `least` have a value."""
    table = pd.DataFrame(offsets.reshape(len(offsets), -1))
    return table.rolling(window, min_periods=least, center=center).median().to_numpy().reshape(offsets.shape)


def _resting_means(session: Session, margin: float) -> pd.DataFrame:
    speech = session.tokens[session.tokens.kind == "speech"]
    unlabelled = ~session.frames_under(speech.assign(start=speech.start - margin, end=speech.end + margin))
    by_stretch = pd.DataFrame(session.values[unlabelled]).groupby(session.stretch_of_frame[unlabelled])
    return by_stretch.mean().where(by_stretch.count() >= _FEWEST_RESTING_FRAMES)


def _in_their_words(session: Session) -> pd.Series:
    """Each token's phone, and with it the rest of its take if that is an item that was repeated."""
    speech = session.speech
    items = speech.groupby("stretch").phone.agg(" ".join)
    repeated = items.where(items.map(items.value_counts()) >= _FEWEST_REPETITIONS, "")
    return speech.phone + " in " + speech.stretch.map(repeated)


def _token_offsets(session: Session, labels: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each stretch's mean distance from its phones' usual positions, and what that leaves of each token."""
    positions = pd.DataFrame(session.speech_values)
    phones = labels.to_numpy()
    stretches = session.speech.stretch.to_numpy()
    # A first estimate of the offsets keeps them out of the phones' positions.
    first_residuals = positions - positions.groupby(phones).transform("median")
    without_offsets = positions - first_residuals.groupby(stretches).transform("mean")
    residuals = positions - without_offsets.groupby(phones).transform("median")
    by_stretch = residuals.groupby(stretches)
    return by_stretch.mean(), residuals - by_stretch.transform("mean")


def _unpredicted_part(covariance: np.ndarray, sensors: int) -> np.ndarray:
    """The matrix that takes from each sensor its regression on all the others."""
    steadied = np.nan_to_num(covariance)
    steadied += np.diag(_RIDGE * steadied.diagonal() + 1e-9)
    precision = np.linalg.inv(steadied)
    rows = np.arange(len(covariance)).reshape(sensors, -1)
    return np.vstack([np.linalg.solve(precision[np.ix_(own, own)], precision[own]) for own in rows])
