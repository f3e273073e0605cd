"""The paper's acoustic vectors from plain arrays, for notebooks."""

import numpy as np

from artiscope.acoustics.mfcc import Mfcc
from artiscope.acoustics.sound import RATE, resampled


def mfcc_frames(samples: np.ndarray, rate: int) -> np.ndarray:
    """Compute the 2007 paper's cepstra.

    Args:
        samples: One channel of audio, on the scale of 16-bit integers.
        rate: Its samples a second.

    Returns:
        A row for each 10 ms frame: 12 cepstra and the log energy, with their first and second derivatives.
    """
    return Mfcc().vectors(resampled(samples, rate, RATE))
