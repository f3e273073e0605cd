"""A term's values dealt out at random, and the statistic that each deal gives."""

import math
import zlib
from typing import NamedTuple

import numpy as np

from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.spread import log_bias

_DEALS_AT_ONCE = 500
# An outlier enters the departures of several tokens of its level, which a shuffle parts. So the real levels' variances
# feel long tails more than the shuffled ones do: by 1.2 to 1.4 times, in contexts of 3 to 20 tokens.
_KEPT_IN_ITS_LEVEL = 1.3


class Shuffling(NamedTuple):
    shuffles: int
    significance: float
    seed: int

    def random(self, *names: str) -> np.random.Generator:
        """Shuffles of their own for whatever has these names, whatever its place in the config."""
        return random_for(self.seed, *names)


def random_for(seed: int, *names: str) -> np.random.Generator:
    """Random numbers that depend only on the seed and these names."""
    return np.random.default_rng([seed, *(zlib.crc32(name.encode()) for name in names)])


def arrangements(values: np.ndarray) -> float:
    """In how many ways the values can be dealt out. Mirror images give the same test, and count once."""
    _, counts = np.unique(values, return_counts=True)
    if len(counts) == 2 and counts.min() < 2:
        return 1
    log_ways = math.lgamma(len(values) + 1) - sum(math.lgamma(count + 1) for count in counts[counts > 1])
    ways = round(math.exp(min(log_ways, 50)))
    return ways / 2 if len(counts) == 2 and counts[0] == counts[1] else ways


def normal_score(t: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The size of the normal score that is about as rare as Student's t (Wallace, 1959).

    Without it, the long tails of the cells with fewest values would give every shuffle's maximum.
    """
    return np.sqrt(freedom * np.log1p(t**2 / freedom)) * ((8 * freedom + 1) / (8 * freedom + 3))


def t_of_score(score: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The inverse of `normal_score`."""
    exponent = (score * (8 * freedom + 3) / (8 * freedom + 1)) ** 2 / freedom
    return np.sqrt(freedom * np.expm1(exponent.clip(max=100)))


def mean_and_variance(
    weight: np.ndarray, total: np.ndarray, weight_2: np.ndarray, total_2: np.ndarray, squares_2: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A weighted mean and its variance, from the sums of w and w y, and of w², w² y and w² y²."""
    mean = ratio(total, weight)
    scatter = squares_2 - mean * (2 * total_2 - mean * weight_2)
    return mean, ratio(scatter.clip(0), weight**2 - weight_2 - 1e-9 * weight_2)


class Deals:
    """The values that blocks of tokens have of a term, dealt out among the blocks again and again."""

    def __init__(self, term: np.ndarray, count: int, random: np.random.Generator) -> None:
        self.has_two_levels = len(np.unique(term)) == 2
        self.arrangements = arrangements(term)
        standard = ((term - term.mean()) / (term.std() or 1)).astype(np.float32)
        real = term == term.max() if self.has_two_levels else standard
        self._dealt = random.permuted(np.tile(real, (count, 1)), axis=1)

    def scores(self, residuals: np.ndarray, is_known: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """(deals, columns): Welch's t between two levels, or else the t of a slope, as normal scores."""
        if not self.has_two_levels:
            return self._slope_scores(residuals, is_known, blocks)
        sides = self._sides(blocks, is_known, residuals, residuals**2)
        (first, first_variance), (second, second_variance) = (
            mean_and_variance(count, total, count, total, squares) for count, total, squares in sides
        )
        n, m = (side[0] for side in sides)
        # Satterthwaite's formula, for equal variances.
        freedom = (ratio(1, n) + ratio(1, m)) ** 2 / (ratio(1, n**2 * (n - 1)) + ratio(1, m**2 * (m - 1)))
        return normal_score(ratio(first - second, np.sqrt(first_variance + second_variance)), freedom)

    def spread_scores(self, ratios: np.ndarray, is_known: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """The log ratio of two levels' variances, over the standard error that it has for normal values."""
        sides = self._sides(blocks, is_known, ratios)
        first, second = (log_bias(count) - np.log(ratio(count.clip(1), total)) for count, total in sides)
        counts = is_known.sum(axis=0)
        kurtosis = (ratio((ratios**2).sum(axis=0), counts) - 3).clip(0)
        widening = (2 + _KEPT_IN_ITS_LEVEL * kurtosis) / (2 + kurtosis)
        return np.abs(first - second) * np.sqrt(widening / sum(ratio(2, count) for count, _ in sides))

    def _sides(self, blocks: np.ndarray, *tables: np.ndarray) -> list[list[np.ndarray]]:
        """For each of the two levels, the sums of each table in each deal."""
        first = self._sums(blocks, tables, 1)
        return [first, [table.sum(axis=0) - part for table, part in zip(tables, first, strict=True)]]

    def _sums(self, blocks: np.ndarray, tables: tuple[np.ndarray, ...], power: int) -> list[np.ndarray]:
        """For each table, the sum of its rows, each times a power of the value that its block is dealt."""
        groups = Groups(blocks)
        by_block = groups.sums(np.hstack(tables))
        present = blocks[groups.firsts]
        parts = []
        for first in range(0, len(self._dealt), _DEALS_AT_ONCE):
            dealt = self._dealt[first : first + _DEALS_AT_ONCE].take(present, axis=1).astype(float)
            parts.append(math.prod([dealt] * (power - 1), start=dealt) @ by_block)
        return np.hsplit(np.vstack(parts), np.cumsum([table.shape[1] for table in tables])[:-1])

    def _slope_scores(self, residuals: np.ndarray, is_known: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """The error is White's, which allows for unequal scatter. The residuals must sum to zero."""
        tables = (is_known * 1.0, residuals, residuals**2)
        by_power = [[table.sum(axis=0) for table in tables], *(self._sums(blocks, tables, k) for k in range(1, 5))]
        mean = ratio(by_power[1][0], by_power[0][0])

        def central(power: int, table: int) -> np.ndarray:
            """The same sums for the dealt values less their mean, by the binomial theorem."""
            parts = [math.comb(power, k) * (-mean) ** (power - k) * by_power[k][table] for k in range(power + 1)]
            return sum(parts[1:], parts[0])

        slope = ratio(central(1, 1), central(2, 0))
        scatter = central(2, 2) - 2 * slope * central(3, 1) + slope**2 * central(4, 0)
        t = ratio(central(1, 1), np.sqrt(scatter.clip(0)))
        return normal_score(t, ratio(central(2, 0) ** 2, central(4, 0)))


class StudentDraws:
    """Draws of Student's t, which stand in for shuffles. Their columns correlate as the residuals do."""

    def __init__(self, rows: int, count: int, random: np.random.Generator) -> None:
        self._normal = random.normal(size=(count, rows))
        self._random = random

    def scores(self, residuals: np.ndarray, freedom: np.ndarray) -> np.ndarray:
        """(draws, columns), as normal scores."""
        normal = ratio(self._normal @ residuals, np.linalg.norm(residuals, axis=0))
        return normal_score(normal / np.sqrt(self._random.chisquare(freedom, normal.shape) / freedom), freedom)
