"""Where the class means lie in the front end's space (section 4.1)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.settings import Scale
from artiscope.continuum.split import in_chunks


def geometry_table(frames: AudioFrames, rows: np.ndarray, scales: Mapping[str, Scale]) -> pd.DataFrame:
    """Each mean's place `along` the line from the first value's to the last's, and its distance `off` that line.

    Means are of the unscaled values, without context.
    """
    tables = []
    for feature, scale in scales.items():
        classes = frames.labels.classes(feature, scale, rows)
        means = np.array([_mean(frames.vectors.values, rows[classes == label]) for label in range(len(scale.values))])
        offsets = means - means[0]
        line = offsets[-1] / np.linalg.norm(offsets[-1])
        along = offsets @ line
        table = {
            "feature": feature,
            "value": scale.values,
            "along": along,
            "off": np.linalg.norm(offsets - along[:, None] * line, axis=1).round(9),
            "to_first": np.linalg.norm(offsets, axis=1),
            "to_last": np.linalg.norm(means - means[-1], axis=1),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables)


def _mean(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.sum([values[part].sum(axis=0, dtype=float) for part in in_chunks(rows)], axis=0) / (len(rows) or np.nan)
