"""The JSON file beside each model, with all else that prediction needs."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from artiscope.acoustics.front_end import width_with_context
from artiscope.acoustics.vectors import MFCC
from artiscope.continuum.systems import SCORING
from artiscope.errors import FileError
from artiscope.files import sha256
from artiscope.formats.text import read_bytes
from artiscope.svm.model import Model

_RETRAIN = "Copy the folder again, or delete it and run the workflow."


class ModelDescription(BaseModel, allow_inf_nan=False):
    format_version: Literal[1] = 1
    feature: str
    system: str
    synthetic: bool
    model_sha256: str
    mfcc: dict[str, Any]
    low: list[float]
    high: list[float]
    values: list[str]  # on the continuum, in order
    classes: list[str]  # the names of the model's labels
    direction: Literal[-1, 1]
    cuts: list[float]  # set on the calibration speakers; empty for the baseline

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        cuts = len(self.values) - 1 if self.system in SCORING else 0
        scaling_fits = len(self.low) == len(self.high) == width_with_context(MFCC)
        if not (scaling_fits and len(self.cuts) == cuts and self.cuts == sorted(self.cuts)):
            raise ValueError("the scaling or the cut points do not fit")
        return self


def load_described(model_path: Path) -> tuple[Model, ModelDescription]:
    path = model_path.with_suffix(".json")
    try:
        description = ModelDescription.model_validate_json(read_bytes(path))
    except ValidationError as error:
        if any(detail["loc"] == ("format_version",) for detail in error.errors()):
            raise FileError(path, "a newer artiscope wrote it", "Upgrade artiscope.") from None
        raise FileError(path, "it is damaged", _RETRAIN) from None
    if description.mfcc != MFCC.settings:
        raise FileError(path, "its model was trained on other MFCCs than artiscope makes", _RETRAIN)
    model = Model.load(model_path)
    if sha256(model_path) != description.model_sha256:
        raise FileError(model_path, f"it is not the model that {path.name} describes", _RETRAIN)
    return model, description
