"""Gaussian distributions, alone or one for each articulator."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Gaussian(NamedTuple):
    """One Gaussian, or a stack of them along leading axes."""

    mean: np.ndarray  # (..., K)
    covariance: np.ndarray  # (..., K, K), maximum likelihood
    n: np.ndarray | float  # (...), the sample size

    def inflated(self) -> np.ndarray:
        """The covariance with the standard error of the mean added."""
        return self.covariance * np.asarray(1 + 1 / self.n)[..., None, None]

    def marginals(self, dimension: int) -> "Gaussian":
        """A joint Gaussian over all channels as a stack with one entry for each articulator."""
        count = len(self.mean) // dimension
        each = np.arange(count)
        blocks = self.covariance.reshape(count, dimension, count, dimension)[each, :, each, :]
        return Gaussian(self.mean.reshape(count, dimension), blocks, self.n)

    def replaced(self, articulators: np.ndarray, new: "Gaussian") -> "Gaussian":
        """This stack, with `new`'s entries for the articulators that are marked True."""
        mean = np.where(articulators[:, None], new.mean, self.mean)
        covariance = np.where(articulators[:, None, None], new.covariance, self.covariance)
        n = np.where(articulators, new.n, self.n)
        return Gaussian(mean, covariance, n)


def block_diagonal(blocks: np.ndarray) -> np.ndarray:
    """The articulators' covariances (articulators, K, K) as one over all channels."""
    count, dimension, _ = blocks.shape
    return np.einsum("ab,akl->akbl", np.eye(count), blocks).reshape(count * dimension, -1)


def fit(positions: np.ndarray, weights: np.ndarray) -> Gaussian:
    """The maximum-likelihood Gaussian of the rows, each counted as often as its weight says."""
    means, covariances, counts = fit_each(positions, weights, np.array([0, len(weights)]))
    return Gaussian(means[0], covariances[0], np.asarray(counts)[0])


def fit_each(positions: np.ndarray, weights: np.ndarray, bounds: np.ndarray) -> Gaussian:
    """As `fit`, but a stack: one Gaussian for the rows from each bound to the next."""
    # A resample or a subset leaves many rows without weight.
    used = np.flatnonzero(weights != 0)
    used_bounds = np.searchsorted(used, bounds)
    sizes = np.diff(used_bounds)
    spans = [slice(*ends) for ends in pairwise(used_bounds.tolist())]
    counts = np.bincount(np.repeat(np.arange(len(sizes)), sizes), weights[used], len(sizes))
    shares = weights[used] / np.repeat(counts, sizes)
    rows = positions.take(used, axis=0).astype(float, copy=False)
    means = np.array([shares[span] @ rows[span] for span in spans])
    rows -= np.repeat(means, sizes, axis=0)
    rows *= np.sqrt(shares)[:, None]
    return Gaussian(means, np.array([rows[span].T @ rows[span] for span in spans]), counts)
