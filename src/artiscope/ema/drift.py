"""Slow change in where the sensors sit, over the order of recording."""

from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.channels import names_of
from artiscope.ema.frames import Frames


def sensor_means(frames: Frames, window: int) -> pd.DataFrame:
    """Each channel's mean in each utterance, and their running median, which follows a re-glued sensor's step."""
    means = pd.DataFrame(frames.by_channel, copy=False).groupby(frames.owners).mean()
    trend = means.rolling(window, center=True, min_periods=1).median()
    return pd.DataFrame(
        {
            "utterance": np.repeat(frames.utterances, len(frames.channels)),
            "order": np.repeat(np.arange(1, len(means) + 1), len(frames.channels)),
            "channel": names_of(frames.channels) * len(means),
            "mean": means.to_numpy().ravel(),
            "trend": trend.to_numpy().ravel(),
        }
    )


def without_drift(frames: Frames, means: pd.DataFrame) -> Frames:
    trend = means.trend.to_numpy().reshape(len(frames.utterances), *frames.positions.shape[1:])
    offsets = (trend - np.nanmean(trend, axis=0))[frames.owners]
    return replace(frames, positions=frames.positions - offsets)
