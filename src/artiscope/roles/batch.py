"""DFS for many phones and resamples at once. It gives the lists of `greedy.greedy_search`, which is the one to read."""

from collections.abc import Sequence

import numpy as np

from artiscope.distributions.divergence import divergence
from artiscope.distributions.gaussian import Gaussian
from artiscope.roles.model import channels_of
from artiscope.roles.sets import chunks
from artiscope.roles.statistics import Statistics


def greedy_ranks(estimates: Sequence[Statistics], wanted: np.ndarray, threshold: float) -> np.ndarray:
    """(estimates, phones, articulators): each critical articulator's rank from 1, and 0 for the others.

    Only the phones that are `wanted` (estimates, phones) are searched.
    """
    first = estimates[0]
    ranks = np.zeros((*wanted.shape, len(first.articulators)), int)
    for part in chunks(len(estimates), first.covariances.size):
        owners, phones = np.nonzero(wanted[part])
        grand = _stacked([each.grand for each in estimates[part]], owners)
        joint = _stacked(
            [Gaussian(each.means, each.covariances, each.counts) for each in estimates[part]], (owners, phones)
        )
        ranks[part][owners, phones] = _search(grand, joint, first.dimension, threshold, first.dependence_threshold)
    return ranks


def divergences_from_grand(statistics: Statistics) -> np.ndarray:
    """(phones, articulators), as before the first step."""
    phones = Gaussian(statistics.means, statistics.covariances, statistics.counts.clip(1))
    return divergence(statistics.grand.marginals(statistics.dimension), _marginals(phones, statistics.dimension))


def _stacked(gaussians: list[Gaussian], rows: np.ndarray | tuple[np.ndarray, np.ndarray]) -> Gaussian:
    return Gaussian(*(np.array(field, float)[rows] for field in zip(*gaussians, strict=True)))


def _search(
    grand: Gaussian, joint: Gaussian, dimension: int, threshold: float, dependence_threshold: float
) -> np.ndarray:
    """Each row is a problem. Those that are still open have all taken the same number of steps."""
    divergences = divergence(_marginals(grand, dimension), _marginals(joint, dimension))
    ranks = np.zeros(divergences.shape, int)
    for step in range(1, divergences.shape[1] + 1):
        rows = np.flatnonzero(divergences.max(axis=1) > threshold)
        if not len(rows):
            break
        before = divergences[rows]
        ranks[rows, before.argmax(axis=1)] = step
        is_critical = ranks[rows] > 0
        critical = channels_of(np.argwhere(is_critical)[:, 1].reshape(len(rows), step), dimension)
        own_grand, own_joint = (Gaussian(*(np.asarray(field)[rows] for field in each)) for each in (grand, joint))
        updated = divergence(_conditional(own_grand, own_joint, critical, dimension), _marginals(own_joint, dimension))
        divergences[rows] = np.where(is_critical, 0, np.where(before > dependence_threshold, updated, before))
    return ranks


def _marginals(joint: Gaussian, dimension: int) -> Gaussian:
    problems = len(joint.mean)
    count = joint.mean.shape[1] // dimension
    blocks = np.einsum("pakal->pakl", joint.covariance.reshape(problems, count, dimension, count, dimension))
    return Gaussian(joint.mean.reshape(problems, count, dimension), blocks, np.asarray(joint.n)[:, None])


def _conditional(grand: Gaussian, joint: Gaussian, critical: np.ndarray, dimension: int) -> Gaussian:
    """As `model.Phone.conditional`, with a grand distribution and critical channels for each problem."""
    each = np.arange(len(critical))[:, None]
    among = (each[:, :, None], critical[:, :, None], critical[:, None, :])
    weights = np.linalg.solve(grand.covariance[among], grand.covariance[each, critical]).swapaxes(1, 2)
    shift = weights @ (joint.mean - grand.mean)[each, critical][:, :, None]
    excess = weights @ (joint.covariance[among] - grand.covariance[among]) @ weights.swapaxes(1, 2)
    return _marginals(Gaussian(grand.mean + shift[:, :, 0], grand.covariance + excess, joint.n), dimension)
