"""Applying what the checks have found to the frames."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from artiscope.arrays import ArrayFile
from artiscope.checks.session import Session
from artiscope.checks.verdicts import Finding
from artiscope.ema.frames import FRAME_RATE, Frames


@dataclass(frozen=True)
class Centring(ArrayFile):
    shifts: np.ndarray  # (utterances, channels): how far each one's session lies from the first

    def applied(self, frames: Frames) -> Frames:
        if not self.shifts.any():
            return frames
        return replace(frames, positions=frames.positions - self.shifts[frames.owners].reshape(frames.positions.shape))


def as_session(frames: Frames, tokens: pd.DataFrame) -> Session:
    return Session.of(frames.utterances, frames.bounds, frames.first_frames / FRAME_RATE, frames.by_channel, tokens)


def utterance_indices(frames: Frames, table: pd.DataFrame) -> np.ndarray:
    return pd.Index(frames.utterances).get_indexer(table.utterance)


def without_faults(frames: Frames, findings: Iterable[Finding]) -> Frames:
    """The frames with NaN wherever a check has dropped or cut."""
    positions = frames.positions.copy()
    index_of = {name: index for index, name in enumerate(frames.utterances)}
    for finding in findings:
        index = index_of[finding.utterance]
        own = positions[frames.span(index)]
        if finding.action == "drop":
            own[:] = np.nan
        elif finding.action == "cut":
            start = round(finding.start * FRAME_RATE) - frames.first_frames[index]
            end = round(finding.end * FRAME_RATE) - frames.first_frames[index]
            own[start : end + 1] = np.nan
    return replace(frames, positions=positions)
