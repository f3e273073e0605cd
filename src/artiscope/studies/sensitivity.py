"""Which critical sets survive other choices of threshold, sampling point, filter and drift correction."""

from collections.abc import Iterator

import pandas as pd

from artiscope.config import Grand, RoleSettings, SamplingSettings, Smoothing
from artiscope.corpus.ledger import Ledger
from artiscope.ema.cleaning import without_faults
from artiscope.ema.frames import Frames
from artiscope.ema.midpoints import sample_midpoints
from artiscope.ema.smoothing import low_pass
from artiscope.ema.timeline import FRAME_RATE
from artiscope.roles.estimation import estimate
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.samples import Samples
from artiscope.roles.statistics import Statistics

THRESHOLD_FACTORS = (0.8, 1.2)
POINT_STEP = 0.1
LOW_CUTOFF_HZ = 10.0


def other_samples(
    frames: Frames,
    segments: pd.DataFrame,
    findings: pd.DataFrame,
    settings: SamplingSettings,
    smoothing: Smoothing,
    grand: Grand,
    ledger: Ledger,
) -> Iterator[tuple[str, Samples]]:
    """The samples as they would be after each change, by its name. The checks' findings stay as they are."""

    def sampled(source: Frames, **changes: object) -> Samples:
        changed = settings.model_copy(update=changes)
        return sample_midpoints(source, segments, findings, [], changed, grand, ledger).samples

    for step in (-POINT_STEP, POINT_STEP):
        if 0 <= (point := round(settings.sampling_point + step, 6)) <= 1:
            yield f"sampling point {point:g}", sampled(frames, sampling_point=point)
    cutoff = min(LOW_CUTOFF_HZ, smoothing.cutoff_hz / 2)
    slower = _filtered(
        without_faults(frames, findings.itertuples()), smoothing.model_copy(update={"cutoff_hz": cutoff})
    )
    yield f"filter {cutoff:g} Hz", sampled(slower)
    switched = not settings.drift_correction
    yield f"drift correction {'on' if switched else 'off'}", sampled(frames, drift_correction=switched)


def _filtered(frames: Frames, smoothing: Smoothing) -> Frames:
    """The first filter passes all that this one does, so the tracks need not be read again."""
    values = frames.by_channel.copy()
    for utterance in range(len(frames.utterances)):
        span = frames.span(utterance)
        values[span] = low_pass(values[span], FRAME_RATE, smoothing)
    return frames.with_values(values)


def sensitivity_table(
    statistics: Statistics, others: Iterator[tuple[str, Samples]], method: RoleSettings, threshold: float
) -> pd.DataFrame:
    """Each phone's critical list after each change, and whether the set is the same. Empty if tokens get too few."""
    changed = {}
    for factor in THRESHOLD_FACTORS:
        if (other := factor * threshold) >= method.dependence_threshold:
            changed[f"threshold {other:.4g}"] = greedy_lists(statistics, other)
    for change, samples in others:
        changed[change] = greedy_lists(estimate(samples, statistics.dimension, method), threshold)
    usual = greedy_lists(statistics, threshold)
    rows = []
    for change, lists in changed.items():
        for phone, critical in usual.items():
            same = set(lists[phone].split()) == set(critical.split()) if phone in lists else None
            rows.append((change, phone, lists.get(phone), same))
    return pd.DataFrame(rows, columns=["change", "phone", "critical", "same"])
