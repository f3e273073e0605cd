"""What the rest of artiscope needs of a way to turn audio into vectors."""

from typing import Any, Protocol

import numpy as np


class FrontEnd(Protocol):
    name: str
    width: int  # values in a frame's own vector
    context_frames: int  # how many frames on each side an SVM sees as well
    step_seconds: float
    settings: dict[str, Any]  # stored beside each model, which is only valid for vectors made the same way

    def vectors(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """(frames, width) as float32, from samples on the scale of 16-bit integers."""

    def frame_times(self, count: int) -> np.ndarray:
        """The centre of each frame, in seconds."""


def width_with_context(front_end: FrontEnd) -> int:
    return front_end.width * (2 * front_end.context_frames + 1)
