"""How often a phone would get roles if its tokens were no different from any others."""

import numpy as np

from artiscope.roles.divergence import divergence
from artiscope.roles.gaussian import Gaussian
from artiscope.roles.sets import chunks
from artiscope.roles.statistics import Statistics

SIGNIFICANCE = 0.05


def chance_divergences(
    pool: np.ndarray,
    shares: np.ndarray | None,
    tokens: int,
    statistics: Statistics,
    draws: int,
    random: np.random.Generator,
) -> np.ndarray:
    """The largest divergence of any articulator, in each draw of so many tokens from the grand distribution."""
    neutral = statistics.grand.marginals(statistics.dimension)
    largest = []
    for part in chunks(draws, tokens * pool.shape[1]):
        rows = random.choice(len(pool), (part.stop - part.start, tokens), p=shares)
        drawn = pool[rows].reshape(*rows.shape, -1, statistics.dimension).swapaxes(1, 2)
        mean = drawn.mean(axis=2)
        centred = drawn - mean[:, :, None]
        sampled = Gaussian(mean, centred.swapaxes(2, 3) @ centred / tokens, tokens)
        largest.append(divergence(neutral, sampled).max(axis=1))
    return np.concatenate(largest)


def beats_chance(p: float, phones: int) -> bool:
    """A chart has many phones, so a p-value must be that many times smaller (Bonferroni)."""
    return p * phones <= SIGNIFICANCE
