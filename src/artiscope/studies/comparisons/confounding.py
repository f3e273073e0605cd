"""Do two levels lie in blocks of the recording order, so that their difference may be the sensors' drift?"""

import numpy as np

# The Kolmogorov-Smirnov statistic that a random order exceeds once in a thousand times.
_UNEVEN = 1.95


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
