"""Where the class means lie in MFCC space (section 4.1)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames


def geometry_table(frames: AudioFrames, rows: np.ndarray, scales: Mapping[str, Scale]) -> pd.DataFrame:
    """Each mean's place `along` the line from the first value's to the last's, and its distance `off` that line.

    Means are of the 39 unscaled values, without context.
    """
    tables = []
    for feature, scale in scales.items():
        classes = frames.labels.classes(feature, scale, rows)
        by_class = pd.DataFrame(frames.vectors.values[rows], dtype=float).groupby(classes)
        means = by_class.mean().reindex(range(len(scale.values))).to_numpy()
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
