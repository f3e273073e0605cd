"""A corpus's vectors, joined to its tokens and the feature table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from artiscope.acoustics.vectors import Vectors
from artiscope.continuum.settings import Scale
from artiscope.continuum.systems import OFF_CONTINUUM
from artiscope.formats.delimited import column_key
from artiscope.support.arrays import ArrayFile
from artiscope.support.files import StrPath


@dataclass(frozen=True)
class FrameLabels(ArrayFile):
    token_of: np.ndarray  # (frames,), a row of the table of tokens; UNLABELLED for a frame that is not used
    phone_of: np.ndarray  # (frames,), likewise an index in `phones`
    speaker_of: np.ndarray  # (frames,)
    speakers: list[str]
    speaker_parts: list[str]  # "train" or "test" if the corpus's folders say so, else ""
    phones: list[str]
    columns: list[str]
    values: np.ndarray  # (phones, columns), from the feature table

    def classes(self, feature: str, scale: Scale, rows: np.ndarray) -> np.ndarray:
        """Each row's index in `class_names(scale)`."""
        names = class_names(scale)
        column = self.columns.index(column_key(feature))
        by_phone = np.array([names.index(value) for value in self.values[:, column]])
        return by_phone[self.phone_of[rows]]


@dataclass(frozen=True)
class AudioFrames:
    vectors: Vectors
    labels: FrameLabels

    @classmethod
    def load(cls, vectors: StrPath, labels: StrPath) -> Self:
        """From the folder of vectors and the file of labels."""
        return cls(Vectors.load(vectors), FrameLabels.load(labels))


def class_names(scale: Scale) -> list[str]:
    """The values on the continuum in order, and then those off it."""
    return [*scale.values, *OFF_CONTINUUM]
