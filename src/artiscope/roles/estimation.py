"""Estimating the statistics from samples."""

from dataclasses import replace
from typing import Any

import numpy as np

from artiscope.config import Grand, RoleSettings
from artiscope.errors import ArtiscopeError
from artiscope.roles.correlations import pruned_covariance
from artiscope.roles.gaussian import Gaussian
from artiscope.roles.samples import Samples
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
        **_phone_statistics(samples, samples.positions[:, columns], weights, grand),
    )


def estimate_each(samples: Samples, dimension: int, method: RoleSettings, repeats: np.ndarray) -> list[Statistics]:
    """The same as `estimate` for each row of `repeats`, with each phone's moments as one matrix product."""
    whole = estimate(samples, dimension, method)
    columns = samples.articulators(dimension)[1]
    fitted = []
    for index, usual in enumerate(whole.means):
        offsets = samples.positions[samples.span(index)][:, columns] - usual
        weights = repeats[:, samples.units[samples.span(index)]]
        shares = weights / weights.sum(axis=1, keepdims=True).clip(1)
        shift = shares @ offsets
        products = shares @ (offsets[:, :, None] * offsets[:, None, :]).reshape(len(offsets), -1)
        covariance = products.reshape(-1, len(columns), len(columns)) - shift[:, :, None] * shift[:, None, :]
        fitted.append((usual + shift, covariance, weights.sum(axis=1)))
    means, covariances, counts = (np.stack(field, axis=1) for field in zip(*fitted, strict=True))

    estimates = []
    for row, own in enumerate(repeats):
        grand = grand_distribution(samples, columns, method.grand, own)
        estimates.append(
            replace(
                whole,
                grand_mean=grand.mean,
                grand_covariance=pruned_covariance(grand, dimension, method),
                grand_count=float(grand.n),
                means=means[row],
                covariances=_never_singular(covariances[row], counts[row], grand),
                counts=counts[row],
                distinct_counts=samples.distinct_counts(own[samples.units]),
            )
        )
    return estimates


def of_subset(statistics: Statistics, samples: Samples, chosen: np.ndarray) -> Statistics:
    """The phones' statistics from the tokens marked True, beside the same grand distribution."""
    positions = samples.positions[:, samples.articulators(statistics.dimension)[1]]
    return replace(statistics, **_phone_statistics(samples, positions, chosen.astype(float), statistics.grand))


def at_positions(statistics: Statistics, samples: Samples, positions: np.ndarray) -> Statistics:
    """The phones' statistics from other positions of the same tokens, NaN if absent, beside the same grand."""
    positions = positions[:, samples.articulators(statistics.dimension)[1]]
    is_present = np.isfinite(positions).all(axis=1)
    fitted = _phone_statistics(
        samples, np.where(is_present[:, None], positions, 0), is_present.astype(float), statistics.grand
    )
    return replace(statistics, **fitted)


def _phone_statistics(samples: Samples, positions: np.ndarray, weights: np.ndarray, grand: Gaussian) -> dict[str, Any]:
    spans = map(samples.span, range(len(samples.phones)))
    means, covariances, counts = zip(*(fit(positions[span], weights[span]) for span in spans), strict=True)
    return {
        "means": np.array(means),
        "covariances": _never_singular(np.array(covariances), np.array(counts), grand),
        "counts": np.array(counts),
        "distinct_counts": samples.distinct_counts(weights),
    }


def _never_singular(covariances: np.ndarray, counts: np.ndarray, grand: Gaussian) -> np.ndarray:
    """A channel that is clipped or rounded may not vary at all in a phone. That is tight, but not infinitely so."""
    floor = _LEAST_VARIANCE_SHARE * grand.covariance.diagonal()
    variances = covariances.diagonal(axis1=1, axis2=2)
    missing = np.where(counts[:, None] > 1, (floor - variances).clip(0), 0)
    return covariances + missing[:, :, None] * np.eye(len(floor))


def fit(positions: np.ndarray, weights: np.ndarray) -> Gaussian:
    count = weights.sum()
    shares = weights / (count or 1)
    mean = shares @ positions
    centred = positions - mean
    return Gaussian(mean, (centred.T * shares) @ centred, count)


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
    if grand == "auto":
        # The choice is made where the recordings are at hand, and shows in whether their frames were kept.
        grand = "all_frames" if len(samples.frames) else "tokens"
    if grand == "all_frames":
        if not len(samples.frames):
            raise ArtiscopeError("`grand: all_frames` needs the frames, so it works in the workflow only.")
        weights = repeats[samples.frame_units]
        return samples.frames, weights, weights.sum()
    weights = repeats[samples.units]
    if grand == "tokens":
        return samples.positions, weights, weights.sum()
    counts = np.add.reduceat(weights, samples.bounds[:-1])
    present = counts[counts > 0]
    # Kish's effective sample size.
    return (
        samples.positions,
        weights / np.repeat(counts.clip(1), np.diff(samples.bounds)),
        len(present) ** 2 / (1 / present).sum(),
    )
