"""Faults of the sensors: dropouts, dead coils, spikes and impossible positions.

Distances are counted in a sensor's *reach*: the radius about its median that holds nine frames in ten, or the
speaker's median reach if that is larger.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from artiscope.checks.shifts import lengths
from artiscope.checks.verdicts import Finding
from artiscope.ema.frames import Frames
from artiscope.ema.timeline import FRAME_RATE, stretches

DOUBTFUL_REACHES = 4.0
IMPOSSIBLE_REACHES = 8.0
SPIKE_RATIO = 10.0
DEAD_SHARE = 0.95
FROZEN_SECONDS = 0.2
# A coil that fails is not to be trusted just before and after, and a recording that loses much goes whole.
MARGIN_SECONDS = 1.0
BROKEN_SHARE = 0.2
_SMALLEST_SPIKE_REACHES = 0.25
_BLOCK_FRAMES = 3 * FRAME_RATE
_STILL_MM = 1e-4
# Smoothing keeps a frozen sensor moving for about this long at each end.
_RINGING_FRAMES = 20


def check_signals(frames: Frames, reference: Frames | None = None) -> Iterator[Finding]:
    """Medians and reaches are those of `reference`, if it is given: the same frames, without faults found otherwise."""
    trusted = (reference or frames).positions
    distances = lengths(frames.positions - np.nanmedian(trusted, axis=0))
    reach = np.nanquantile(np.where(np.isnan(trusted[:, :, 0]), np.nan, distances), 0.9, axis=0)
    reach = np.maximum(reach, max(np.median(reach), _STILL_MM))
    spike_limits = np.maximum(SPIKE_RATIO * _typical_peak(frames.roughness), _SMALLEST_SPIKE_REACHES * reach)
    misfit_limit = max(SPIKE_RATIO * _typical_peak(frames.head_misfit), _SMALLEST_SPIKE_REACHES * reach.min())
    spans = [frames.span(index) for index in range(len(frames.utterances))]
    movement = reduce(np.maximum, np.abs(np.diff(frames.positions, axis=0, prepend=np.nan)).transpose(2, 0, 1))
    # Coarse or simulated tracks stand still all the time, so the limit rises with what is usual.
    usual_stillness = np.median([(movement[span] <= _STILL_MM).sum(axis=0) for span in spans], axis=0)
    frozen_limits = np.maximum(SPIKE_RATIO * usual_stillness / FRAME_RATE, FROZEN_SECONDS)
    # Most sensors of most takes have no such frame, and so need no closer look.
    is_odd = (movement <= _STILL_MM) | ~(distances <= DOUBTFUL_REACHES * reach)
    is_odd |= frames.roughness > np.minimum(spike_limits, IMPOSSIBLE_REACHES * reach)
    for index, span in enumerate(spans):
        for column in np.flatnonzero(is_odd[span].any(axis=0)):
            sensor = frames.sensors[column]
            trace = _Trace(frames.utterances[index], sensor, int(frames.first_frames[index]))
            yield from _absences(trace, frames.positions[span, column], movement[span, column], frozen_limits[column])
            doubtful = DOUBTFUL_REACHES * reach[column]
            impossible = IMPOSSIBLE_REACHES * reach[column]
            yield from _excess(trace, "position", distances[span, column], doubtful, impossible)
            yield from _excess(trace, "spike", frames.roughness[span, column], spike_limits[column], impossible)
        head = _Trace(frames.utterances[index], "", int(frames.first_frames[index]))
        yield from _excess(
            head, "reference slip", frames.head_misfit[span], misfit_limit, max(misfit_limit, reach.max())
        )


class _Trace(NamedTuple):
    utterance: str
    sensor: str
    first_frame: int

    def finding(self, check: str, start: int, end: int, value: float, limit: float, unit: str, action: str) -> Finding:
        begins = (self.first_frame + start) / FRAME_RATE
        ends = (self.first_frame + end - 1) / FRAME_RATE
        return Finding(self.utterance, check, self.sensor, begins, ends, float(value), float(limit), unit, action)


def _typical_peak(values: np.ndarray) -> np.ndarray:
    peaks = np.fmax.reduceat(values, np.arange(0, len(values), _BLOCK_FRAMES))
    return np.nanmedian(peaks, axis=0)


def _absences(trace: _Trace, positions: np.ndarray, movement: np.ndarray, frozen_limit: float) -> Iterator[Finding]:
    idle = 100 * (1 - (movement[1:] > _STILL_MM).mean())
    if idle > 100 * DEAD_SHARE:
        yield trace.finding("dead sensor", 0, len(positions), idle, 100 * DEAD_SHARE, "% missing or still", "drop")
        return
    if len(gaps := stretches(missing := np.isnan(positions).any(axis=1))):
        yield trace.finding("dropout", gaps[0, 0], gaps[-1, 1], missing.sum() / FRAME_RATE, 0, "s missing", "flag")
    for start, end in stretches(movement <= _STILL_MM):
        if (seconds := (end - start) / FRAME_RATE) > frozen_limit:
            widened = max(start - _RINGING_FRAMES, 0), min(end + _RINGING_FRAMES, len(positions))
            yield trace.finding("frozen sensor", *widened, seconds, frozen_limit, "s still", "cut")


def _excess(trace: _Trace, check: str, values: np.ndarray, doubtful: float, impossible: float) -> Iterator[Finding]:
    if len(broken := np.flatnonzero(values > impossible)):
        margin = round(MARGIN_SECONDS * FRAME_RATE)
        edges = np.zeros(len(values) + 1, int)
        np.add.at(edges, (broken - margin).clip(0), 1)
        np.add.at(edges, (broken + margin + 1).clip(max=len(values)), -1)
        tainted = edges.cumsum()[:-1] > 0
        whole = tainted.mean() > BROKEN_SHARE
        for start, end in [(broken[0], broken[-1] + 1)] if whole else stretches(tainted):
            peak = np.nanmax(values[start:end])
            yield trace.finding(check, start, end, peak, impossible, "mm", "drop" if whole else "cut")
    elif len(over := np.flatnonzero(values > doubtful)):
        yield trace.finding(check, over[0], over[-1] + 1, np.nanmax(values), doubtful, "mm", "flag")
