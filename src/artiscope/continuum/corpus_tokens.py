"""A corpus's tokens with their scores and formants."""

import numpy as np
import pandas as pd

from artiscope.continuum.description import ModelDescription
from artiscope.continuum.fitting import decision_values
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import Split
from artiscope.continuum.token_scores import middle_frames, score_columns
from artiscope.svm.model import Model


def used_tokens(frames: AudioFrames, tokens: pd.DataFrame) -> pd.DataFrame:
    """The speech tokens that have a frame which the checks have left."""
    return tokens[tokens.index.isin(np.unique(frames.labels.token_of)) & (tokens.kind == "speech")]


def token_scores(
    model: Model, description: ModelDescription, frames: AudioFrames, split: Split, tokens: pd.DataFrame, threads: int
) -> pd.DataFrame:
    """`token`, and the system's score and class. The baseline has no score."""
    tokens = used_tokens(frames, tokens)
    if not description.targets:
        return tokens[["token"]]
    vectors = frames.vectors
    utterances = pd.Series(pd.Index(vectors.utterances).get_indexer(tokens.utterance), tokens.index)
    middles = middle_frames(tokens, np.diff(vectors.bounds)[utterances])
    rows = vectors.bounds[utterances[middles.index]] + middles.to_numpy()
    scores = description.direction * decision_values(model, frames, split, rows, threads)[:, 0]
    return tokens[["token"]].join(score_columns(description, middles, scores))
