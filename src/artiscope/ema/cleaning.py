"""Applying what the checks have found to the frames."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.checks.verdicts import Finding
from artiscope.ema.frames import Frames
from artiscope.ema.timeline import FRAME_RATE


def as_session(frames: Frames, tokens: pd.DataFrame, unit_bounds: np.ndarray | None = None) -> Session:
    """The frames and their labels, as the checks take them. With `unit_bounds`, its stretches are the units."""
    first_times = frames.first_frames / FRAME_RATE
    return replace(
        Session.of(frames.utterances, frames.bounds, first_times, frames.by_channel, tokens), cuts=unit_bounds
    )


def without_faults(frames: Frames, findings: Iterable[Finding]) -> Frames:
    """The frames with NaN wherever a check has dropped or cut."""
    values = frames.by_channel.copy()
    index_of = {name: index for index, name in enumerate(frames.utterances)}
    for finding in findings:
        index = index_of[finding.utterance]
        own = values[frames.span(index)]
        if finding.action == "drop":
            own[:] = np.nan
        elif finding.action == "cut":
            start = round(finding.start * FRAME_RATE) - frames.first_frames[index]
            end = round(finding.end * FRAME_RATE) - frames.first_frames[index]
            own[start : end + 1] = np.nan
    return frames.with_values(values)
