"""A table of tokens has its channels as recorded. Beside each is the drift that correction would subtract."""

from collections.abc import Collection, Sequence

import pandas as pd

_DRIFT = "_drift"
# A column of the user's keeps its name, and ours then has this added.
_OF_SENSOR = "_of_sensor"


def new_drift_column(channel: str, taken: Collection[str]) -> str:
    """The name for a channel's drift, in a table that has these columns so far."""
    name = channel + _DRIFT
    return name + _OF_SENSOR if name in taken else name


def drift_columns(tokens: pd.DataFrame, channels: Collection[str]) -> dict[str, str]:
    """The column of drift of each channel that has one."""
    endings = (_DRIFT, _DRIFT + _OF_SENSOR)
    return {channel: channel + ending for channel in channels for ending in endings if channel + ending in tokens}


def drift_of(tokens: pd.DataFrame, channels: Sequence[str]) -> pd.DataFrame:
    """Under the channels' own names; zero where the table gives none."""
    columns = drift_columns(tokens, channels)
    drift = tokens[list(columns.values())].astype(float).set_axis(list(columns), axis=1)
    return drift.reindex(columns=channels).fillna(0.0)
