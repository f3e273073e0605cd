"""The landmarks of the movements in one signal, which rises as a constriction is made.

Places are rows of the signal, and may lie between two. The signal is NaN in a gap and between two recordings.
"""

import numpy as np
import pandas as pd
from scipy.signal import find_peaks

from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.names import LANDMARKS

_LONGEST_HALF = 120  # frames
# The signal's true peak may lie on either side of its highest frame.
_FRAMES_BEYOND = 2
_NEARBY_FRAMES = 30


def velocity_of(signal: np.ndarray) -> np.ndarray:
    """In units a second, by central differences over five frames. Over three, a quick peak would lose 3% or more."""
    padded = np.pad(signal, 2, constant_values=np.nan)
    return FRAME_RATE * (8 * (padded[3:-1] - padded[1:-3]) - (padded[4:] - padded[:-4])) / 12


def value_at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """On the parabola through the three nearest frames. NaN where the place is."""
    nearest = np.nan_to_num(places, nan=1).round().astype(int).clip(1, len(values) - 2)
    before, at, after = values[nearest - 1], values[nearest], values[nearest + 1]
    past = places - nearest
    return at + past * (after - before) / 2 + past**2 * (after - 2 * at + before) / 2


def find_landmarks(
    signal: np.ndarray, starts: np.ndarray, ends: np.ndarray, prominence: float, threshold: float
) -> pd.DataFrame:
    """For each span, those of the peak whose plateau overlaps it most. All are NaN if no plateau does.

    `threshold` is a share of the peak velocity. A half that runs into a gap lacks its outer landmark.
    """
    # A gap is a wall that no peak can see beyond. Without a window, each wall would look over the whole session.
    walled = np.where(np.isnan(signal), np.inf, signal)
    peaks = find_peaks(walled, prominence=prominence, wlen=4 * _LONGEST_HALF + 1)[0]
    bounds = np.r_[0, peaks, len(signal) - 1]
    firsts = (np.searchsorted(peaks, starts - _NEARBY_FRAMES) - 1).clip(0)
    lasts = np.searchsorted(peaks, ends + _NEARBY_FRAMES).clip(max=len(peaks) - 1)
    counts = (lasts - firsts + 1).clip(0)
    spans = np.repeat(np.arange(len(starts)), counts)
    numbers = np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
    # Each span's recording, or its piece between two gaps.
    pieces = np.isnan(signal).cumsum()
    middles = ((starts + ends) / 2).round().astype(int)
    is_candidate = np.isfinite(signal[peaks[numbers]]) & (pieces[peaks[numbers]] == pieces[middles[spans]])
    spans = spans[is_candidate]
    numbers, of_span = np.unique(numbers[is_candidate], return_inverse=True)

    # The crossings are shares of the peak, so its size is of no account here, and three frames let less noise in.
    velocity = np.gradient(signal)
    closing = _half(signal, velocity, peaks[numbers], bounds[numbers], -1, threshold)
    opening = _half(signal, velocity, peaks[numbers], bounds[numbers + 2], 1, threshold)
    columns = [*closing[::-1], _vertex(signal, peaks[numbers]), *opening]
    found = pd.DataFrame(dict(zip(LANDMARKS, columns, strict=True))).iloc[of_span].reset_index(drop=True)
    target = found.target.fillna(found.maximum)
    release = found.release.fillna(found.maximum)
    overlaps = np.minimum(release, ends[spans]) - np.maximum(target, starts[spans])
    best = overlaps[overlaps >= 0].groupby(spans[overlaps >= 0]).idxmax()
    return found.loc[best].set_axis(best.index).reindex(range(len(starts)))


def _half(
    signal: np.ndarray, velocity: np.ndarray, peaks: np.ndarray, neighbours: np.ndarray, way: int, threshold: float
) -> list[np.ndarray]:
    """The inner crossing, the velocity's peak and the outer crossing. `way` is -1 before the peak and 1 after it.

    Each row of the arrays in here is a peak, and runs outwards from it.
    """
    steps = np.arange(-_FRAMES_BEYOND, _LONGEST_HALF)
    columns = np.arange(len(steps))
    rows = (peaks[:, None] + way * steps).clip(0, len(signal) - 1)
    speeds = -way * velocity[rows]
    is_open = (steps >= 0) & (steps <= np.abs(neighbours - peaks)[:, None])
    is_open &= np.isnan(np.where(is_open, signal[rows], 0)).cumsum(axis=1) == 0
    troughs = np.where(is_open, signal[rows], np.inf).argmin(axis=1)
    within = np.where(is_open & (columns <= troughs[:, None]), np.nan_to_num(speeds), 0)

    # Of two peaks of velocity, the nearer counts if it is over half the larger.
    is_peak = (within >= np.roll(within, 1, axis=1)) & (within > np.roll(within, -1, axis=1))
    fastest = (is_peak & (within > within.max(axis=1, keepdims=True) / 2)).argmax(axis=1)
    each = np.arange(len(peaks))
    peak_places = _vertex(-way * velocity, rows[each, fastest])
    limits = threshold * value_at(-way * velocity, peak_places)[:, None]

    # A gap ends the search, and then gives NaN.
    is_slow = ~(speeds >= limits)
    inner = columns[-1] - (is_slow & (columns < fastest[:, None]))[:, ::-1].argmax(axis=1)
    outer = (is_slow & (columns > fastest[:, None])).argmax(axis=1)

    def crossing(slow: np.ndarray, towards_peak: int) -> np.ndarray:
        below = speeds[each, slow]
        above = speeds[each, (slow + towards_peak).clip(0, columns[-1])]
        is_crossed = (below < limits[:, 0]) & (above >= limits[:, 0]) & (towards_peak * (fastest - slow) > 0)
        share = (limits[:, 0] - below) / np.where(is_crossed, above - below, np.nan)
        return peaks + way * (steps[slow] + towards_peak * share)

    return [crossing(inner, 1), peak_places, crossing(outer, -1)]


def _vertex(values: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """Where the parabola through each peak and its two neighbours is highest."""
    peaks = peaks.clip(1, len(values) - 2)
    before, at, after = values[peaks - 1], values[peaks], values[peaks + 1]
    bends = before - 2 * at + after
    return peaks + ((before - after) / np.where(bends < 0, 2 * bends, np.inf)).clip(-0.5, 0.5)
