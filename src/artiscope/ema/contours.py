"""The tongue's outline in ultrasound: its mean and its spread over tokens."""

import numpy as np
import pandas as pd

from artiscope.ema.frames import Frames
from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import coordinates
from artiscope.phonetics.tongue_points import TONGUE_POINTS

CONTOUR_COLUMNS = ["point", "tokens", "x", "y", "sd"]


def contour_signals(frames: Frames, unit_bounds: np.ndarray) -> Signals:
    """All the points as channels, with gaps wherever the checks have cut the sensors. None but for ultrasound."""
    channels = coordinates(TONGUE_POINTS if frames.points else [], 2)
    values = frames.contours.reshape(len(frames.positions), len(channels)).copy()
    values[np.isnan(frames.by_channel).all(axis=1)] = np.nan
    return Signals(frames.utterances, frames.bounds, frames.first_frames, channels, [], [], values, unit_bounds)


def mean_contours(signals: Signals, tokens: pd.DataFrame, keys: list[str], point: float) -> pd.DataFrame:
    """For each value of the keys, each point's mean place, and its standard deviation across the outline, in mm."""
    rows = []
    for names, own in tokens.groupby(keys, sort=False) if signals.channels else ():
        shapes = signals.at(own, point).reshape(len(own), -1, 2)
        shapes = shapes[np.isfinite(shapes).all(axis=(1, 2))]
        if len(shapes):
            mean = shapes.mean(axis=0)
            spread = pd.DataFrame(((shapes - mean) * normals(mean)).sum(axis=2)).std().fillna(0)
            rows += [(*names, name, len(shapes), *mean[at], spread[at]) for at, name in enumerate(TONGUE_POINTS)]
    return pd.DataFrame(rows, columns=[*keys, *CONTOUR_COLUMNS])


def normals(line: np.ndarray) -> np.ndarray:
    """A unit vector across the line, at each of its points."""
    along = np.gradient(line, axis=0)
    return along[:, ::-1] * [-1, 1] / np.linalg.norm(along, axis=1, keepdims=True).clip(1e-9)
