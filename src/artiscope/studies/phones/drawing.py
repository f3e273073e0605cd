"""What is drawn of one phone, gathered from the result tables. The page and the figure for a paper share it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from artiscope.ema.analysis import PORTRAIT
from artiscope.ema.outline import outline
from artiscope.ema.portrait import Portrait
from artiscope.gestures.analysis import GESTURES
from artiscope.gestures.names import ORAL, REASONS
from artiscope.phonetics.channels import sensors_of
from artiscope.studies.phones.analysis import EXAMPLES, KINDS, MEAN_TRAJECTORIES, POSITIONS
from artiscope.studies.phones.contexts import contexts_of
from artiscope.studies.phones.examples import POINTS, Examples
from artiscope.studies.time_course.analysis import TIME_COURSE
from artiscope.studies.tokens.analysis import SPEAKER_TOKENS
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.results import Results

LANDMARKS = ("onset", "target", "release", "offset")


@dataclass(frozen=True)
class Drawing:
    channel: str  # the one to begin with
    positions: pd.DataFrame  # by channel: the phone's and the grand distribution's mean and sd
    kinds: pd.DataFrame
    dots: np.ndarray  # (tokens, channels)
    outline: list[np.ndarray]
    lags: np.ndarray
    mean: np.ndarray  # (lags, channels)
    trajectories: np.ndarray  # (examples, lags, channels)
    tokens: pd.DataFrame  # a row for each example
    contexts: pd.DataFrame  # likewise
    is_drawn: np.ndarray  # (examples,): at random
    is_outlier: np.ndarray  # (examples,)
    # By the gesture's articulator, the oral one first: (examples, LANDMARKS), as lags from the midpoint.
    landmarks: dict[str, np.ndarray]
    reasons: dict[str, np.ndarray]  # likewise (examples, 2): why a closing or an opening has none


class Drawings:
    """Of one speaker."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._examples = Examples.load(results.path(EXAMPLES))
        self._portrait = Portrait.load(results.path(PORTRAIT))
        self.channels = self._examples.channels
        self.sensors = sensors_of(self._portrait.channels)
        self.roof = self._portrait.roof
        self.grand_outline = self._outline(None)
        tokens = read_token_table(results.path(SPEAKER_TOKENS))
        self._tokens = tokens.set_index("token").loc[self._examples.tokens]
        self._contexts = contexts_of(tokens, self.channels).set_axis(tokens.token).loc[self._examples.tokens]
        self._means = results.table(MEAN_TRAJECTORIES)[["lag", *self.channels]].to_numpy(float)
        self._positions = dict(list(results.table(POSITIONS).set_index("channel").groupby("phone", sort=False)))
        gestures = results.table(GESTURES).query("articulator != ''")
        gestures = gestures[gestures.token.isin(self._tokens.index)].sort_values("kind", key=lambda kind: kind != ORAL)
        middles = (gestures.start + gestures.end) / 2
        lags = gestures[list(LANDMARKS)].astype(float).sub(middles, axis=0).set_axis(gestures.token)
        lags[REASONS] = gestures[REASONS].to_numpy()
        self._landmarks = dict(list(lags.groupby([gestures.phone.array, gestures.articulator.array], sort=False)))

    def of(self, phone: str) -> Drawing:
        """That of an analysed phone."""
        examples = self._examples
        is_own = examples.phones == phone
        first = POINTS * list(self._positions).index(phone)
        mean = self._means[first : first + POINTS]
        kinds = self._results.table(KINDS)
        kinds = kinds[kinds.phone == phone]
        positions = self._positions[phone]
        tokens = self._tokens[is_own]
        gestures = {
            articulator: own.reindex(tokens.index)
            for (owner, articulator), own in self._landmarks.items()
            if owner == phone
        }
        return Drawing(
            channel=((positions["mean"] - positions.grand_mean) / positions.grand_sd).abs().idxmax(),
            positions=positions,
            kinds=kinds,
            dots=examples.dots[examples.dot_phones == phone],
            outline=self._outline(phone),
            lags=mean[:, 0],
            mean=mean[:, 1:],
            trajectories=examples.trajectories[is_own],
            tokens=tokens,
            contexts=self._contexts[is_own],
            is_drawn=examples.is_drawn[is_own],
            is_outlier=examples.is_outlier[is_own],
            landmarks={name: own[list(LANDMARKS)].to_numpy(float) for name, own in gestures.items()},
            reasons={name: own[REASONS].fillna("").to_numpy(str) for name, own in gestures.items()},
        )

    def _outline(self, phone: str | None) -> list[np.ndarray]:
        if not self.sensors:
            return []
        shape = self._portrait.grand if phone is None else self._portrait.distribution_of(phone)
        return outline(self.sensors, self._portrait.tongue, shape.marginals(2))


def time_courses(results: Results) -> dict[str, pd.DataFrame]:
    """For each phone with roles, in one dimension: the divergence by lag, with a column for each articulator."""
    course = results.table(TIME_COURSE)
    lags = course.lag.unique()
    articulators = course.articulator.unique()
    values = course.divergence.to_numpy(float).reshape(-1, len(articulators), len(lags))
    phones = course.phone.unique()
    return {phone: pd.DataFrame(own.T, lags, articulators) for phone, own in zip(phones, values, strict=True)}


def first_channel(drawing: Drawing, critical: list[str]) -> str:
    """The most telling: of the strongest critical articulator, or else that on which the phone is two things."""
    candidates = [name + axis for name in critical for axis in ("", "y")] + list(drawing.kinds.channel)
    return next((name for name in candidates if name in drawing.positions.index), drawing.channel)


def components(kind: Any) -> list[tuple[float, float, float]]:
    """The share, mean and standard deviation of both kinds in a row of their table."""
    return [(kind.share, kind.mean, kind.sd), (kind.other_share, kind.other_mean, kind.other_sd)]
