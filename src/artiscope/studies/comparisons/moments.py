"""Means and variances of many regroupings at once, from sums over blocks of tokens."""

from typing import NamedTuple, Self

import numpy as np


class Moments(NamedTuple):
    """Of one side of a comparison. The variance is NaN with fewer than two values."""

    n: np.ndarray
    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, n: np.ndarray, total: np.ndarray, squares: np.ndarray) -> Self:
        """From the number of values, their sum, and the sum of their squares."""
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
