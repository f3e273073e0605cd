"""How often a phone would get roles if its tokens were no different from any others."""

import numpy as np

from artiscope.distributions.divergence import divergence
from artiscope.distributions.gaussian import Gaussian
from artiscope.roles.sets import chunks
from artiscope.roles.statistics import Statistics

SIGNIFICANCE = 0.05


def chance_divergences(
    pool: np.ndarray, shares: np.ndarray | None, statistics: Statistics, draws: int, random: np.random.Generator
) -> np.ndarray:
    """(draws, phones): the largest divergence of any articulator, in as many tokens from the grand distribution.

    The phones share each draw: one with n tokens takes its first n.
    """
    neutral = statistics.grand.marginals(statistics.dimension)
    counts = statistics.counts.astype(int)
    sizes = counts[:, None, None]
    largest = []
    for part in chunks(draws, counts.max() * pool.shape[1] * statistics.dimension):
        rows = random.choice(len(pool), (part.stop - part.start, counts.max()), p=shares)
        offsets = pool[rows].reshape(*rows.shape, -1, statistics.dimension) - neutral.mean
        mean = offsets.cumsum(axis=1)[:, counts - 1] / sizes
        products = (offsets[..., :, None] * offsets[..., None, :]).cumsum(axis=1)[:, counts - 1] / sizes[..., None]
        sampled = Gaussian(neutral.mean + mean, products - mean[..., :, None] * mean[..., None, :], counts[:, None])
        largest.append(divergence(neutral, sampled).max(axis=2))
    return np.concatenate(largest)


def beats_chance(p: float, phones: int) -> bool:
    """A chart has many phones, so a p-value must be that many times smaller (Bonferroni)."""
    return p * phones <= SIGNIFICANCE
