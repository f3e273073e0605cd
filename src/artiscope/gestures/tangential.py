"""MVIEW's landmarks, which go by the speed along the sensor's path, whatever its direction.

Places are rows of the path, as in `landmarks`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.landmarks import velocity_of
from artiscope.gestures.names import LANDMARKS

# The speed has a sharp dip wherever the path turns back, which whole frames would miss.
_STEPS = 8


@dataclass(frozen=True)
class Speed:
    """At several steps in each frame. It is NaN in a gap and beside one."""

    values: np.ndarray

    @classmethod
    def of(cls, path: np.ndarray) -> Self:
        """`path` is (frames, axes)."""
        frames = np.arange(len(path))
        places = np.arange(_STEPS * (len(path) - 1) + 1) / _STEPS
        squares = np.zeros(len(places))
        for axis in path.T:
            velocity = velocity_of(axis)
            squares += CubicSpline(frames, np.nan_to_num(velocity))(places) ** 2
            squares += np.interp(places, frames, 0 * velocity)
        return cls(np.sqrt(squares))

    def at(self, places: np.ndarray) -> np.ndarray:
        """In units a second."""
        return _between(self.values, _STEPS * places)

    def way_to(self, places: np.ndarray) -> np.ndarray:
        """The length of the path so far. Only differences within one recording have a meaning."""
        known = np.nan_to_num(self.values)
        lengths = (known.cumsum() - known / 2) / (_STEPS * FRAME_RATE)
        return _between(lengths, _STEPS * places)

    def landmarks(self, starts: np.ndarray, threshold: float) -> pd.DataFrame:
        """About the least speed that is nearest each of the `starts`. A half that runs into a gap lacks some."""
        walled = np.where(np.isnan(self.values), -1, self.values)
        middle = walled[1:-1]
        dips = np.r_[0, 1 + np.flatnonzero((middle < walled[:-2]) & (middle <= walled[2:])), len(walled) - 1]
        steps = _STEPS * np.nan_to_num(starts)
        after = np.searchsorted(dips, steps).clip(1, len(dips) - 1)
        nearest = after - (steps - dips[after - 1] < dips[after] - steps)
        maxima = dips[nearest]
        closing = self._half(maxima, dips[(nearest - 1).clip(0)], threshold)
        opening = self._half(maxima, dips[(nearest + 1).clip(max=len(dips) - 1)], threshold)
        columns = [*closing[::-1], maxima + 0 * self.values[maxima], *opening]
        return pd.DataFrame(np.column_stack(columns) / _STEPS + 0 * starts[:, None], columns=LANDMARKS)

    def _half(self, inner: np.ndarray, outer: np.ndarray, threshold: float) -> list[np.ndarray]:
        """The crossing beside the inner dip, the peak, and the crossing beside the outer dip. It rises just once."""
        bounds = zip(np.minimum(inner, outer), np.maximum(inner, outer) + 1, strict=True)
        peaks = np.array([first + np.nan_to_num(self.values[first:last]).argmax() for first, last in bounds], int)
        return [self._crossing(inner, peaks, threshold), peaks * 1.0, self._crossing(outer, peaks, threshold)]

    def _crossing(self, dips: np.ndarray, peaks: np.ndarray, threshold: float) -> np.ndarray:
        """Where the speed has come that share of the way from each dip to its peak, found by halving."""
        speeds = self.values
        limits = speeds[dips] + threshold * (speeds[peaks] - speeds[dips])
        slow, fast = dips, peaks
        while (np.abs(fast - slow) > 1).any():
            middle = (slow + fast) // 2
            is_slow = speeds[middle] < limits
            slow, fast = np.where(is_slow, middle, slow), np.where(is_slow, fast, middle)
        rise = speeds[fast] - speeds[slow]
        return slow + (fast - slow) * (limits - speeds[slow]) / np.where(rise > 0, rise, np.nan)


def _between(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """On the straight line between two values; NaN where the place is."""
    below = np.nan_to_num(places).astype(int).clip(0, len(values) - 2)
    return values[below] + (places - below) * (values[below + 1] - values[below])
