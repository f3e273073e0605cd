"""A speaker's recordings laid end to end, at 100 frames a second."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.support.arrays import ArrayFile

FRAME_RATE = 100
_ON_A_FRAME = 1e-4


@dataclass(frozen=True)
class Timeline(ArrayFile):
    utterances: list[str]  # in recording order
    bounds: np.ndarray  # utterance u has the frames bounds[u]:bounds[u + 1]
    first_frames: np.ndarray  # its first is at first_frames[u] / 100 s

    @property
    def owners(self) -> np.ndarray:
        """Each frame's utterance."""
        return np.repeat(np.arange(len(self.utterances)), np.diff(self.bounds))

    def span(self, utterance: int) -> slice:
        """The rows of one utterance's frames."""
        return slice(self.bounds[utterance], self.bounds[utterance + 1])

    def numbers(self, names: pd.Series) -> np.ndarray:
        """The numbers of utterances, from their names."""
        return pd.Index(self.utterances).get_indexer(names)

    def nearest_frames(self, utterances: np.ndarray | int, times: np.ndarray) -> np.ndarray:
        """The row nearest each time, within its utterance."""
        local = np.round(times * FRAME_RATE).astype(int) - self.first_frames[utterances]
        return (self.bounds[utterances] + local).clip(self.bounds[utterances], self.bounds[utterances + 1] - 1)

    def rows_at(self, utterances: np.ndarray, times: np.ndarray) -> np.ndarray:
        """The same, but between frames, for `interpolate`."""
        local = times * FRAME_RATE - self.first_frames[utterances]
        return (self.bounds[utterances] + local).clip(self.bounds[utterances], self.bounds[utterances + 1] - 1)

    def read(self, values: np.ndarray, utterances: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows of `values` at times within utterances, and which of the times are inside the recording."""
        local = times * FRAME_RATE - self.first_frames[utterances]
        inside = (local > -_ON_A_FRAME) & (local < np.diff(self.bounds)[utterances] - 1 + _ON_A_FRAME)
        rows = np.full((len(times), values.shape[1]), np.nan)
        rows[inside] = interpolate(values, (self.bounds[utterances] + local)[inside])
        return rows, inside


def interpolate(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Rows at fractional indices. An index on a row reads that row alone, so a gap beside it does no harm."""
    below = np.floor(indices + _ON_A_FRAME).astype(int)
    share = indices - below
    above = below + (share > _ON_A_FRAME)
    before = values.take(below, axis=0)
    rows = np.subtract(values.take(above, axis=0), before, dtype=float)
    rows *= share[:, None]
    rows += before
    return rows


def stretches(mask: np.ndarray) -> np.ndarray:
    """The start and end of each run of True, as (runs, 2)."""
    padded = np.concatenate([[False], mask, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)
