"""A measure of many tokens, made independent of their number, and cut into pieces that show how sure it is."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from artiscope.studies.comparisons.regression import Groups

Formula = Callable[[np.ndarray], np.ndarray]
MOST_PIECES = 10
_FEWEST_UNITS = 5
# So many subsamples, for each time that their tokens could be replaced, add 2% to a value's variance.
_DRAWS_PER_SPARE = 50
_FEWEST_DRAWS = 10
_VALUES_AT_ONCE = 4_000_000


class Quotas(NamedTuple):
    """Each has a value for each token."""

    strata: np.ndarray  # its word or phone, or what else the subsamples have equally many of
    sizes: np.ndarray  # how many of that stratum's tokens a subsample takes from its set


def quotas_of(sets: Groups, cells: np.ndarray, strata: np.ndarray) -> Quotas:
    """The most tokens of each stratum that all sets of one cell have."""
    in_cells = Groups(cells, strata)
    in_sets = Groups(sets.codes, strata)
    of_stratum = in_cells.codes[in_sets.firsts]
    least = np.full(len(in_cells), len(strata))
    np.minimum.at(least, of_stratum, in_sets.sizes)
    is_everywhere = np.bincount(of_stratum) == np.bincount(cells[sets.firsts])[cells[in_cells.firsts]]
    return Quotas(in_cells.codes, (least * is_everywhere)[in_cells.codes])


def subsample_sizes(sets: Groups, quotas: Quotas) -> np.ndarray:
    """For each token, how many a subsample takes from its set."""
    firsts = Groups(sets.codes, quotas.strata).firsts
    return np.bincount(sets.codes[firsts], quotas.sizes[firsts]).astype(int)[sets.codes]


def mean_of_subsamples(formula: Formula, values: np.ndarray, quotas: Quotas, random: np.random.Generator) -> np.ndarray:
    """`values` and `quotas` are those of one sample's tokens."""
    order = np.argsort(quotas.strata, kind="stable")
    strata = quotas.strata[order]
    is_taken = np.arange(len(strata)) - np.searchsorted(strata, strata) < quotas.sizes[order]
    if is_taken.all():
        return formula(values[order][None])[0]
    spare = len(strata) / is_taken.sum() - 1
    affordable = _VALUES_AT_ONCE / max(len(strata), is_taken.sum() * values.shape[1])
    draws = max(round(min(_DRAWS_PER_SPARE * spare, affordable)), _FEWEST_DRAWS)
    shuffled = np.argsort(strata + random.random((draws, len(strata))), axis=1)
    return _mean_of_known(formula(values[order[shuffled[:, is_taken]]]))


def pieces_of(units: np.ndarray, most: int) -> np.ndarray:
    """For tokens in the order of recording, the number of each one's stretch. Units stay whole if there are enough."""
    _, places = np.unique(units, return_inverse=True)
    if places.max() + 1 < _FEWEST_UNITS:
        places = np.arange(len(units))
    count = places.max() + 1
    return places * min(count, most, MOST_PIECES) // count


def departures(formula: Formula, values: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """(pieces, columns): Tukey's pseudo-values less their mean. Their mean's standard error is the jackknife's."""
    without_each = np.vstack([formula(values[pieces != piece][None]) for piece in np.unique(pieces)])
    return np.nan_to_num((len(without_each) - 1) * (_mean_of_known(without_each) - without_each))


def _mean_of_known(table: np.ndarray) -> np.ndarray:
    return Groups(np.zeros(len(table), int)).means(table)[0]
