"""A continuum's model on disk: LIBSVM's text, and beside it a binary copy that loads much faster.

The text is the model. A copy that is missing, damaged or made from other text is passed over.
"""

import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np

from artiscope.continuum.systems import BASELINE
from artiscope.errors import FileError
from artiscope.support.arrays import read_arrays, write_arrays
from artiscope.support.files import checksum_if_readable, sha256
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
    checksum = checksum_if_readable(text)
    # A damaged archive can raise almost any error.
    with suppress(Exception):
        stored = _read_whole(text.with_suffix(".npz"))
        if stored["sha256"] == checksum:
            return Loaded(Model(**read_arrays(stored, Solution)), checksum)
    return Loaded(_in_single_precision(Model.load(text, parsed)), checksum)


def _read_whole(copy: Path) -> dict[str, np.ndarray]:
    """An array's checksum is tested only at its end, which `np.load` does not reach if the array's shape is damaged."""
    with ZipFile(copy) as archive:
        return {name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name))) for name in archive.namelist()}


def _in_single_precision(model: Model) -> Model:
    """As the front ends make their vectors. The text has enough digits to give each value back exactly."""
    return replace(model, support_vectors=model.support_vectors.astype(np.float32, copy=False))


def models_in(folder: Path, systems: Iterable[str]) -> list[Path]:
    """Those systems' models, for each feature that has a folder there."""
    features = sorted(path.parent for path in folder.glob(f"*/{BASELINE.name}.model"))
    if not features:
        raise FileError(folder, "it holds no trained continuum", "Name a folder such as results/continuum/<corpus>.")
    return [feature / f"{system}.model" for feature in features for system in systems]
