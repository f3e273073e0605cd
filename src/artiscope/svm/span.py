"""The flat that nearly all rows lie in, if they do. Distances within it are exact, and cheaper.

A frame with its derivatives and context is linear in fewer cepstra than it has values, except at a recording's edge.
"""

from typing import NamedTuple

import numpy as np

_SAMPLED_ROWS = 2000
_ROWS_PER_VALUE = 7
# Of the largest variance. What float32's rounding leaves is far below it, and any real direction far above.
_NO_VARIANCE = 1e-11
_KEPT_SHARE = 0.8
_TRIMMINGS = 2
_WORTHWHILE_SHARE = 0.9


class Span(NamedTuple):
    centre: np.ndarray
    axes: np.ndarray | None  # (width, width), orthonormal columns; None if the rows fill their space
    rank: int  # how many of the axes lie in the flat


def span_of(features: np.ndarray) -> Span:
    """Found on a sample, so it only decides the speed: `Kernel.embed` keeps whatever lies off it."""
    rows, width = features.shape
    whole = Span(features.mean(axis=0, dtype=float), None, width)
    if min(rows, _SAMPLED_ROWS) < _ROWS_PER_VALUE * width:
        return whole
    sample = features[np.random.default_rng(0).choice(rows, min(rows, _SAMPLED_ROWS), replace=False)].astype(float)
    # The few rows off the flat are nearly alone in their directions, which gives them the most leverage.
    for _ in range(_TRIMMINGS):
        centre, axes, variances = _principal_axes(sample)
        leverage = (((sample - centre) @ axes[:, : len(variances)]) ** 2 / variances).sum(axis=1)
        sample = sample[np.argsort(leverage)[: round(_KEPT_SHARE * len(sample))]]
    centre, axes, variances = _principal_axes(sample)
    return Span(centre, axes, len(variances)) if 0 < len(variances) < _WORTHWHILE_SHARE * width else whole


def _principal_axes(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, every axis from the widest down, and the variances of those that have any."""
    centre = sample.mean(axis=0)
    variances, axes = np.linalg.eigh((sample - centre).T @ (sample - centre))
    return centre, axes[:, ::-1], variances[::-1][variances[::-1] > _NO_VARIANCE * variances[-1]]
