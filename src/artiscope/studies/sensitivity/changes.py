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

    def signals_with(*, corrects_drift: bool) -> Signals:
        return Signals.of(placement.applied(frames, corrects_drift=corrects_drift), placement.unit_bounds)

    def sampled(source: Signals, point: float = settings.sampling_point, later: float = 0.0) -> Samples:
        signals = with_derived(source, settings)
        return samples.moved_to(signals.at(tokens, point, later)).with_pool(
            signals, samples.pool_rows, samples.pool_weights
        )

    usual = signals_with(corrects_drift=settings.drift_correction)
    switched = signals_with(corrects_drift=not settings.drift_correction)
    if lag:
        yield lag_change(lag), sampled(usual, later=lag)
    for step in (-POINT_STEP, POINT_STEP):
        if 0 <= (point := round(settings.sampling_point + step, 6)) <= 1:
            yield f"sampling point {point:g}", sampled(usual, point)
    cutoff = slower_cutoff(smoothing)
    yield f"filter {cutoff:g} Hz", sampled(_filtered(usual, smoothing.model_copy(update={"cutoff_hz": cutoff})))
    yield f"drift correction {'off' if settings.drift_correction else 'on'}", sampled(switched)


def lag_change(lag: float) -> str:
    """The name of the change that moves the labels."""
    return f"labels {1000 * lag:+.0f} ms"


def slower_cutoff(smoothing: Smoothing) -> float:
    """That of the other filter which is tried, in Hz."""
    return min(LOW_CUTOFF_HZ, smoothing.cutoff_hz / 2)


def _filtered(signals: Signals, smoothing: Smoothing) -> Signals:
    """The first filter passes all that this one does, so the tracks need not be read again."""
    spans = map(signals.span, range(len(signals.utterances)))
    return replace(signals, values=np.vstack([low_pass(signals.values[span], FRAME_RATE, smoothing) for span in spans]))


def save_others(folder: Path, others: Iterator[tuple[str, Samples]]) -> None:
    """Write the samples after each change to a new folder, one at a time."""
    folder.mkdir()
    for number, (change, samples) in enumerate(others):
        samples.save(folder / f"{number} {change}.npz")


def load_others(folder: Path) -> Iterator[tuple[str, Samples]]:
    """What `save_others` wrote, in the same order."""
    for path in sorted(folder.glob("[!.]*.npz")):
        yield path.stem.partition(" ")[2], Samples.load(path)
