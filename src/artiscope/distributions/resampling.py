"""Statistics of many resamples of the units at once, from sums over the tokens of each."""

import numpy as np

RESAMPLES = 1000
INTERVAL_PERCENT = 95
INTERVAL_TAIL = (100 - INTERVAL_PERCENT) / 200  # the share that lies beyond each end


def unit_repeats(units: np.ndarray, seed: int) -> np.ndarray:
    """(1 + resamples, unit numbers): how often each unit is drawn. The first row is the data as they are."""
    present = np.unique(units)
    shares = np.full(len(present), 1 / len(present))
    repeats = np.ones((1 + RESAMPLES, present[-1] + 1))
    repeats[1:, present] = np.random.default_rng(seed).multinomial(len(present), shares, RESAMPLES)
    return repeats


def interval_of(resampled: np.ndarray) -> np.ndarray:
    """The two ends for each column, among the resamples in which it has a value."""
    ordered = np.sort(resampled, axis=0)
    last = (~np.isnan(ordered)).sum(axis=0).clip(1) - 1
    places = np.outer([INTERVAL_TAIL, 1 - INTERVAL_TAIL], last)
    below = np.take_along_axis(ordered, np.floor(places).astype(int), axis=0)
    above = np.take_along_axis(ordered, np.ceil(places).astype(int), axis=0)
    return below + (places % 1) * (above - below)


class Resampler:
    """Statistics of some tokens, whose units are given, as (1 + resamples, columns)."""

    def __init__(self, repeats: np.ndarray, units: np.ndarray) -> None:
        self._order = np.argsort(units, kind="stable")
        present, self._starts, counts = np.unique(units[self._order], return_index=True, return_counts=True)
        own_repeats = repeats.take(present, axis=1)
        totals = own_repeats @ counts.astype(float)
        self._weights = own_repeats / np.where(totals > 0, totals, np.nan)[:, None]
        self.unit_count = len(present)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Of each column of `values`, which has a row for each token."""
        return self._weights @ np.add.reduceat(values[self._order], self._starts)

    def covariance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Of each column of `first` with the same column of `second`, by maximum likelihood."""
        products, firsts, seconds = np.hsplit(self.mean(np.hstack([first * second, first, second])), 3)
        return products - firsts * seconds


# With fewer units, resamples barely differ and every frequency would look certain.
FEWEST_UNITS = 5
