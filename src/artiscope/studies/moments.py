"""Means and variances of many regroupings at once, from sums over blocks of tokens."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

RESAMPLES = 1000


def sums_by_block(values: np.ndarray, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The blocks that occur, in rising order, and the sum of each one's rows."""
    sums = pd.DataFrame(values, copy=False).groupby(blocks).sum()
    return sums.index.to_numpy(), sums.to_numpy()


def unit_repeats(units: np.ndarray, seed: int) -> np.ndarray:
    """(1 + resamples, unit numbers): how often each unit is drawn. The first row is the data as they are."""
    present = np.unique(units)
    shares = np.full(len(present), 1 / len(present))
    repeats = np.ones((1 + RESAMPLES, present[-1] + 1))
    repeats[1:, present] = np.random.default_rng(seed).multinomial(len(present), shares, RESAMPLES)
    return repeats


class Resampler:
    """Statistics of some tokens, whose units are given, as (1 + resamples, columns)."""

    def __init__(self, repeats: np.ndarray, units: np.ndarray) -> None:
        self._units = units
        present, counts = np.unique(units, return_counts=True)
        totals = repeats[:, present] @ counts
        self._weights = repeats[:, present] / np.where(totals > 0, totals, np.nan)[:, None]
        self.unit_count = len(present)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self._weights @ sums_by_block(values, self._units)[1]

    def covariance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.mean(first * second) - self.mean(first) * self.mean(second)


class Moments(NamedTuple):
    """Of one side of a comparison. The variance is NaN with fewer than two values."""

    n: np.ndarray
    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, n: np.ndarray, total: np.ndarray, squares: np.ndarray) -> Self:
        mean = total / np.where(n > 0, n, np.nan)
        variance = (squares - total * mean).clip(0) / np.where(n > 1, n - 1, np.nan)
        return cls(n, mean, variance)


def welch(first: Moments, second: Moments) -> tuple[np.ndarray, np.ndarray]:
    """The difference of the means, and its standard error."""
    error = np.sqrt(first.variance / first.n.clip(1) + second.variance / second.n.clip(1))
    return first.mean - second.mean, np.where(error > 0, error, np.nan)


def log_variance_ratio(first: Moments, second: Moments) -> tuple[np.ndarray, np.ndarray]:
    """The natural logarithm of the ratio, and the standard error that it has for normal values."""
    logs = [np.log(np.where(side.variance > 0, side.variance, np.nan)) for side in (first, second)]
    error = np.sqrt(2 / (first.n - 1).clip(1) + 2 / (second.n - 1).clip(1))
    return logs[0] - logs[1], np.broadcast_to(error, logs[0].shape)
