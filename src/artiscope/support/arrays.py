"""Dataclasses of arrays and strings, stored as `.npz` without pickles."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from artiscope.phonetics.channels import Channel
from artiscope.support.files import StrPath, atomic


@dataclass(frozen=True)
class ArrayFile:
    """Fields are arrays, numbers, or lists of strings or channels."""

    def save(self, path: StrPath) -> None:
        """Write every field."""
        write_arrays(path, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote."""
        with np.load(path) as stored:
            return cls(**read_arrays(stored, cls))


def write_arrays(path: StrPath, arrays: Mapping[str, Any]) -> None:
    """Each under its name."""
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)


def read_arrays(stored: Mapping[str, np.ndarray], kind: type) -> dict[str, Any]:
    """The fields of that dataclass, from an open `.npz` file."""
    return {field.name: _restored(stored[field.name], field.type) for field in fields(kind)}


def _restored(array: np.ndarray, kind: Any) -> Any:
    if kind is np.ndarray:
        return array
    if kind == list[Channel]:
        return [Channel(*row) for row in array.tolist()]
    return array.tolist()
