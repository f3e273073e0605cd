"""Correlations between articulators, and the pruned grand covariance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, stdtr

from artiscope.distributions.gaussian import Gaussian
from artiscope.phonetics.channels import AXES
from artiscope.roles.settings import Pruning


class Canonical(NamedTuple):
    """For articulators i and j, the whitened cross-covariance is `left * values @ right` at [i, j]."""

    roots: np.ndarray  # (a, K, K): the symmetric square root of each articulator's covariance
    left: np.ndarray  # (a, a, K, K)
    values: np.ndarray  # (a, a, K): canonical correlations; in 1D, the size of Pearson's r
    right: np.ndarray
    pruned: np.ndarray  # the values, with weak or insignificant ones set to zero


def canonical_correlations(grand: Gaussian, dimension: int, pruning: Pruning) -> Canonical:
    """Those of each pair of articulators, from the SVD of their whitened cross-covariance."""
    count = len(grand.mean) // dimension
    variances, axes = np.linalg.eigh(grand.marginals(dimension).covariance)
    roots, whiteners = ((axes * variances[:, None, :] ** power) @ axes.swapaxes(1, 2) for power in (0.5, -0.5))
    cross = grand.covariance.reshape(count, dimension, count, dimension).swapaxes(1, 2)
    left, values, right = np.linalg.svd(whiteners[:, None] @ cross @ whiteners[None, :])
    weakest = pruning.min_correlation if dimension == 1 else pruning.min_canonical_correlation
    kept = (values >= weakest) & (_p_values(values, grand.n) <= pruning.significance)
    return Canonical(roots, left, values, right, values * (kept | np.eye(count, dtype=bool)[:, :, None]))


def _p_values(correlations: np.ndarray, n: np.ndarray | float) -> np.ndarray:
    """For each canonical correlation (..., K), the largest first, the chance of one as large if it is truly zero."""
    dimension = correlations.shape[-1]
    unexplained = (1 - correlations**2).clip(1e-15)
    if dimension == 1:
        t = correlations * np.sqrt((n - 2) / unexplained)
        return 2 * stdtr(n - 2, -t)
    # Bartlett's test: is anything left in this correlation and the smaller ones? The t-test would not do, because
    # the largest of several correlations is larger by chance than a single one.
    log_lambda = np.log(unexplained)[..., ::-1].cumsum(axis=-1)[..., ::-1]
    chi_square = -np.maximum(n - 1 - (2 * dimension + 1) / 2, 0) * log_lambda
    freedom = np.arange(dimension, 0, -1) ** 2
    # A correlation counts only if the larger ones do.
    return np.maximum.accumulate(chdtrc(freedom, chi_square), axis=-1)


def pruned_covariance(grand: Gaussian, dimension: int, pruning: Pruning) -> np.ndarray:
    """The grand covariance without its weak and insignificant correlations."""
    roots, left, _, right, pruned = canonical_correlations(grand, dimension, pruning)
    blocks = roots[:, None] @ (left * pruned[:, :, None, :]) @ right @ roots[None, :]
    covariance = blocks.swapaxes(1, 2).reshape(grand.covariance.shape)
    return (covariance + covariance.T) / 2


def correlation_table(grand: Gaussian, articulators: list[str], pruning: Pruning) -> pd.DataFrame:
    """Each ordered pair's correlations. In 2D and 3D, `x`, `y` and `z` give how far `articulator` moves along them."""
    dimension = len(grand.mean) // len(articulators)
    canonical = canonical_correlations(grand, dimension, pruning)
    first, second, component = np.indices(canonical.values.shape).reshape(3, -1)
    sign = (canonical.left * canonical.right).ravel() if dimension == 1 else 1
    names = np.array(articulators)
    table = pd.DataFrame(
        {
            "articulator": names[first],
            "other": names[second],
            "component": component + 1,
            "correlation": sign * canonical.pruned.ravel() + 0.0,
            "unpruned": sign * canonical.values.ravel(),
        }
    )
    if dimension > 1:
        # One decomposition serves both orders of a pair, so that the two directions go together.
        upper = np.triu(np.ones(canonical.values.shape[:2], bool))[:, :, None, None]
        vectors = np.where(upper, canonical.left, canonical.right.transpose(1, 0, 3, 2))
        table[list(AXES[:dimension])] = (canonical.roots[:, None] @ vectors)[first, second, :, component]
    return table[first != second]
