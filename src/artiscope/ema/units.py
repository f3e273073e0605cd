"""The units that are resampled and shuffled: each short recording whole, and each long one cut at its pauses."""

import numpy as np
import pandas as pd

from artiscope.corpus.pauses import LONGEST_WHOLE_SECONDS, cut_times
from artiscope.ema.timeline import FRAME_RATE, Timeline


def unit_bounds(timeline: Timeline, tokens: pd.DataFrame) -> np.ndarray:
    """Unit u has the frames bounds[u]:bounds[u + 1]. `tokens` are all that the labels give."""
    is_long = np.diff(timeline.bounds) > LONGEST_WHOLE_SECONDS * FRAME_RATE
    long_ones = np.array(timeline.utterances)[is_long]
    spoken = tokens[(tokens.kind != "silence") & tokens.utterance.isin(long_ones)]
    bounds = [timeline.bounds]
    for name, own in spoken.groupby("utterance"):
        times = cut_times(own.start.to_numpy(), own.end.to_numpy())
        bounds.append(timeline.nearest_frames(timeline.utterances.index(name), times))
    return np.unique(np.concatenate(bounds))


def units_of(timeline: Timeline, bounds: np.ndarray, tokens: pd.DataFrame) -> np.ndarray:
    """The number of each token's unit."""
    middles = ((tokens.start + tokens.end) / 2).to_numpy()
    frames = timeline.nearest_frames(timeline.numbers(tokens.utterance), middles)
    return np.searchsorted(bounds, frames, side="right") - 1


def unit_table(timeline: Timeline, bounds: np.ndarray) -> pd.DataFrame:
    """Each unit's utterance, its first and last time there, and whether that is all of it."""
    owners = timeline.owners[bounds[:-1]]
    first_frames = bounds[:-1] - timeline.bounds[owners] + timeline.first_frames[owners]
    return pd.DataFrame(
        {
            "utterance": np.array(timeline.utterances)[owners],
            "start": first_frames / FRAME_RATE,
            "end": (first_frames + np.diff(bounds) - 1) / FRAME_RATE,
            "is_whole": np.diff(bounds) == np.diff(timeline.bounds)[owners],
        }
    )
