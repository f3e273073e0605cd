"""Many cells tested as one family: each is judged against the largest of them all in each shuffle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.regression import ratio
from artiscope.studies.comparisons.shuffles import normal_score, t_of_score

# A shuffle that gives the real grouping again must count as being as large, whatever the rounding.
_TIE = 1e-6
_LARGEST_COUNTED = 5  # standard deviations
# The normal score that four in five lie below.
_POWER_SCORE = 0.8416
STATISTICS = ("difference", "error", "freedom", "null_spread")
SECOND = "second_"
# A phone with half the typical number of tokens needs a score that is a tenth larger, and none needs over a quarter.
_HANDICAP_POWER = 1 / 8
_LARGEST_HANDICAP = 1.25


@dataclass(frozen=True)
class Scores:
    """One kind of test for some sets of tokens. The first four are (sets, columns), and are filled set by set."""

    difference: np.ndarray
    error: np.ndarray
    freedom: np.ndarray
    null_spread: np.ndarray  # what the normal score is divided by; NaN for a cell that is not tested
    null_maxima: np.ndarray  # (sets, shuffles): the largest score over the columns

    @classmethod
    def untested(cls, difference: np.ndarray, error: np.ndarray, freedom: np.ndarray, shuffles: int) -> Self:
        """The real statistics, before any set is shuffled."""
        shape = difference.shape
        error, freedom = (np.array(np.broadcast_to(each, shape), float) for each in (error, freedom))
        return cls(difference.copy(), error, freedom, np.full(shape, np.nan), np.zeros((len(difference), shuffles)))

    def add(self, place: int, null_scores: np.ndarray, is_testable: np.ndarray, *, rescale: bool = False) -> None:
        """Take one set's scores in each shuffle. With `rescale`, each is divided by its spread over the shuffles."""
        is_testable = is_testable & (self.error[place] > 0)
        is_known = np.isfinite(null_scores)
        null_scores = np.where(is_known & is_testable, null_scores, 0)
        spread = np.ones(null_scores.shape[1])
        if rescale:
            squares = (null_scores**2).sum(axis=0)
            counts = is_known.sum(axis=0)
            # The real grouping counts like any shuffle, or it would be favoured. A large effect must not tell, though.
            real = normal_score(ratio(self.difference[place], self.error[place]), self.freedom[place])
            real_squares = np.fmin(real**2, _LARGEST_COUNTED**2 * squares / counts.clip(1))
            spread = np.sqrt((squares + real_squares) / (counts + 1))
        is_testable = is_testable & (spread > 0)
        self.null_spread[place] = np.where(is_testable, spread, np.nan)
        self.null_maxima[place] = (null_scores / np.where(is_testable, spread, 1)).max(axis=1)

    def divided(self, handicaps: np.ndarray) -> Self:
        """The same tests, with each set's scores divided by its handicap, in the real data and in every shuffle."""
        by_set = handicaps[:, None]
        return replace(self, null_spread=self.null_spread * by_set, null_maxima=self.null_maxima / by_set)


def handicaps_of(cells: np.ndarray) -> np.ndarray:
    """For each token, by how much the scores of its cell are divided.

    A rare phone could show little, but would raise every shuffle's maximum as much as a common one does.
    """
    counts = np.bincount(cells)[cells]
    rarity = np.median(counts) / counts
    return (rarity**_HANDICAP_POWER).clip(1, _LARGEST_HANDICAP)


class Tests(NamedTuple):
    # Has `STATISTICS`, the same again for the second test, which is over words or runs, and `needs_second`.
    cells: pd.DataFrame
    null_maxima: np.ndarray  # (shuffles,)
    # The same, with the second test in place of the first wherever it is needed.
    null_maxima_with_second: np.ndarray


class _Verdicts(NamedTuple):
    p: np.ndarray
    low: np.ndarray
    high: np.ndarray
    detectable: np.ndarray


def corrected(family: Sequence[Tests], significance: float, factor: int = 1) -> pd.DataFrame:
    """The cells with corrected p-values, and intervals that hold for all of them at once.

    The p-values are multiplied by `factor`. A cell with two tests must pass both, in one direction.
    """
    cells = pd.concat([tests.cells for tests in family], ignore_index=True)
    needs_words = cells.needs_words.to_numpy()
    plain = [cells[name].to_numpy() for name in STATISTICS]
    with_second = [np.where(cells.needs_second, cells[SECOND + name], cells[name]) for name in STATISTICS]
    first = _judged(plain, [tests.null_maxima for tests in family], significance / factor)
    second = _judged(with_second, [tests.null_maxima_with_second for tests in family], significance / factor)

    p = (factor * np.maximum(first.p, second.p)).clip(max=1)
    p = np.where((plain[0] * with_second[0] < 0) & ~np.isnan(p), 1, p)
    # Bonferroni's correction, for the cells whose levels share their words.
    shared = cells.p_words.to_numpy() * cells.p_words[~needs_words].count()
    return cells.assign(
        low=np.minimum(first.low, second.low),
        high=np.maximum(first.high, second.high),
        p_corrected=p,
        significant=p <= significance,
        detectable=np.maximum(first.detectable, second.detectable),
        p_words=(factor * np.where(needs_words, second.p, shared)).clip(max=1),
    )


def _judged(statistics: Sequence[np.ndarray], null_maxima: Sequence[np.ndarray], significance: float) -> _Verdicts:
    difference, error, freedom, null_spread = statistics
    maxima = np.sort(np.max(null_maxima, axis=0))
    is_tested = ~np.isnan(null_spread)
    error = np.where(is_tested, error, np.nan)
    freedom = np.where(is_tested, freedom, np.nan)
    score = normal_score(difference / error, freedom) / null_spread
    as_large = len(maxima) - np.searchsorted(maxima, score * (1 - _TIE))
    p = np.where(is_tested, (1 + as_large) / (1 + len(maxima)), np.nan)

    # The score that a cell must exceed to be significant, turned back into the units of its difference.
    critical = maxima[-math.floor(significance * (1 + len(maxima)))] * (1 + _TIE)
    critical_t = t_of_score(critical * null_spread, freedom)
    # A t with a true effect scatters by more than 1, since its error is estimated.
    detectable_t = critical_t + _POWER_SCORE * np.sqrt(1 + critical_t**2 / (2 * freedom))
    return _Verdicts(p, difference - error * critical_t, difference + error * critical_t, error * detectable_t)
