"""How well labels fit a recording, as they are and when moved in time.

Labels that are in time put tokens of one phone on like positions, so the phones explain much of the variance. That
share falls by half within 50 ms either way.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from artiscope.checks.session import STEP_SECONDS, Session

LAGS = np.arange(-30, 31) * STEP_SECONDS
AS_LABELLED = len(LAGS) // 2  # the index of no lag
# Labellers differ in where they put a boundary, which moves the peak a little. So only a clear case counts.
LEAST_LAG_SECONDS = 0.035

_LEAST_SHARE = 0.03
_SIGNIFICANCE = 1e-4
_TOP = 0.9
FAR_BETTER = 1.5


class Agreement(NamedTuple):
    """Each token's position, along the line from the average token to its phone's mean."""

    products: np.ndarray  # (tokens, lags); in a token that fits, as large as its weight
    weights: np.ndarray  # (tokens,): the squared length of that line
    noise: float  # the variance of a product for each unit of weight
    in_neighbours: np.ndarray  # (tokens, 2): the products at the same times of the next take, and of the previous


class LabelFit:
    def __init__(self, session: Session, tokens: pd.DataFrame) -> None:
        self.session = session
        self.takes = tokens.take_number.to_numpy()
        self.times = tokens.time.to_numpy()
        self.stretches = tokens.stretch.to_numpy()
        self.phones = pd.factorize(tokens.phone)[0]
        self.counts = np.bincount(self.phones)
        self._centre = np.nanmean(session.speech_values, axis=0)
        self._spread = np.nanstd(session.speech_values, axis=0).clip(1e-12)

    def z_scores(self, times: np.ndarray, takes: np.ndarray | None = None) -> np.ndarray:
        """(tokens, channels), about their own mean. One that has no position at that time counts as average."""
        values = (self.session.at(self.takes if takes is None else takes, times) - self._centre) / self._spread
        # A row's sum is finite if all its values are, and a product gives it soonest.
        is_present = np.isfinite(values @ np.ones(values.shape[1]))
        values[~is_present] = 0
        values -= values.sum(axis=0) / max(is_present.sum(), 1)
        values[~is_present] = 0
        return values

    def explained(self, times: np.ndarray, takes: np.ndarray | None = None) -> float:
        """The share of the variance that the phones explain beyond chance, averaged over the channels."""
        return float(self.explained_by_channel(times, takes).mean())

    def explained_by_channel(self, times: np.ndarray, takes: np.ndarray | None = None) -> np.ndarray:
        """The share of each channel's variance that the phones explain, beyond chance, when read at `times`."""
        z = self.z_scores(times, takes)
        between = self.counts @ _group_means(z, self.phones) ** 2
        total = np.einsum("tc,tc->c", z, z).clip(1e-12)
        chance = (len(self.counts) - 1) / (len(z) - 1)
        return (between / total - chance) / (1 - chance)

    def profile(self, lags: np.ndarray = LAGS) -> np.ndarray:
        """The variance that the phones explain with all labels moved by each lag."""
        return np.array([self.explained(self.times + lag) for lag in lags])

    def tells_phones_apart(self, times: np.ndarray) -> bool:
        """Whether any channel does, clearly. One may be enough: phones can differ in a single articulator."""
        share = min(self.explained_by_channel(times).max(), 1 - 1e-12)
        between = len(self.counts) - 1
        within = len(times) - len(self.counts)
        f = 1 + share / (1 - share) * (between + within) / between
        return bool(share > _LEAST_SHARE and fdtrc(between, within, f) < _SIGNIFICANCE)

    def better_neighbour(self) -> str | None:
        """The side whose takes the labels fit far better, if any. In a word list they fit their own somewhat."""
        as_labelled = max(self.explained(self.times), 0)
        for side, neighbours in self._neighbours().items():
            if self.explained(self.times, neighbours) > FAR_BETTER * as_labelled + _LEAST_SHARE:
                return side
        return None

    def _neighbours(self) -> dict[str, np.ndarray]:
        last = len(self.session.takes) - 1
        return {"next": (self.takes + 1).clip(max=last), "previous": (self.takes - 1).clip(0)}

    def gain_z(self, lag: float) -> float:
        """How many standard errors better the tokens fit their phones after moving by `lag`."""
        return mean_z(self._fits(self.times + lag) - self._fits(self.times))

    def _fits(self, times: np.ndarray) -> np.ndarray:
        z = self.z_scores(times)
        z /= z.std(axis=0).clip(1e-12)
        means = _group_means(z, self.phones)[self.phones]
        return (z**2 - (z - means) ** 2).sum(axis=1)

    def agreement(self, trusted: np.ndarray | None = None) -> Agreement:
        """Against the phones' means as labelled, among the `trusted` tokens or among all."""
        z = self.z_scores(self.times)
        shares = np.ones((len(z), 1)) if trusted is None else trusted[:, None].astype(float)
        # A token is left out of its own phone's mean, or a rare phone would always fit.
        others = group_sums(shares, self.phones)[self.phones] - shares
        expected = (group_sums(shares * z, self.phones)[self.phones] - shares * z) / others.clip(1)
        # Only contrasts within a stretch count, so that drift and the voice make no difference.
        expected -= _group_means(expected, self.stretches)[self.stretches]
        z -= _group_means(z, self.stretches)[self.stretches]
        weights = (expected**2).sum(axis=1)
        products = [np.einsum("tc,tc->t", self.z_scores(self.times + lag), expected) for lag in LAGS]
        as_labelled = np.einsum("tc,tc->t", z, expected)
        # Noise is measured within stretches, or those with the wrong labels would widen the limit they are judged by.
        own_fits = np.bincount(self.stretches, as_labelled) / np.bincount(self.stretches, weights).clip(1e-12)
        errors = as_labelled - weights * own_fits[self.stretches]
        free_share = max(1 - len(np.unique(self.stretches)) / len(z), 1e-12)
        noise = (errors**2).sum() / max(weights.sum() * free_share, 1e-12)
        nearby = [(self.z_scores(self.times, takes) * expected).sum(axis=1) for takes in self._neighbours().values()]
        return Agreement(np.column_stack(products), weights, float(noise), np.column_stack(nearby))


def peak_lag(profile: np.ndarray, lags: np.ndarray = LAGS) -> float:
    """The middle of the profile's top. The very highest point of a flat top could be anywhere on it."""
    highest = int(profile.argmax())
    heights = profile - _TOP * profile[highest]
    if not profile[highest] > 0:
        return float(lags[highest])
    lower = np.flatnonzero(heights <= 0)
    top = slice(lower[lower < highest].max(initial=-1) + 1, lower[lower > highest].min(initial=len(profile)))
    return float(np.average(lags[top], weights=heights[top]))


def mean_z(values: np.ndarray) -> float:
    """Their mean, in its standard errors."""
    return float(values.mean() / max(values.std(), 1e-12) * np.sqrt(len(values)))


def group_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(groups, columns), for groups numbered from 0."""
    return np.column_stack([np.bincount(groups, column) for column in values.T])


def _group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return group_sums(values, groups) / np.bincount(groups).clip(1)[:, None]
