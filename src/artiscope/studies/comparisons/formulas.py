"""The measures of a whole speaker. Each takes (samples, tokens, columns), and gives a row for each sample."""

import numpy as np
from scipy.special import chdtri, gammaln

from artiscope.studies.comparisons.regression import Groups, ratio

PERCENTILES = (5, 95)
ELLIPSE_SHARE = 0.95
STI_POINTS = 50
# A direction in which standardised columns vary by less than this share is rounding.
_ROUNDING = 1e-7


def ranges(positions: np.ndarray) -> np.ndarray:
    """For each channel, from the 5th to the 95th percentile. They are Blom's, which a small sample biases least."""
    low, high = np.percentile(positions, PERCENTILES, axis=1, method="normal_unbiased")
    return high - low


def areas(positions: np.ndarray) -> np.ndarray:
    """For each pair of columns, the area of the ellipse that holds 95% of a Gaussian."""
    count = positions.shape[1]
    centred = positions - positions.mean(axis=1, keepdims=True)
    x, y = centred[:, :, 0::2], centred[:, :, 1::2]
    determinants = (x * x).sum(axis=1) * (y * y).sum(axis=1) - (x * y).sum(axis=1) ** 2
    # With n - 2 in place of n - 1, the root of a Gaussian sample's determinant has no bias.
    return np.pi * chdtri(2, 1 - ELLIPSE_SHARE) * np.sqrt(determinants.clip(0)) / max(count - 2, 1)


def spatiotemporal_indices(curves: np.ndarray) -> np.ndarray:
    """For each channel: the standard deviation over repetitions, summed over the points, and averaged over the items.

    The first column numbers the item that is repeated, and the others are each channel's points.
    """
    items = Groups(curves[0, :, 0].astype(int))
    by_repetition = curves[:, :, 1:].swapaxes(0, 1).reshape(curves.shape[1], -1)
    freedom = np.where(items.sizes > 1, items.sizes - 1, np.nan)[:, None]
    deviations = np.sqrt(items.sums(items.centred(by_repetition) ** 2) / freedom)
    # The share of the true standard deviation that so few repetitions show on average.
    shown = np.sqrt(2 / freedom) * np.exp(gammaln((freedom + 1) / 2) - gammaln(freedom / 2))
    means = Groups(0 * items.firsts).means(deviations / shown)
    return means.reshape(len(curves), -1, STI_POINTS).sum(axis=2)


def distances(table: np.ndarray, covariates: int) -> np.ndarray:
    """Between two levels' means. Noise would add to it, so its share is taken off, which can leave less than zero.

    The columns are the level (0 or 1), so many covariates, and the channels.
    """
    level, positions, freedom = _adjusted(table, covariates)
    information = _positive((level**2).sum(axis=1))
    differences = (level * positions).sum(axis=1) / information
    noise = ratio(((positions - level * differences[:, None]) ** 2).sum(axis=1), freedom - 1)
    of_noise = (noise / information).sum(axis=1, keepdims=True)
    squares = (differences**2).sum(axis=1, keepdims=True) - of_noise
    # The root with the square's sign, but smooth where noise decides. A plain root would leap as the sign changes.
    return squares / np.sqrt(np.hypot(squares, of_noise)).clip(_ROUNDING)


def pillai_traces(table: np.ndarray, covariates: int) -> np.ndarray:
    """Adjusted as R² is, so that it is 0 on average for a merger. The columns are as for `distances`."""
    level, positions, freedom = _adjusted(table, covariates)
    unexplained, rank = _without(level, positions)
    left = (unexplained**2).sum(axis=1) / _positive((level**2).sum(axis=1))
    return 1 - left * ratio(freedom, freedom - rank)


def _adjusted(table: np.ndarray, covariates: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What the covariates leave of the level and of the channels, and their degrees of freedom."""
    centred = table - table.mean(axis=1, keepdims=True)
    left, rank = _without(centred, centred[:, :, 1 : 1 + covariates])
    return left[:, :, :1], left[:, :, 1 + covariates :], table.shape[1] - 1 - rank


def _without(values: np.ndarray, regressors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's residuals, and how many of its regressors are independent."""
    sizes = np.linalg.norm(regressors, axis=1, keepdims=True)
    basis, lengths, _ = np.linalg.svd(regressors / np.where(sizes > _ROUNDING, sizes, np.inf), full_matrices=False)
    is_used = lengths > _ROUNDING
    basis = basis * is_used[:, None]
    return values - basis @ (basis.swapaxes(1, 2) @ values), is_used.sum(axis=1, keepdims=True)


def _positive(squares: np.ndarray) -> np.ndarray:
    return np.where(squares > _ROUNDING, squares, np.nan)
