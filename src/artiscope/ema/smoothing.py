"""From samples at any rate, with gaps, to smooth frames at 100 Hz."""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.signal import butter, sosfiltfilt

from artiscope.ema.settings import Smoothing
from artiscope.ema.timeline import FRAME_RATE, interpolate, stretches

# Time stamps are rounded in files; this much of a sampling interval is put down to that.
_SLACK = 0.01
_PADDING_PERIODS = 3


class Smoothed(NamedTuple):
    first_frame: int  # frame i is at (first_frame + i) / 100 s
    values: np.ndarray  # (frames, channels); NaN in long gaps
    roughness: np.ndarray  # (frames, channels): the most that the filter removed from a sample near each frame


def smooth(times: np.ndarray, samples: np.ndarray, settings: Smoothing) -> Smoothed:
    """Bridge short gaps, low-pass without phase shift, and resample. `samples` is (samples, channels)."""
    step = sampling_interval(times)
    grid = np.linspace(times[0], times[-1], round((times[-1] - times[0]) / step) + 1)
    even = _on_grid(grid, times, samples, step, settings.max_gap)
    filtered = low_pass(even, round(1 / (grid[1] - grid[0]), 1), settings)
    first = math.ceil((times[0] - _SLACK * step) * FRAME_RATE)
    frames = np.arange(first, math.floor((times[-1] + _SLACK * step) * FRAME_RATE) + 1)
    values = interpolate(filtered, np.clip((frames / FRAME_RATE - grid[0]) / (grid[1] - grid[0]), 0, len(grid) - 1))
    nearest = np.searchsorted(grid, (frames - 0.5) / FRAME_RATE).clip(max=len(grid) - 1)
    return Smoothed(first, values, np.fmax.reduceat(np.abs(even - filtered), nearest))


def sampling_interval(times: np.ndarray) -> float:
    """The mean interval, dropped samples aside. The median alone is off when time stamps are rounded."""
    intervals = np.diff(times)
    return float(intervals[intervals < 1.75 * np.median(intervals)].mean())


def _on_grid(grid: np.ndarray, times: np.ndarray, samples: np.ndarray, step: float, max_gap: float) -> np.ndarray:
    is_present = np.isfinite(samples)
    # Channels that lack the same samples, which is mostly none, are done together.
    alike = defaultdict(list)
    for channel, present in enumerate(is_present.T):
        if present.any():
            alike[present.tobytes()].append(channel)
    values = np.full((len(grid), samples.shape[1]), np.nan)
    for channels in alike.values():
        present = is_present[:, channels[0]]
        known = times[present]
        for channel in channels:
            values[:, channel] = np.interp(grid, known, samples[:, channel][present])
        # What is missing before the first sample or after the last is never guessed, however short.
        edges = np.concatenate([[-np.inf], known, [np.inf]])
        for gap in np.flatnonzero(np.diff(edges) > max(max_gap + step * (1 + _SLACK), 1.75 * step)):
            first, end = np.searchsorted(grid, [edges[gap] + step / 2, edges[gap + 1] - step / 2])
            values[first:end, channels] = np.nan
    return values


@cache
def _sections(order: int, cutoff: float, rate: float) -> np.ndarray:
    return butter(order, cutoff, fs=rate, output="sos")


def low_pass(values: np.ndarray, rate: float, settings: Smoothing) -> np.ndarray:
    """Filter each unbroken stretch on its own, so that a gap does not spread."""
    if settings.cutoff_hz >= rate / 2:
        return values
    sections = _sections(settings.filter_order, settings.cutoff_hz, rate)
    padding = round(_PADDING_PERIODS * rate / settings.cutoff_hz)

    def run(stretch: np.ndarray) -> np.ndarray:
        return sosfiltfilt(sections, stretch, axis=0, padlen=min(padding, len(stretch) - 1))

    filtered = values.copy()
    whole = np.isfinite(values).all(axis=0)
    if whole.all():
        return run(values)
    if whole.any():
        filtered[:, whole] = run(values[:, whole])
    for channel in np.flatnonzero(~whole):
        for start, end in stretches(np.isfinite(values[:, channel])):
            filtered[start:end, channel] = run(values[start:end, channel])
    return filtered
