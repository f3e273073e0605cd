"""Applying what the checks have found to the frames."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.checks.verdicts import Finding
from artiscope.ema.frames import Frames
from artiscope.ema.timeline import FRAME_RATE
from artiscope.support.arrays import ArrayFile


@dataclass(frozen=True)
class Centring(ArrayFile):
    shifts: np.ndarray  # (utterances, channels): how far each one's session lies from the first

    def applied(self, frames: Frames) -> Frames:
        """The frames with every session moved to where the first lies."""
        if not self.shifts.any():
            return frames
        return frames.with_values(frames.by_channel - self.shifts[frames.owners])


def as_session(frames: Frames, tokens: pd.DataFrame) -> Session:
    """The frames and their labels, as the checks take them."""
    return Session.of(frames.utterances, frames.bounds, frames.first_frames / FRAME_RATE, frames.by_channel, tokens)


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
