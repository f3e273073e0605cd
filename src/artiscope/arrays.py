"""Dataclasses of arrays and strings, stored as `.npz` without pickles."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from artiscope.files import StrPath, atomic


@dataclass(frozen=True)
class Stored:
    """Fields are arrays, numbers, or lists of strings."""

    def save(self, path: StrPath) -> None:
        with atomic(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, allow_pickle=False, **{f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with np.load(path) as stored:
            return cls(
                **{f.name: stored[f.name] if f.type is np.ndarray else stored[f.name].tolist() for f in fields(cls)}
            )
