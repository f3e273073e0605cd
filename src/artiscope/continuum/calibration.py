"""Making a trained model usable on new audio: its cut points come from the calibration speakers."""

from pathlib import Path

from artiscope.continuum.cuts import best_cuts
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.frames import AudioFrames, class_names
from artiscope.continuum.mfcc import MFCC_SETTINGS
from artiscope.continuum.split import Split
from artiscope.continuum.systems import System, score_direction
from artiscope.files import sha256
from artiscope.svm.model import Model


def describe(
    system: System, model: Model, model_path: Path, frames: AudioFrames, split: Split, *, synthetic: bool, threads: int
) -> ModelDescription:
    cuts = []
    if system.name != "baseline":
        scores = system.score(model, frames, split, split.calibration, threads)
        cuts = best_cuts(scores.output, scores.truth, len(system.scale.values)).tolist()
    return ModelDescription.model_validate(
        {
            "feature": system.feature,
            "system": system.name,
            "synthetic": synthetic,
            "model_sha256": sha256(model_path),
            "mfcc": MFCC_SETTINGS,
            "low": split.low.tolist(),
            "high": split.high.tolist(),
            "values": system.scale.values,
            "classes": class_names(system.scale),
            "direction": score_direction(model),
            "cuts": cuts,
        }
    )
