"""Slow change in where the sensors sit, over the order of recording."""

from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.channels import names_of
from artiscope.ema.frames import Frames

_FEWEST_UTTERANCES = 10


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


def drift_sentence(means: pd.DataFrame, *, is_corrected: bool) -> str:
    """How large the drift is: the range of the running median, on the channel where that is largest."""
    ranges = means.groupby("channel").trend.agg(lambda trend: trend.max() - trend.min())
    if means.order.max() < _FEWEST_UTTERANCES:
        return f"Slow drift was not measured: that takes {_FEWEST_UTTERANCES} recordings."
    outcome = "This is corrected." if is_corrected else "As in the paper it is not corrected; see `drift_correction`."
    return f"Over the session the sensors drift by up to {ranges.max():.1f} mm ({ranges.idxmax()}). {outcome}"
