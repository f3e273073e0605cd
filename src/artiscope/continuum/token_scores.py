"""One score for a token: the median over the frames of its middle third."""

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import STEP_SECONDS, WINDOW_SECONDS
from artiscope.continuum.cuts import classify
from artiscope.continuum.description import ModelDescription


def middle_frames(tokens: pd.DataFrame, counts: np.ndarray | int) -> pd.Series:
    """The numbers of those frames in their recordings, which have `counts` frames, indexed by token.

    A short token gets the frame nearest its middle, and one whose middle is outside the recording gets none.
    """
    start, end = ((tokens[edge].to_numpy(float) - WINDOW_SECONDS / 2) / STEP_SECONDS for edge in ("start", "end"))
    third = (end - start) / 3
    middle = np.round((start + end) / 2)
    first = np.minimum(np.ceil(start + third), middle).clip(0).astype(int)
    last = np.maximum(np.floor(end - third), middle).clip(max=np.asarray(counts) - 1).astype(int)
    sizes = np.where((middle >= 0) & (middle < counts), last - first + 1, 0)
    within = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
    return pd.Series(np.repeat(first, sizes) + within, tokens.index.repeat(sizes))


def score_columns(description: ModelDescription, frames: pd.Series, scores: np.ndarray) -> pd.DataFrame:
    """A system's score and class for each token, from the `scores` of its `frames`."""
    medians = pd.Series(scores, frames.index).groupby(level=0).median()
    classes = np.array(description.values)[classify(medians.to_numpy(), description.class_cuts)]
    name = f"{description.feature}_{description.system}"
    return pd.DataFrame({f"{name}_score": medians, f"{name}_class": classes})
