"""The report's terms, each in the words that introduce it."""

from dataclasses import dataclass
from typing import Self

from artiscope import layout
from artiscope.anatomy import plain_names, plain_quantity
from artiscope.channels import Channel, coordinates
from artiscope.config import Speaker
from artiscope.results import Results

ROLES = (
    "A token is one occurrence of a phone. An articulator is critical for a phone if that phone's tokens hold it in a "
    "place of their own, or hold it unusually steady, compared with the speaker's speech as a whole (the grand "
    "distribution). How far they differ is the divergence: 0 is no difference, and above a threshold the articulator "
    "counts as critical. One that only moves with a critical one is dependent, and the rest are free (redundant, in "
    "the tables)."
)
CONFIDENCE = (
    "To see how sure a role is, the analysis is repeated on resamples: sets of recordings drawn at random from the "
    "real ones. A role is fragile if under 90% of them have it, or if a small change of the settings takes it away. "
    "It is no better than chance if as many random tokens would often seem as special."
)
COMPARISONS = (
    "A comparison sets two kinds of token, its levels, against each other. For every phone and channel it tests the "
    "position (where the articulator is) and the spread (how much it varies). A difference is significant if chance "
    "would rarely give one as large anywhere among all those tests; p is how rarely, and the range in brackets holds "
    "its likely size. Across speakers, positions are in each one's standard deviations (SD), since mouths differ."
)
CONTINUUMS = (
    "A continuum is a model that listens to audio and gives each moment a score for one feature, such as tongue "
    "height (high-low), backness (fr-back) or place of articulation. REGR is trained on all the feature's values, and "
    "EXTR only on the two extremes. F1 and F2 are the first two formants, the usual acoustic measures of a vowel."
)
SEARCHES = (
    "The roles above come from the greedy search (DFS), which takes the most divergent articulator first. The "
    "exhaustive search (ES) tries every order. The evaluation divergence says how far a model with those roles is "
    "from the phone's real distribution, and the IPA models take their critical articulators from the phone table. In "
    "1D each channel is an articulator; in 2D and 3D each sensor is."
)
SYSTEMS = (
    "A frame is 10 ms of audio. The baseline is an ordinary classifier, which may also answer that a frame has no "
    "value of the feature (nil). The restricted baseline is the same without that answer, and the majority always "
    "names the commonest value. Balanced accuracy is the mean over the values. Cut points turn scores into values."
)


@dataclass(frozen=True)
class Names:
    """Plain words for some speakers' sensors and channels."""

    sensors: dict[str, str]
    derived: dict[str, str]

    @classmethod
    def of(cls, results: Results, speakers: list[Speaker]) -> Self:
        listed = [results.json(layout.SAMPLING, speaker=speaker.name)["sensors"] for speaker in speakers]
        sensors = plain_names(list(dict.fromkeys(sensor for own in listed for sensor in own)))
        by_folded = {sensor.casefold(): name for sensor, name in sensors.items()}
        derived = {}
        for speaker in speakers:
            for name, each in speaker.derived.items():
                if each.distance:
                    first, second = (by_folded[sensor.casefold()] for sensor in each.distance)
                    derived[name] = f"the distance from the {first} to the {second}"
        return cls(sensors, derived)

    def channel(self, name: str) -> Channel:
        return next((each for each in coordinates(self.sensors, 3) if each.name == name), Channel(name))

    def articulator(self, name: str) -> str:
        """A channel or a whole sensor."""
        if name in self.sensors:
            return f"the {self.sensors[name]}"
        return self.derived.get(name) or plain_quantity(self.channel(name), self.sensors)

    @property
    def key(self) -> str:
        named = [f"{sensor} is the {name}" for sensor, name in self.sensors.items() if name != f"sensor {sensor}"]
        sentences = [f"Of the sensors, {', '.join(named)}."] if named else []
        if self.sensors:
            sentences.append(
                "A channel is one coordinate of a sensor: x grows backwards, y upwards, and z to the left."
            )
        return " ".join(sentences + [f"{name} is {meaning}." for name, meaning in self.derived.items()])
