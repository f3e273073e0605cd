"""One token's formants by Praat's Burg analysis."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import parselmouth

from artiscope.acoustics.sound import RATE, Sound

FORMANT_COUNT = 5
MEASURED = ("f1", "f2", "f3")
TRACK_POINTS = [tenth / 10 for tenth in range(11)]
_WINDOW_SECONDS = 0.025
# Praat's window reaches 25 ms each side; the rest is for its resampling.
_MARGIN_SECONDS = 0.03
_SHORTEST_SECONDS = 0.055
_MIDDLE_THIRD = np.linspace(1 / 3, 2 / 3, 5)
_TELEPHONE_HZ = 4000
_NUMBERS = (1, 2, 3)


def track_column(formant: str, point: float) -> str:
    """As in `f2_80`, for the second formant at four fifths of the token."""
    return f"{formant}_{100 * point:.0f}"


def track_columns(points: Sequence[float]) -> list[str]:
    """Those of all the formants, point by point."""
    return [track_column(formant, point) for point in points for formant in MEASURED]


class Excerpt(NamedTuple):
    """A token, or its middle third, with a margin."""

    sound: parselmouth.Sound
    start: float
    end: float
    edge: int  # the highest frequency of its recording
    points: Sequence[float]  # of its tracks; without any, only the middle third is there

    @classmethod
    def of(cls, sound: Sound, start: float, end: float, points: Sequence[float] = ()) -> "Excerpt | None":
        """None for a token whose middle is outside its recording."""
        reach = _MARGIN_SECONDS - (0 if points else (end - start) / 3)
        first = max(round((start - reach) * RATE), 0)
        samples = sound.levelled(first, max(round((end + reach) * RATE), first))
        if not 0 <= (start + end) / 2 <= sound.seconds or len(samples) <= _SHORTEST_SECONDS * RATE:
            return None
        # The analysis keeps clear of a filter's slope, unless every Hz is needed for the second and third formants.
        edge = sound.edge if sound.edge < _TELEPHONE_HZ else sound.bandwidth
        return cls(parselmouth.Sound(samples, RATE, first / RATE), start, end, edge, points)

    def measure(self, ceiling: int) -> list[float]:
        """The blur, F1 to F3 over the middle third, and for a whole token their tracks.

        The blur is the mean log bandwidth of those formants, as a share of the ceiling.
        """
        # Audio that ends below the ceiling holds fewer formants.
        reach = min(ceiling, self.edge)
        count = round(2 * FORMANT_COUNT * reach / ceiling) / 2
        formants = self.sound.to_formant_burg(0.005, count, reach, _WINDOW_SECONDS)
        duration = self.end - self.start
        middle = (self.start + duration * _MIDDLE_THIRD).tolist()
        middles = [_median([formants.get_value_at_time(number, time) for time in middle]) for number in _NUMBERS]
        widths = [_median([formants.get_bandwidth_at_time(number, time) for time in middle]) for number in _NUMBERS]
        # A formant that is not found at all is as blurred as can be.
        blur = sum(math.log((reach if math.isnan(width) else width) / ceiling) for width in widths) / len(widths)
        times = [self.start + duration * point for point in self.points]
        return [blur, *middles, *(formants.get_value_at_time(number, time) for time in times for number in _NUMBERS)]


def _median(values: list[float]) -> float:
    defined = [value for value in values if not math.isnan(value)]
    return statistics.median(defined) if defined else math.nan
