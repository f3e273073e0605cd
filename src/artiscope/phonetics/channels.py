"""Channels: the measured quantities that roles are found for. Their names are made and read here alone."""

from collections.abc import Iterable
from typing import NamedTuple, Self

AXES = ("x", "y", "z")
# The words for a fall and a rise along each axis.
_DIRECTIONS = {"x": ("forward", "backward"), "y": ("down", "up"), "z": ("right", "left"), "": ("lower", "higher")}
# Each of those as in "the tip is higher".
COMPARATIVES = {"up": "higher", "down": "lower", "forward": "further forward", "backward": "further back"}
COMPARATIVES |= {"left": "further left", "right": "further right", "higher": "larger", "lower": "smaller"}


class Channel(NamedTuple):
    """A coordinate of a sensor, such as TTy, or some other quantity, which has no sensor and no axis."""

    name: str
    sensor: str = ""
    axis: str = ""

    @classmethod
    def coordinate(cls, sensor: str, axis: str) -> Self:
        """One axis of a sensor."""
        return cls(sensor + axis, sensor, axis)

    @classmethod
    def named(cls, name: str) -> Self:
        """The channel that a user means by a name. One that ends in an axis is a coordinate."""
        sensor = name[:-1]
        axis = name[-1:].lower()
        return cls(name, sensor, axis) if sensor and axis in AXES else cls(name)

    def direction(self, shift: float) -> str:
        """The word for a rise or a fall of this channel, such as "up"."""
        falling, rising = _DIRECTIONS[self.axis]
        return rising if shift > 0 else falling


def coordinates(sensors: Iterable[str], dimension: int) -> list[Channel]:
    """The sensors' first `dimension` coordinates, sensor by sensor."""
    return [Channel.coordinate(sensor, axis) for sensor in sensors for axis in AXES[:dimension]]


def names_of(channels: Iterable[Channel]) -> list[str]:
    """The channels' names."""
    return [channel.name for channel in channels]


def sensors_of(channels: Iterable[Channel]) -> list[str]:
    """The sensors that the channels are coordinates of, each once and in order."""
    return list(dict.fromkeys(channel.sensor for channel in channels if channel.sensor))
