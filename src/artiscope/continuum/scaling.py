"""Bringing every value of a vector to one range, as the paper's gammas assume."""

import numpy as np


def rescale(vectors: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Map `low` to -1 and `high` to 1, in place. A value that never varied in training becomes 0."""
    middle = (low + high) / 2
    stretch = np.divide(2, high - low, out=np.zeros(len(low)), where=high > low)
    vectors -= middle.astype(np.float32)
    vectors *= stretch.astype(np.float32)
    return vectors
