"""The JSON file beside each model, with all else that prediction needs."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from artiscope.acoustics.front_end import Hearing
from artiscope.acoustics.mfcc import MFCC_SETTINGS
from artiscope.acoustics.sound import FULL_BANDWIDTH
from artiscope.continuum.model_files import load_model
from artiscope.continuum.systems import SCORING
from artiscope.errors import FileError
from artiscope.formats.text import read_bytes
from artiscope.svm.model import Model
from artiscope.svm.model_file import Parsed

FORMAT_VERSION = 2
_RETRAIN = "Copy the folder again, or delete it and run the workflow."


class ModelDescription(BaseModel, allow_inf_nan=False):
    format_version: Literal[2] = 2
    feature: str
    system: str
    synthetic: bool
    model_sha256: str
    front_end: dict[str, Any]
    bandwidth_hz: int | None  # None if it is unknown
    is_levelled: bool  # whether each recording is first brought to one level
    low: list[float]  # each value is scaled so that this becomes -1
    high: list[float]  # and this 1
    values: list[str]  # on the continuum, in order
    classes: list[str]  # the names of the model's labels
    direction: Literal[-1, 1]
    targets: dict[str, float]  # the score that the model was trained to give each value
    is_of_vowels: bool  # whether most of the continuum's frames were vowels
    cuts: dict[str, list[float]]  # by protocol, set on the calibration speakers; empty for the baseline

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        width = self.front_end["width"] * (2 * self.front_end["context_frames"] + 1)
        count = len(self.values) - 1 if self.system in SCORING else 0
        cuts_fit = len(self.class_cuts) == count and self.class_cuts == sorted(self.class_cuts)
        has_files = self.front_end["name"] == "mfcc" or {"model", "revision", "layer", "weights_sha256"} <= {
            *self.front_end
        }
        if not (len(self.low) == len(self.high) == width and cuts_fit and has_files):
            raise ValueError("the front end, the scaling or the cut points do not fit")
        return self

    @property
    def class_cuts(self) -> list[float]:
        """Those for new audio. Unlike the most accurate cuts, the balanced ones do not squeeze out a rare value."""
        return self.cuts.get("balanced", self.cuts.get("held_out", []))

    @property
    def hearing(self) -> Hearing:
        """How audio must be turned into vectors for this model."""
        return Hearing(self.front_end, self.bandwidth_hz or FULL_BANDWIDTH, self.is_levelled)

    @property
    def scale(self) -> str:
        """What its scores mean, in a sentence."""
        targets = ", ".join(f"{value} {score:g}" for value, score in self.targets.items())
        cuts = ", ".join(f"{cut:.2f}" for cut in self.class_cuts)
        trained = f", and is trained towards {targets}" if targets else ""
        return f"It rises from {self.values[0]} to {self.values[-1]}{trained}. Classes change at {cuts}."


def load_description(path: Path) -> ModelDescription:
    """In any format version. A feature is known by its folder, which the user may rename."""
    try:
        stored = json.loads(read_bytes(path))
        if stored["format_version"] > FORMAT_VERSION:
            raise FileError(path, "a newer artiscope wrote it", "Upgrade artiscope.")
        description = ModelDescription.model_validate(
            _from_format_1(stored) if stored["format_version"] == 1 else stored
        )
    except (ValueError, KeyError, TypeError):
        raise FileError(path, "it is damaged", _RETRAIN) from None
    if description.front_end["name"] == "mfcc" and description.front_end != MFCC_SETTINGS:
        raise FileError(path, "its model was trained on other MFCCs than artiscope makes", _RETRAIN)
    return description.model_copy(update={"feature": path.parent.name})


def load_described(model_path: Path, parsed: Parsed | None = None) -> tuple[Model, ModelDescription]:
    """A model with its description, after checking that they belong together."""
    path = model_path.with_suffix(".json")
    description = load_description(path)
    model, checksum = load_model(model_path, parsed)
    if checksum != description.model_sha256:
        raise FileError(model_path, f"it is not the model that {path.name} describes", _RETRAIN)
    return model, description


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Those models heard the audio at its own level, and kept only the most accurate cuts."""
    return stored | {
        "format_version": 2,
        "front_end": {"name": "mfcc", **stored["mfcc"], "width": 3 * stored["mfcc"]["cepstra"]},
        "bandwidth_hz": None,
        "is_levelled": False,
        "targets": {},
        "is_of_vowels": True,
        "cuts": {"held_out": stored["cuts"]},
    }
