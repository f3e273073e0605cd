"""The same tokens under other choices of sampling point, filter and drift correction."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.ema.cleaning import without_faults
from artiscope.ema.derivation import with_derived
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.samples import Samples
from artiscope.ema.settings import SamplingSettings, Smoothing
from artiscope.ema.signals import Signals
from artiscope.ema.smoothing import low_pass
from artiscope.ema.timeline import FRAME_RATE

POINT_STEP = 0.1
LOW_CUTOFF_HZ = 10.0


def other_samples(
    frames: Frames,
    placement: Placement,
    segments: pd.DataFrame,
    findings: pd.DataFrame,
    samples: Samples,
    settings: SamplingSettings,
    smoothing: Smoothing,
    lag: float,
) -> Iterator[tuple[str, Samples]]:
    """The same tokens after each change, by its name. One that a change moves into a gap is left out.

    `lag` is a shift under which the labels fit better, or 0.
    """
    tokens = samples.rows_of(segments)
    frames = without_faults(frames, findings.itertuples())

    def sampled(source: Signals, point: float = settings.sampling_point, later: float = 0.0) -> Samples:
        signals = with_derived(source, settings)
        return samples.moved_to(signals.at(tokens, point, later)).with_pool(
            signals, samples.pool_rows, samples.pool_weights
        )

    usual = placed(frames, placement, corrects_drift=settings.drift_correction)
    switched = placed(frames, placement, corrects_drift=not settings.drift_correction)
    if lag:
        yield lag_change(lag), sampled(usual, later=lag)
    for change, point in other_points(settings.sampling_point).items():
        yield change, sampled(usual, point)
    yield filter_change(smoothing), sampled(filtered(usual, smoothing))
    yield drift_change(is_on=not settings.drift_correction), sampled(switched)


def placed(frames: Frames, placement: Placement, *, corrects_drift: bool) -> Signals:
    """Cleaned frames as signals, before any channel is derived."""
    return Signals.of(placement.applied(frames, corrects_drift=corrects_drift), placement.unit_bounds)


def other_points(usual: float) -> dict[str, float]:
    """The sampling points that are tried, under the names of those changes."""
    points = (round(usual + step, 6) for step in (-POINT_STEP, POINT_STEP))
    return {f"sampling point {point:g}": point for point in points if 0 <= point <= 1}


def drift_change(*, is_on: bool) -> str:
    """The name of the change that switches drift correction."""
    return f"drift correction {'on' if is_on else 'off'}"


def filter_change(smoothing: Smoothing) -> str:
    """The name of the change to the slower filter."""
    return f"filter {slower_cutoff(smoothing):g} Hz"


def lag_change(lag: float) -> str:
    """The name of the change that moves the labels."""
    return f"labels {1000 * lag:+.0f} ms"


def slower_cutoff(smoothing: Smoothing) -> float:
    """That of the other filter which is tried, in Hz."""
    return min(LOW_CUTOFF_HZ, smoothing.cutoff_hz / 2)


def filtered(signals: Signals, smoothing: Smoothing) -> Signals:
    """With the slower filter. The first passes all that this one does, so the tracks need not be read again."""
    slower = smoothing.model_copy(update={"cutoff_hz": slower_cutoff(smoothing)})
    spans = map(signals.span, range(len(signals.utterances)))
    return replace(signals, values=np.vstack([low_pass(signals.values[span], FRAME_RATE, slower) for span in spans]))


def save_others(folder: Path, others: Iterator[tuple[str, Samples]]) -> None:
    """Write the samples after each change to a new folder, one at a time."""
    folder.mkdir()
    for number, (change, samples) in enumerate(others):
        samples.save(folder / f"{number} {change}.npz")


def load_others(folder: Path) -> Iterator[tuple[str, Samples]]:
    """What `save_others` wrote, in the same order."""
    for path in sorted(folder.glob("[!.]*.npz")):
        yield path.stem.partition(" ")[2], Samples.load(path)
