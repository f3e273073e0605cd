"""May the difference between two levels be the sensors' drift?"""

import numpy as np
import pandas as pd

# The Kolmogorov-Smirnov statistic that a random order exceeds once in a thousand times.
_UNEVEN = 1.95
_FEWEST_PHONES = 4
_NEARLY_ALL = 0.75
_STANDARD_ERRORS = 3.5


def lies_in_blocks(is_first: np.ndarray) -> bool:
    """`is_first` tells, in the order of recording, which blocks of tokens are of the first level."""
    first = is_first.sum()
    second = (~is_first).sum()
    runs = 1 + np.count_nonzero(np.diff(is_first))
    runs_by_chance = 1 + 2 * first * second / len(is_first)
    lead = np.abs(is_first.cumsum() / first - (~is_first).cumsum() / second).max()
    is_uneven = lead * np.sqrt(first * second / len(is_first)) > _UNEVEN
    return bool(runs <= max(runs_by_chance / 2, 2) or is_uneven)


def earlier_level(is_first: np.ndarray) -> int:
    """1 if the first level was recorded earlier on average, -1 if the second was, and 0 if neither."""
    places = np.arange(len(is_first))
    return int(np.sign(places[~is_first].mean() - places[is_first].mean()))


def shared_shifts(tokens: pd.DataFrame, positions: pd.DataFrame) -> pd.Series:
    """The channels on which nearly all phones clearly differ in the same way, each with its size.

    `tokens` have `phone`, `unit` and `is_first`. A sensor that has moved between two blocks gives such a shift.
    """
    positions = positions.loc[tokens.index]
    first, second = (positions[side].groupby(tokens.phone).mean() for side in (tokens.is_first, ~tokens.is_first))
    by_phone = (first - second).dropna()
    if len(by_phone) < _FEWEST_PHONES or tokens.groupby("unit").is_first.nunique().max() > 1:
        return pd.Series(dtype=float)
    residuals = positions - positions.groupby(tokens.phone).transform("mean")
    by_level = residuals.groupby([tokens.is_first, tokens.unit]).mean().groupby(level=0)
    shifts = by_level.mean().diff().iloc[-1]
    is_clear = shifts.abs() > _STANDARD_ERRORS * np.sqrt((by_level.sem() ** 2).sum(skipna=False))
    is_shared = (by_phone / shifts > 1 / 3).mean() >= _NEARLY_ALL
    return by_phone.median()[is_clear & is_shared]
