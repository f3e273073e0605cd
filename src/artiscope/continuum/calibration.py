"""What follows a fit: cut points from the calibration speakers, and a score for each token of the corpus."""

import numpy as np
import pandas as pd

from artiscope.continuum.answers import Answers
from artiscope.continuum.cuts import best_cuts
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames, class_names
from artiscope.continuum.split import Split
from artiscope.continuum.token_scores import middle_frames, score_columns
from artiscope.phonetics.vowels import vowels_among


def describe(
    fitted: FeatureSystem, answers: Answers, frames: AudioFrames, split: Split, *, synthetic: bool
) -> ModelDescription:
    """All that prediction needs besides the model, with cut points for a system that gives scores."""
    values = fitted.scale.values
    cuts: dict[str, list[float]] = {}
    if fitted.system.gives_scores:
        scores = answers.scores(fitted, frames, split.calibration)
        for protocol, balanced in (("held_out", False), ("balanced", True)):
            cuts[protocol] = best_cuts(scores.output, scores.truth, len(values), balanced=balanced).tolist()
    labels = frames.labels
    hearing = frames.vectors.hearing
    on_continuum = split.training[labels.classes(fitted.feature, fitted.scale, split.training) < len(values)]
    is_vowel = np.isin(labels.phones, list(vowels_among(labels.phones)))
    return ModelDescription.model_validate(
        {
            "feature": fitted.feature,
            "system": fitted.system.name,
            "synthetic": synthetic,
            "model_sha256": answers.model_sha256,
            "front_end": hearing.front_end,
            "bandwidth_hz": hearing.bandwidth,
            "is_levelled": hearing.is_levelled,
            "low": split.low.tolist(),
            "high": split.high.tolist(),
            "values": values,
            "classes": class_names(fitted.scale),
            "direction": answers.direction,
            "targets": fitted.targets,
            "is_of_vowels": bool(is_vowel[labels.phone_of[on_continuum]].mean() > 0.5),
            "cuts": cuts,
        }
    )


def used_tokens(frames: AudioFrames, tokens: pd.DataFrame) -> pd.DataFrame:
    """The names and times of the speech tokens that have a frame which the checks have left."""
    is_used = tokens.index.isin(np.unique(frames.labels.token_of)) & (tokens.kind == "speech")
    return tokens.loc[is_used, ["token", "utterance", "start", "end"]]


def middle_rows(frames: AudioFrames, tokens: pd.DataFrame) -> pd.Series:
    """The corpus's frames that the `used_tokens` are scored by, indexed by token."""
    vectors = frames.vectors
    utterances = pd.Series(pd.Index(vectors.utterances).get_indexer(tokens.utterance), tokens.index)
    middles = middle_frames(tokens, np.diff(vectors.bounds)[utterances])
    return middles + vectors.bounds[utterances[middles.index]]


def token_scores(
    answers: Answers, description: ModelDescription, frames: AudioFrames, tokens: pd.DataFrame
) -> pd.DataFrame:
    """For the `used_tokens`: `token`, and the system's score and class. The baseline has no score."""
    if not description.targets:
        return tokens[["token"]]
    rows = middle_rows(frames, tokens)
    scores = answers.output[answers.places(rows.to_numpy())]
    return tokens[["token"]].join(score_columns(description, rows, scores))
