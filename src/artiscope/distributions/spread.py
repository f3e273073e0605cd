"""Small formulas for spread that several analyses share."""

import numpy as np

# For normal values, the standard deviation over the median absolute deviation.
SD_PER_MAD = 1.4826


def welch_freedom(
    first_error: np.ndarray, first_count: np.ndarray | float, second_error: np.ndarray, second_count: np.ndarray | float
) -> np.ndarray:
    """The degrees of freedom of a difference of two means, from their squared standard errors."""
    total = (first_error + second_error).clip(1e-30)
    return total**2 / (first_error**2 / (first_count - 1) + second_error**2 / (second_count - 1)).clip(1e-60)
