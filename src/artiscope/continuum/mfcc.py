"""The paper's acoustic vectors from plain arrays, for notebooks."""

import numpy as np

from artiscope.acoustics.mfcc import Mfcc
from artiscope.acoustics.sound import RATE, resampled


def mfcc_frames(samples: np.ndarray, rate: int) -> np.ndarray:
    """The 39 values of each 10 ms frame, from samples on the scale of 16-bit integers."""
    return Mfcc().vectors(resampled(samples, rate, RATE))
