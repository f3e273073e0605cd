"""A study from the DataFrames that a user of the library gives."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.by_token import beside, by_articulator
from artiscope.gestures.names import GESTURE_MEASURES, MEASURED, OF_GESTURE, REASONS
from artiscope.studies.comparisons.study import OWN_UNITS, Study, Tracks
from artiscope.studies.tokens.drift import drift_of

_ONLY_SPEAKER = "speaker"
_ON_A_POINT = 1e-9


def require_columns(table: pd.DataFrame, columns: Sequence[str]) -> None:
    """Stop at the first that the table lacks."""
    for column in columns:
        if column not in table:
            hint = suggestion(column, [str(each) for each in table])
            raise ArtiscopeError(f"The table has no column '{column}'. {hint}")


def study_of(tokens: pd.DataFrame, channels: Sequence[str], trajectories: pd.DataFrame | None = None) -> Study:
    """Without `unit`, `order` and `start`, each utterance is a unit and the rows are in the order of recording."""
    channels = list(dict.fromkeys(channels))
    require_columns(tokens, ["utterance", "phone", *channels])
    if trajectories is not None:
        require_columns(tokens, ["token", "start", "end"])
    tokens = tokens.reset_index(drop=True)
    is_order_stated = "order" in tokens
    defaults = {"speaker": _ONLY_SPEAKER, "unit": 0, "start": tokens.index}
    tokens = tokens.assign(**{column: value for column, value in defaults.items() if column not in tokens})
    for column in ("speaker", "utterance", "phone"):
        if tokens[column].isna().any():
            raise ArtiscopeError(f"Some rows have no {column}. If a label is NA, read the table with na_values=[''].")
    tokens = tokens.astype({"speaker": str, "phone": str})
    if not is_order_stated:
        tokens["order"] = tokens.groupby(["speaker", "utterance"], sort=False).ngroup()
    for column in ("order", "unit", *channels):
        tokens[column] = _numbers(tokens[column], may_lack=column in channels)
    return Study(
        tokens=tokens,
        positions=tokens[channels].astype(float),
        drift=drift_of(tokens, channels),
        gestures=_gestures(tokens),
        tracks=None if trajectories is None else _tracks(trajectories, tokens, channels),
        units=dict.fromkeys(channels, OWN_UNITS),
        unordered=() if is_order_stated else set(tokens.speaker),
    )


def _numbers(column: pd.Series, *, may_lack: bool) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    is_faulty = ~np.isfinite(numbers.to_numpy(float, na_value=np.nan))
    if may_lack:
        is_faulty &= column.notna().to_numpy()
    if is_faulty.any():
        raise ArtiscopeError(
            f"The column {column.name} must have finite numbers, and has '{column[is_faulty].iloc[0]}'."
        )
    return numbers


def _gestures(tokens: pd.DataFrame) -> pd.DataFrame:
    """The gestures' measures under their articulators, if the table names those."""
    users = [name.removesuffix(OF_GESTURE) for name in map(str, tokens) if name.endswith(OF_GESTURE)]
    if MEASURED in tokens and not set(REASONS) <= set(tokens):
        users.append(MEASURED)
    ours = tokens.drop(columns=users, errors="ignore").rename(columns=lambda name: str(name).removesuffix(OF_GESTURE))
    if "articulator" not in ours or set(GESTURE_MEASURES).isdisjoint(ours):
        return pd.DataFrame()
    return by_articulator(ours).reindex(tokens.index).rename(columns=beside(users), level=0)


def _tracks(trajectories: pd.DataFrame, tokens: pd.DataFrame, channels: list[str]) -> Tracks:
    """Positions between two points lie on the straight line between them. Outside a token they are unknown."""
    keys = ["speaker", "token"] if "speaker" in trajectories or tokens.speaker.nunique() > 1 else ["token"]
    require_columns(trajectories, [*keys, "point", *channels])
    table = trajectories.astype(dict.fromkeys(keys, str))
    if table.duplicated([*keys, "point"]).any():
        raise ArtiscopeError("`trajectories` has two rows for one point of a token. Keep one.")
    points = np.unique(table.point)
    wide = table.pivot(index=keys, columns="point", values=channels)
    wide = tokens[keys].astype(str).join(wide.set_axis(range(wide.shape[1]), axis=1), on=keys).drop(columns=keys)
    if wide.isna().all(axis=None) or len(points) < 2:
        raise ArtiscopeError(f"`trajectories` needs two points or more for the tokens, named by {' and '.join(keys)}.")
    values = wide.to_numpy(float).reshape(len(tokens), len(channels), len(points))

    def read(own: pd.DataFrame, times: pd.Series) -> pd.DataFrame:
        shares = ((times - own.start) / (own.end - own.start)).to_numpy(float).round(9)
        places = np.interp(shares, points, np.arange(len(points)), left=np.nan, right=np.nan)
        below = np.floor(np.nan_to_num(places) + _ON_A_POINT).astype(int)
        above = np.ceil(np.nan_to_num(places) - _ON_A_POINT).astype(int)
        before, after = (values[own.index, :, each] for each in (below, above))
        return pd.DataFrame(before + (places - below)[:, None] * (after - before), own.index, channels)

    return read
