"""A continuum's model on disk: LIBSVM's text, and beside it a binary copy that loads much faster.

The text is the model. A copy that is missing, damaged or made from other text is passed over.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from artiscope.continuum.systems import BASELINE
from artiscope.errors import FileError
from artiscope.support.arrays import read_arrays, write_arrays
from artiscope.support.files import sha256
from artiscope.svm.model import Model
from artiscope.svm.model_file import Parsed
from artiscope.svm.problem import Solution


class Loaded(NamedTuple):
    model: Model
    sha256: str  # of its text


def save_model(model: Model, text: Path, copy: Path) -> None:
    """`load_model` looks for the copy beside the text, with the suffix `.npz`."""
    model.save(text)
    single = _in_single_precision(model)
    numbers = {field.name: getattr(single, field.name) for field in fields(Solution)}
    write_arrays(copy, numbers | {"sha256": sha256(text)})


def load_model(text: Path, parsed: Parsed | None = None) -> Loaded:
    """The same numbers, whether or not the copy serves."""
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile), np.load(text.with_suffix(".npz")) as stored:
        if stored["sha256"] == (checksum := sha256(text)):
            return Loaded(Model(**read_arrays(stored, Solution)), checksum)
    return Loaded(_in_single_precision(Model.load(text, parsed)), sha256(text))


def _in_single_precision(model: Model) -> Model:
    """As the front ends make their vectors. The text has enough digits to give each value back exactly."""
    return replace(model, support_vectors=model.support_vectors.astype(np.float32, copy=False))


def models_in(folder: Path, systems: Iterable[str]) -> list[Path]:
    """Those systems' models, for each feature that has a folder there."""
    features = sorted(path.parent for path in folder.glob(f"*/{BASELINE.name}.model"))
    if not features:
        raise FileError(folder, "it holds no trained continuum", "Name a folder such as results/continuum/<corpus>.")
    return [feature / f"{system}.model" for feature in features for system in systems]
