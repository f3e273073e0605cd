"""Plain words for sensors and channels, for the report's sentences."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from artiscope.phonetics.anatomy import plain_names, plain_quantity
from artiscope.phonetics.channels import Channel


@dataclass(frozen=True)
class Names:
    """Plain words for some speakers' sensors and channels."""

    sensors: dict[str, str]
    derived: dict[str, str]

    @classmethod
    def of(cls, sensors: list[str], distances: Mapping[str, list[str]], points: Mapping[str, str] = {}) -> Self:
        """`distances` has the two sensors of each derived channel that is one. `points` are those of ultrasound."""
        named = plain_names(sensors, points)
        by_folded = {sensor.casefold(): name for sensor, name in named.items()}
        derived = {}
        for name, ends in distances.items():
            first, second = (by_folded[sensor.casefold()] for sensor in ends)
            derived[name] = f"the distance from the {first} to the {second}"
        return cls(named, derived)

    def channel(self, name: str) -> Channel:
        """The channel of that name: a coordinate only if its sensor is one of these."""
        channel = Channel.named(name)
        return channel if channel.sensor in self.sensors and name.endswith(channel.axis) else Channel(name)

    def articulator(self, name: str) -> str:
        """A channel or a whole sensor."""
        if name in self.sensors:
            return f"the {self.sensors[name]}"
        return self.derived.get(name) or plain_quantity(self.channel(name), self.sensors)

    def unit(self, channel: str) -> str:
        """Millimetres for a coordinate or a distance. That of a column of the user's is unknown."""
        return "mm" if channel in self.derived or self.channel(channel).sensor else ""

    @property
    def key(self) -> str:
        """Sentences that explain the sensors' and channels' names."""
        named = [f"{sensor} is the {name}" for sensor, name in self.sensors.items() if name != f"sensor {sensor}"]
        sentences = [f"Of the sensors, {', '.join(named)}."] if named else []
        if self.sensors:
            sentences.append(
                "A channel is one coordinate of a sensor: x grows backwards, y upwards, and any z to the left."
            )
        return " ".join(sentences + [f"{name} is {meaning}." for name, meaning in self.derived.items()])
