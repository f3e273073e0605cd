"""Bringing every value of a vector to one scale."""

from collections.abc import Iterable

import numpy as np


def whole_range(chunks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For MFCCs, as the paper's gammas assume."""
    extremes = np.array([(chunk.min(axis=0), chunk.max(axis=0)) for chunk in chunks], float)
    return extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)


def one_standard_deviation(chunks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """On each side of the mean, which gives z-scores. An encoder's rare extremes would squeeze the rest."""
    count = 0
    total = np.zeros(1)
    squares = np.zeros(1)
    for chunk in chunks:
        count += len(chunk)
        total = total + chunk.sum(axis=0, dtype=float)
        squares = squares + (chunk.astype(float) ** 2).sum(axis=0)
    mean = total / count
    spread = np.sqrt((squares / count - mean**2).clip(0))
    return mean - spread, mean + spread


def rescale(vectors: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Map `low` to -1 and `high` to 1, in place. A value that never varied in training becomes 0."""
    middle = (low + high) / 2
    stretch = np.divide(2, high - low, out=np.zeros(len(low)), where=high > low)
    vectors -= middle.astype(np.float32)
    vectors *= stretch.astype(np.float32)
    return vectors
