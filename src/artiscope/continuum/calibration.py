"""Making a trained model usable on new audio: its cut points come from the calibration speakers."""

from pathlib import Path

from artiscope.continuum.cuts import best_cuts
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.fitting import FeatureSystem, score_direction
from artiscope.continuum.frames import AudioFrames, class_names
from artiscope.continuum.split import Split
from artiscope.files import sha256
from artiscope.svm.model import Model


def describe(
    fitted: FeatureSystem,
    model: Model,
    model_path: Path,
    frames: AudioFrames,
    split: Split,
    *,
    synthetic: bool,
    threads: int,
) -> ModelDescription:
    cuts = []
    if fitted.system.gives_scores:
        scores = fitted.score(model, frames, split, split.calibration, threads)
        cuts = best_cuts(scores.output, scores.truth, len(fitted.scale.values)).tolist()
    return ModelDescription.model_validate(
        {
            "feature": fitted.feature,
            "system": fitted.system.name,
            "synthetic": synthetic,
            "model_sha256": sha256(model_path),
            "mfcc": frames.vectors.front_end.settings,
            "low": split.low.tolist(),
            "high": split.high.tolist(),
            "values": fitted.scale.values,
            "classes": class_names(fitted.scale),
            "direction": score_direction(model),
            "cuts": cuts,
        }
    )
