"""The signal in which a consonant's gesture is looked for: a sensor along a direction, a distance, or a channel."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.names import ORAL
from artiscope.phonetics import anatomy
from artiscope.phonetics.channels import names_of

LIP_APERTURE = "LA"
_LIPS = f"{anatomy.UPPER_LIP}|{anatomy.LOWER_LIP}|{LIP_APERTURE}"


@dataclass(frozen=True)
class Constriction:
    phone: str
    articulator: str  # empty if none was found
    chosen_by: str  # or why there is none
    kind: str = ORAL
    # The signal is the sum of these channels, each times its weight.
    weights: dict[str, float] = field(default_factory=dict)
    # Or it is the length of a line, negated. This has such a sum for each of its axes.
    line: list[dict[str, float]] = field(default_factory=list)
    mm: float = 1.0  # how much of the signal counts as a millimetre

    @property
    def organ(self) -> str:
        """Two gestures of one organ cannot be told apart when they are neighbours."""
        if re.fullmatch(_LIPS, self.articulator, re.IGNORECASE):
            return "lips"
        is_body = re.fullmatch(anatomy.BEHIND_THE_TIP, self.articulator, re.IGNORECASE)
        return "tongue body" if is_body else self.articulator

    def signal(self, signals: Signals) -> np.ndarray:
        """A value for each frame, which rises as the constriction is made."""
        names = names_of(signals.channels)

        def weighted(weights: dict[str, float]) -> Any:
            return sum(weight * signals.values[:, names.index(name)] for name, weight in weights.items())

        return -np.sqrt(sum(weighted(axis) ** 2 for axis in self.line)) if self.line else weighted(self.weights)

    def path(self, signals: Signals) -> np.ndarray:
        """(frames, axes): all the coordinates of its sensor. A distance or a channel has one."""
        if self.line:
            return self.signal(signals)[:, None]
        names = names_of(signals.channels)
        return signals.values[:, [names.index(name) for name in self.weights]]


def with_breaks(signal: np.ndarray, signals: Signals) -> np.ndarray:
    """With a NaN before and after each recording, so that no movement runs from one into the next."""
    return np.insert(signal, signals.bounds, np.nan, axis=0)


def places_of(signals: Signals, takes: np.ndarray, times: Any) -> np.ndarray:
    """Where times lie in such a signal. One outside its recording gets the nearest place inside."""
    return signals.rows_at(takes, np.asarray(times, float)) + takes + 1


def times_of(signals: Signals, takes: np.ndarray, places: Any) -> Any:
    """The inverse."""
    return (places - takes - 1 - signals.bounds[takes] + signals.first_frames[takes]) / FRAME_RATE
