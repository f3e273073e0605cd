"""How a speaker's tracks are read, checked and sampled."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from artiscope.corpus.settings import ClockSettings, MatrixSettings, MetadataSettings
from artiscope.formats.records import MM_PER_UNIT
from artiscope.support.settings import ChannelName, Name, NonNegative, Positive, Settings, Text, Texts, listed, lowered

Direction = Annotated[
    Literal["forward", "backward", "up", "down", "left", "right"],
    BeforeValidator(lambda word: re.sub(r"(?<=up)wards?$|(?<=down)wards?$|s$", "", str(word).lower())),
]
Grand = Annotated[Literal["auto", "tokens", "balanced", "all_frames"], BeforeValidator(lowered)]


class Axes(Settings):
    """The direction in which each of a file's coordinates grows."""

    x: Direction
    y: Direction
    z: Direction | None = None

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        directions = [self.x, self.y, self.z]
        lines = (("forward", "backward"), ("up", "down"), ("left", "right"))
        counts = [sum(direction in line for direction in directions) for line in lines]
        if counts != [1, 1, int(self.z is not None)]:
            raise ValueError("one axis must run forward or backward, one up or down, a third left or right")
        return self


class BitePlane(Settings):
    degrees: Annotated[float, Field(ge=-90, le=90)] | None = None
    recording: Text | None = None
    sensors: Texts = []

    @model_validator(mode="after")
    def _angle_or_recording(self) -> Self:
        measured = self.recording is not None and len(self.sensors) in (2, 3) and self.degrees is None
        declared = self.recording is None and not self.sensors and self.degrees is not None
        if not (measured or declared):
            raise ValueError("give `degrees`, or `recording` with two or three `sensors`, the front one first")
        return self


class Derived(Settings):
    """A channel that is no coordinate: the distance between two sensors, or one column of the tracks."""

    distance: Texts = []
    column: Text | None = None
    replaces: Texts = []

    @model_validator(mode="after")
    def _distance_or_column(self) -> Self:
        if len(self.distance) != (2 if self.column is None else 0):
            raise ValueError("give either `distance` with two different sensors, or the name of a `column`")
        return self


class DerivedSettings(Settings):
    derived: dict[ChannelName, Derived] = {}


class Jaw(Settings):
    sensor: Text
    remove_from: Annotated[Texts, Field(min_length=1)]


class TrackSettings(MatrixSettings, DerivedSettings):
    sensors: dict[Name, Text] = {}
    reference_sensors: Texts = []
    axes: Axes | None = None
    units: Annotated[Positive, BeforeValidator(lambda unit: MM_PER_UNIT.get(str(unit).lower(), unit))] | None = None
    lateral: bool = True
    bite_plane: BitePlane | None = None


class DriftSettings(Settings):
    drift_correction: bool = True
    drift_window: Annotated[int, Field(ge=5)] = 11


class SamplingSettings(DriftSettings, DerivedSettings):
    jaw: Jaw | None = None
    sampling_point: Annotated[float, Field(ge=0, le=1)] = 0.5


class TrackCheckSettings(ClockSettings, DriftSettings, MetadataSettings):
    sensors: dict[Name, Text] = {}
    sessions: Texts = []
    confirmed: Annotated[
        list[Annotated[Literal["axes", "placement", "sensors", "timing"], BeforeValidator(lowered)]],
        BeforeValidator(listed),
    ] = []


class Smoothing(Settings):
    cutoff_hz: Annotated[float, Field(ge=1, le=50)] = 20.0
    filter_order: Annotated[int, Field(ge=1, le=10)] = 5
    max_gap: NonNegative = 0.05
