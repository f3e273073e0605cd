"""The paper's acoustic vectors from plain arrays, for notebooks."""

import numpy as np

from artiscope.acoustics.vectors import MFCC


def mfcc_frames(samples: np.ndarray, rate: int) -> np.ndarray:
    """The 39 values of each 10 ms frame, from samples on the scale of 16-bit integers."""
    return MFCC.vectors(samples, rate)
