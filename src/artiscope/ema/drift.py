"""Slow change in where the sensors sit, over the order of recording."""

from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.ema.units import unit_table
from artiscope.phonetics.channels import Channel, names_of

_FEWEST_UTTERANCES = 10


def sensor_means(signals: Signals, window: int) -> pd.DataFrame:
    """Each channel's mean in each unit, and their running median, which follows a re-glued sensor's step."""
    means = pd.DataFrame(signals.values, copy=False).groupby(signals.frame_units).mean()
    trend = means.rolling(window, center=True, min_periods=1).median()
    utterances = unit_table(signals, signals.unit_bounds).utterance.to_numpy()
    return pd.DataFrame(
        {
            "utterance": np.repeat(utterances, len(signals.channels)),
            "order": np.repeat(np.arange(1, len(means) + 1), len(signals.channels)),
            "channel": names_of(signals.channels) * len(means),
            "mean": means.to_numpy().ravel(),
            "trend": trend.to_numpy().ravel(),
        }
    )


def without_drift(signals: Signals, means: pd.DataFrame) -> Signals:
    """The signals with each unit moved by the `trend` of `sensor_means`, about its average."""
    trend = means.trend.to_numpy().reshape(-1, len(signals.channels))
    offsets = (trend - np.nanmean(trend, axis=0))[signals.frame_units]
    return replace(signals, values=signals.values - offsets)


def drift_sentence(means: pd.DataFrame, channels: list[Channel], *, is_corrected: bool) -> str:
    """How large the drift is: the range of the running median, on the coordinate where that is largest."""
    coordinates = means[means.channel.isin([channel.name for channel in channels if channel.sensor])]
    if coordinates.empty:
        return "These tracks have no sensors; the figure of drift shows whether their channels change over the session."
    ranges = coordinates.groupby("channel").trend.agg(lambda trend: trend.max() - trend.min())
    if means.order.max() < _FEWEST_UTTERANCES:
        return f"Slow drift was not measured: that takes {_FEWEST_UTTERANCES} recordings."
    outcome = "This is corrected." if is_corrected else "As in the paper it is not corrected; see `drift_correction`."
    return f"Over the session the sensors drift by up to {ranges.max():.1f} mm ({ranges.idxmax()}). {outcome}"
