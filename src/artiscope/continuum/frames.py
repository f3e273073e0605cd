"""A corpus as MFCC frames, each with its phone."""

from dataclasses import dataclass

import numpy as np

from artiscope.arrays import ArrayFile
from artiscope.config import Scale
from artiscope.continuum.feature_table import OFF_CONTINUUM
from artiscope.continuum.mfcc import stack_context
from artiscope.formats.delimited import column_key


@dataclass(frozen=True)
class AudioFrames(ArrayFile):
    utterances: list[str]
    bounds: np.ndarray  # utterance u has the frames bounds[u]:bounds[u + 1]
    base: np.ndarray  # (frames, 39)
    phone_of: np.ndarray  # (frames,); -1 for a frame that is not used
    speaker_of: np.ndarray  # (frames,)
    speakers: list[str]
    speaker_parts: list[str]  # "train" or "test" if the corpus's folders say so, else ""
    phones: list[str]
    columns: list[str]
    values: np.ndarray  # (phones, columns), from the feature table

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return stack_context(self.base, self.bounds, rows)

    def classes(self, feature: str, scale: Scale, rows: np.ndarray) -> np.ndarray:
        """Each row's index in `class_names(scale)`."""
        names = class_names(scale)
        by_phone = [names.index(value) for value in self.values[:, self.columns.index(column_key(feature))]]
        return np.array(by_phone)[self.phone_of[rows]]


def class_names(scale: Scale) -> list[str]:
    return [*scale.values, *OFF_CONTINUUM]
