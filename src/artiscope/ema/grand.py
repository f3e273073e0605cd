"""The grand distribution: where the articulators are in the speaker's speech as a whole."""

import numpy as np

from artiscope.distributions.gaussian import Gaussian, fit
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Grand
from artiscope.errors import ArtiscopeError


def grand_distribution(
    samples: Samples, columns: list[int], grand: Grand, repeats: np.ndarray | None = None
) -> Gaussian:
    """The grand distribution before pruning."""
    pool, weights, count = grand_pool(samples, grand, repeats)
    mean, covariance, _ = fit(pool, weights)
    return Gaussian(mean[columns], covariance[np.ix_(columns, columns)], count)


def grand_pool(
    samples: Samples, grand: Grand, repeats: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, float]:
    """The positions that make up the grand distribution, their weights, and the sample size that they amount to."""
    repeats = np.ones(samples.unit_slots) if repeats is None else repeats
    if grand == "all_frames" and not len(samples.pool):
        raise ArtiscopeError("`grand: all_frames` needs the frames, so it works in the workflow only.")
    # The choice is made where the recordings are at hand, and shows in whether a pool was kept.
    if grand in ("auto", "all_frames") and len(samples.pool):
        own_repeats = repeats[samples.pool_units]
        weights = own_repeats * samples.pool_weights
        effective_size = weights.sum() ** 2 / (weights * samples.pool_weights).sum()
        return samples.pool, weights, effective_size
    weights = repeats[samples.units]
    if grand != "balanced":
        return samples.positions, weights, weights.sum()
    counts = np.add.reduceat(weights, samples.bounds[:-1])
    present = counts[counts > 0]
    # Kish's effective sample size.
    return (
        samples.positions,
        weights / np.repeat(counts.clip(1), np.diff(samples.bounds)),
        len(present) ** 2 / (1 / present).sum(),
    )
