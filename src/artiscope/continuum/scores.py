"""A system's output for frames with known classes."""

from dataclasses import dataclass

import numpy as np

from artiscope.support.arrays import ArrayFile


@dataclass(frozen=True)
class Scores(ArrayFile):
    """Only the baseline sees frames off the continuum."""

    truth: np.ndarray
    speakers: np.ndarray
    output: np.ndarray  # the baseline's class, or the score of EXTR or REGR
    restricted: np.ndarray  # the baseline's class among those on the continuum; empty for the others
