"""A speaker's sensor positions at 100 Hz: mm, with x growing backwards, y upwards and z to the left."""

from dataclasses import dataclass

import numpy as np

from artiscope.arrays import ArrayFile
from artiscope.channels import Channel, coordinates

FRAME_RATE = 100
_ON_A_FRAME = 1e-4


@dataclass(frozen=True)
class Frames(ArrayFile):
    utterances: list[str]  # in recording order
    bounds: np.ndarray  # utterance u has the frames bounds[u]:bounds[u + 1]
    first_frames: np.ndarray  # its first is at first_frames[u] / 100 s
    sensors: list[str]
    positions: np.ndarray  # (frames, sensors, 2 or 3); NaN where missing
    unused_lateral: np.ndarray  # (frames, sensors, 0 or 1): z if it is not analysed, since it may turn out to be y
    roughness: np.ndarray  # (frames, sensors): what smoothing removed, in mm
    head_misfit: np.ndarray  # (frames,): how far the reference sensors are from rigid, in mm; else zero
    declared_axes: list[str]  # where each of the files' coordinates was taken to grow
    mm_per_unit: float

    @property
    def channels(self) -> list[Channel]:
        return coordinates(self.sensors, self.positions.shape[2])

    @property
    def by_channel(self) -> np.ndarray:
        """The positions as (frames, channels)."""
        return self.positions.reshape(len(self.positions), -1)

    @property
    def owners(self) -> np.ndarray:
        """Each frame's utterance."""
        return np.repeat(np.arange(len(self.utterances)), np.diff(self.bounds))

    def span(self, utterance: int) -> slice:
        return slice(self.bounds[utterance], self.bounds[utterance + 1])

    def sample(self, utterances: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions (tokens, channels) at times within utterances, and which of the times are inside the recording."""
        local = times * FRAME_RATE - self.first_frames[utterances]
        inside = (local > -_ON_A_FRAME) & (local < np.diff(self.bounds)[utterances] - 1 + _ON_A_FRAME)
        positions = np.full((len(times), len(self.channels)), np.nan)
        positions[inside] = interpolate(self.by_channel, (self.bounds[utterances] + local)[inside])
        return positions, inside


def interpolate(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Rows at fractional indices. An index on a row reads that row alone, so a gap beside it does no harm."""
    below = np.floor(indices + _ON_A_FRAME).astype(int)
    share = indices - below
    above = below + (share > _ON_A_FRAME)
    return values[below] + share[:, None] * (values[above] - values[below])


def stretches(mask: np.ndarray) -> np.ndarray:
    """The start and end of each run of True, as (runs, 2)."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
