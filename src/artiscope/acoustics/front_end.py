"""What the rest of artiscope needs of a way to turn audio into vectors. All front ends share one grid of frames."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from artiscope.acoustics.levels import is_too_narrow
from artiscope.acoustics.sound import FULL_BANDWIDTH, RATE, Sound

STEP_SECONDS = 0.010
WINDOW_SECONDS = 0.025
_STEP = round(STEP_SECONDS * RATE)
_WINDOW = round(WINDOW_SECONDS * RATE)


class FrontEnd(Protocol):
    width: int  # values in a frame's own vector
    context_frames: int  # how many frames on each side an SVM sees as well
    piece_frames: int  # how many are made at once
    margin_frames: int  # and how many more on each side those depend on

    def vectors(self, samples: np.ndarray) -> np.ndarray:
        """(frames, width) as float32, from samples at 16 kHz on the scale of 16-bit integers."""


class Hearing(NamedTuple):
    """How a model hears: stored beside it, since it is only valid for vectors made the same way."""

    front_end: dict[str, Any]  # its `name`, and all that decides its vectors
    bandwidth: int  # Hz
    is_levelled: bool = True


class Piece(NamedTuple):
    first: int  # the number of its first frame
    padded: np.ndarray  # its vectors, with `reach` more at each end as context
    reach: int

    @property
    def own(self) -> np.ndarray:
        """Its vectors, without the context."""
        return self.padded[self.reach : len(self.padded) - self.reach]

    @property
    def seconds(self) -> float:
        """How much audio it stands for."""
        return len(self.own) * STEP_SECONDS

    def with_context(self, rows: np.ndarray) -> np.ndarray:
        """`rows` count from the piece's first frame."""
        return with_context(self.padded, rows + self.reach, self.reach, 0, len(self.padded) - 1)


def frame_count(samples: int) -> int:
    """How many whole windows fit in so many samples."""
    return max((samples - _WINDOW) // _STEP + 1, 0)


def frame_times(count: int) -> np.ndarray:
    """The centre of each frame, in seconds."""
    return np.arange(count) * STEP_SECONDS + WINDOW_SECONDS / 2


def pieces(front_end: FrontEnd, sound: Sound, hearing: Hearing) -> Iterator[Piece]:
    """A recording's vectors, a few at a time. At its edges, the first and the last frame are repeated as context."""
    count = frame_count(sound.length)
    edges = np.linspace(0, count, -(-count // front_end.piece_frames) + 1).astype(int).tolist()
    read = sound.levelled if hearing.is_levelled else sound.as_recorded
    bandwidth = hearing.bandwidth if is_too_narrow(hearing.bandwidth, sound.bandwidth) else FULL_BANDWIDTH
    for first, after in pairwise(edges):
        start = max(first - front_end.margin_frames, 0)
        stop = min(after + front_end.margin_frames, count)
        vectors = front_end.vectors(read(start * _STEP, (stop - 1) * _STEP + _WINDOW, bandwidth))
        wanted = np.arange(first - front_end.context_frames, after + front_end.context_frames).clip(0, count - 1)
        yield Piece(first, vectors[wanted - start], front_end.context_frames)


def with_context(values: np.ndarray, rows: np.ndarray, reach: int, first: Any, last: Any) -> np.ndarray:
    """Those rows, each between its neighbours, but none from before row `first` or after row `last`."""
    neighbours = np.clip(rows[:, None] + np.arange(-reach, reach + 1), first, last)
    return np.asarray(values[neighbours]).reshape(len(rows), neighbours.shape[1] * values.shape[1])
