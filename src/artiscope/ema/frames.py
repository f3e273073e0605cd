"""A speaker's sensor positions at 100 Hz: mm, with x growing backwards, y upwards and z to the left."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from artiscope.ema.timeline import Timeline
from artiscope.phonetics.channels import Channel, coordinates


@dataclass(frozen=True)
class Frames(Timeline):
    sensors: list[str]
    positions: np.ndarray  # (frames, sensors, 2 or 3); NaN where missing
    columns: list[str]  # measures in the tracks that are no sensor's coordinate
    column_values: np.ndarray  # (frames, columns), in their own units
    unused_lateral: np.ndarray  # (frames, sensors, 0 or 1): z if it is not analysed, since it may turn out to be y
    roughness: np.ndarray  # (frames, sensors): what smoothing removed, in mm
    head_misfit: np.ndarray  # (frames,): how far the reference sensors are from rigid, in mm; else zero
    declared_axes: list[str]  # where each of the files' coordinates was taken to grow
    mm_per_unit: float
    # For ultrasound: all the tongue's points (frames, points, 2), and in words where each sensor is.
    contours: np.ndarray = field(default_factory=lambda: np.zeros((0, 0, 2), np.float32))
    points: list[str] = field(default_factory=list)

    @property
    def channels(self) -> list[Channel]:
        """The columns of `by_channel`."""
        return coordinates(self.sensors, self.positions.shape[2]) + [Channel(name) for name in self.columns]

    @property
    def by_channel(self) -> np.ndarray:
        """The positions and then the columns, as (frames, channels)."""
        positions = self.positions.reshape(len(self.positions), -1)
        return np.hstack([positions, self.column_values]) if self.columns else positions

    def with_values(self, by_channel: np.ndarray) -> Self:
        """The same frames with other values, laid out as `by_channel`."""
        positions, column_values = np.hsplit(by_channel, [by_channel.shape[1] - len(self.columns)])
        return replace(self, positions=positions.reshape(self.positions.shape), column_values=column_values)

    def without_columns(self) -> Self:
        """The sensors alone."""
        return replace(self, columns=[], column_values=self.column_values[:, :0])

    def sample(self, utterances: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions (tokens, channels) at times within utterances, and which of the times are inside the recording."""
        return self.read(self.by_channel, utterances, times)
