"""Many cells tested as one family: each is judged against the largest of them all in each shuffle."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

# A shuffle that gives the real grouping again must count as being as large, whatever the rounding.
_TIE = 1e-9
_LARGEST_COUNTED = 10


class Tests(NamedTuple):
    cells: pd.DataFrame  # with `difference`, `error`, `freedom`, `null_spread` and `score`, which is NaN if untested
    null_maxima: np.ndarray  # (shuffles,): the largest score of these cells in each

    @classmethod
    def of(
        cls,
        cells: pd.DataFrame,
        differences: np.ndarray,
        errors: np.ndarray,
        freedom: np.ndarray | float,
        is_testable: np.ndarray | bool,
        *,
        rescale: bool = True,
    ) -> Self:
        """`differences` and their standard `errors` are (1 + shuffles, cells), the real grouping first.

        With `rescale`, each statistic is divided by its standard deviation over the shuffles.
        """
        statistics = np.abs(_bounded(differences / errors, freedom))
        shuffled = np.where(is_testable, statistics[1:], np.nan)
        # The real grouping counts like any shuffle, or it would be favoured. The cap keeps a large effect from telling.
        capped = np.where(is_testable, statistics.clip(max=_LARGEST_COUNTED), np.nan)
        null_spread = np.sqrt(np.nansum(capped**2, axis=0) / np.isfinite(capped).sum(axis=0).clip(1))
        null_spread = np.where(null_spread > 0, null_spread if rescale else 1, np.nan)
        cells = cells.assign(difference=differences[0], error=errors[0], freedom=freedom, null_spread=null_spread)
        null_maxima = np.nan_to_num(shuffled / null_spread).max(axis=1, initial=0)
        return cls(cells.assign(score=statistics[0] / null_spread), null_maxima)


def can_succeed(first: int, second: int, significance: float) -> bool:
    """Whether so many on each side can be rearranged in enough ways for any result to be significant."""
    mirror_images = 2 if first == second else 1
    return min(first, second) > 1 and math.comb(first + second, first) >= mirror_images / significance


def corrected(family: Sequence[Tests], significance: float) -> pd.DataFrame:
    """The cells with corrected p-values, and intervals that hold for all of them at once."""
    cells = pd.concat([tests.cells for tests in family], ignore_index=True)
    maxima = np.sort(np.max([tests.null_maxima for tests in family], axis=0))
    as_large = len(maxima) - np.searchsorted(maxima, cells.score - _TIE)
    p = ((1 + as_large) / (1 + len(maxima)) + 0 * cells.score).to_numpy()

    # The score that a cell must exceed to be significant, turned back into the units of its difference.
    critical = maxima[-math.floor(significance * (1 + len(maxima)))]
    margin = cells.error * _unbounded(critical * cells.null_spread.to_numpy(), cells.freedom.to_numpy())
    margin = margin.where(cells.score.notna())
    results = {"low": cells.difference - margin, "high": cells.difference + margin}
    results |= {"p_corrected": p, "significant": p <= significance}
    return cells.drop(columns=["error", "freedom", "null_spread", "score"]).assign(**results)


def _bounded(t: np.ndarray, freedom: np.ndarray | float) -> np.ndarray:
    """Student's t without its long tails, which would let cells of a few speakers give every shuffle's maximum.

    With infinite `freedom` it is t itself.
    """
    return t / np.sqrt((1 + t**2 / freedom) / (1 + 1 / freedom))


def _unbounded(statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The inverse. NaN for a statistic that no t reaches."""
    room = 1 + (1 - statistic**2) / freedom
    return statistic / np.sqrt(np.where(room > 0, room, np.nan))
