"""Estimating the statistics from samples."""

from dataclasses import replace
from typing import Any

import numpy as np

from artiscope.distributions.gaussian import Gaussian, fit_each
from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.roles.correlations import pruned_covariance
from artiscope.roles.settings import RoleSettings
from artiscope.roles.statistics import Statistics

_LEAST_VARIANCE_SHARE = 1e-6


def estimate(samples: Samples, dimension: int, method: RoleSettings, repeats: np.ndarray | None = None) -> Statistics:
    """Maximum-likelihood statistics. `repeats` counts each unit that many times."""
    articulators, columns = samples.articulators(dimension)
    weights = np.ones(len(samples.positions)) if repeats is None else repeats[samples.units]
    grand = grand_distribution(samples, columns, method.grand, repeats)
    return Statistics(
        articulators=articulators,
        channels=[samples.channels[column] for column in columns],
        phones=samples.phones,
        grand_mean=grand.mean,
        grand_covariance=pruned_covariance(grand, dimension, method),
        grand_count=float(grand.n),
        min_tokens=method.min_tokens,
        dependence_threshold=method.dependence_threshold,
        **_phone_statistics(samples, samples.positions.take(columns, axis=1), weights, grand),
    )


def of_subset(statistics: Statistics, samples: Samples, chosen: np.ndarray) -> Statistics:
    """The phones' statistics from the tokens marked True, beside the same grand distribution."""
    positions = samples.positions.take(samples.articulators(statistics.dimension)[1], axis=1)
    return replace(statistics, **_phone_statistics(samples, positions, chosen.astype(float), statistics.grand))


def at_positions(statistics: Statistics, samples: Samples, positions: np.ndarray) -> Statistics:
    """The phones' statistics from other positions of the same tokens, NaN if absent, beside the same grand."""
    positions = positions.take(samples.articulators(statistics.dimension)[1], axis=1)
    is_present = np.isfinite(positions).all(axis=1)
    fitted = _phone_statistics(
        samples, np.where(is_present[:, None], positions, 0), is_present.astype(float), statistics.grand
    )
    return replace(statistics, **fitted)


def _phone_statistics(samples: Samples, positions: np.ndarray, weights: np.ndarray, grand: Gaussian) -> dict[str, Any]:
    means, covariances, counts = fit_each(positions, weights, samples.bounds)
    return {
        "means": means,
        "covariances": _never_singular(covariances, np.asarray(counts), grand),
        "counts": counts,
        "distinct_counts": samples.distinct_counts(weights),
    }


def _never_singular(covariances: np.ndarray, counts: np.ndarray, grand: Gaussian) -> np.ndarray:
    """A channel that is clipped or rounded may not vary at all in a phone. That is tight, but not infinitely so."""
    floor = _LEAST_VARIANCE_SHARE * grand.covariance.diagonal()
    variances = covariances.diagonal(axis1=1, axis2=2)
    missing = np.where(counts[:, None] > 1, (floor - variances).clip(0), 0)
    return covariances + missing[:, :, None] * np.eye(len(floor))
