"""Where a long recording is cut into the units that are resampled and shuffled."""

import numpy as np
import pandas as pd

LONGEST_WHOLE_SECONDS = 10
SHORTEST_PAUSE_SECONDS = 0.15
_PIECE_SECONDS = 5


def cut_times(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """In the middle of each pause, and between phones where speech runs on for too long without one."""
    after_pauses = 1 + np.flatnonzero(starts[1:] - ends[:-1] >= SHORTEST_PAUSE_SECONDS - 1e-9)
    times = list((ends[after_pauses - 1] + starts[after_pauses]) / 2)
    for stretch in np.split(starts, after_pauses):
        seconds = stretch[-1] - stretch[0]
        if seconds > LONGEST_WHOLE_SECONDS:
            evenly = np.linspace(stretch[0], stretch[-1], round(seconds / _PIECE_SECONDS) + 1)[1:-1]
            times += list(stretch[np.searchsorted(stretch, evenly)])
    return np.array(times)


def unit_numbers(segments: pd.DataFrame) -> pd.Series:
    """For all the segments of some audio recordings, in order: a number for each unit, from 1."""
    pieces = pd.Series(0, segments.index)
    is_long = segments.end.groupby(segments.utterance).transform("max") > LONGEST_WHOLE_SECONDS
    for _, own in segments[is_long].groupby("utterance"):
        if len(spoken := own[own.kind != "silence"]):
            cuts = cut_times(spoken.start.to_numpy(), spoken.end.to_numpy())
            pieces[own.index] = np.searchsorted(np.sort(cuts), (own.start + own.end) / 2)
    return pieces.groupby([segments.utterance, pieces], sort=False).ngroup() + 1
