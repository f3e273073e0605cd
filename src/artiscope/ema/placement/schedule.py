"""The order in which a speaker's takes were recorded, and the conditions that alternate in it."""

import os
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.ema.timeline import stretches
from artiscope.support import limits

# A condition that comes and goes less often than this cannot be told from the sensors' steps.
_FEWEST_RETURNS = 4
_FEWEST_IN_A_SERIES = 10


class Schedule(NamedTuple):
    """Each array has a row for each take."""

    ranks: np.ndarray  # its place in the order of recording, from 0
    source: str  # of that order: "metadata", the "numbers" at the names' ends, or the "names"
    series: np.ndarray  # takes of different series are in no known order
    conditions: np.ndarray  # (takes, conditions): True where it has that value of one of the user's columns
    is_series_stated: bool = False  # whether one of the user's columns says what the series are


def schedule_of(takes: list[str], metadata: pd.DataFrame | None = None) -> Schedule:
    """`takes` are in the order of their names. `metadata` is indexed by take."""
    table = pd.DataFrame(index=takes) if metadata is None else metadata.reindex(takes).fillna("")
    stated = pd.to_numeric(table.get("order", pd.Series(index=takes)), errors="coerce")
    series = _series_by_name(takes)
    numbers = pd.to_numeric(pd.Series(takes).str.extract(r"(\d+)\D*$")[0])
    columns = [table[name] for name in table.columns.drop("order", errors="ignore")]
    if stated.notna().any():
        # A take without a number stops the run later, if it is used.
        order = stated.ffill().bfill().to_numpy()
        source = "metadata"
    elif series.any() and numbers.notna().all() and numbers.is_unique:
        order = numbers.to_numpy()
        source = "numbers"
        columns.append(pd.Series(series))
    else:
        order = np.arange(len(takes))
        source = "names"
    ranks = order.argsort(kind="stable").argsort()
    if source != "names":
        series = np.zeros(len(takes), int)
    is_stated = any(pd.factorize(column)[0].tolist() == series.tolist() for column in columns)
    return Schedule(ranks, source, series, _alternating(columns, ranks), is_stated)


def _series_by_name(takes: list[str]) -> np.ndarray:
    """Names that begin with a condition, as `fast_01` and `slow_01` do, say nothing of which was recorded first."""
    shared = len(os.path.commonprefix(takes))  # noqa: RUF071
    series, beginnings = pd.factorize(pd.Series(takes).str[shared:].str.casefold().str.extract(r"(\D*)")[0])
    is_telling = len(beginnings) <= limits.LEVELS and np.bincount(series).min() >= _FEWEST_IN_A_SERIES
    return series if is_telling else np.zeros(len(takes), int)


def _alternating(columns: list[pd.Series], ranks: np.ndarray) -> np.ndarray:
    conditions = []
    for column in columns:
        for value in column.unique() if column.nunique() <= limits.LEVELS else ():
            has_value = (column == value).to_numpy()
            if len(stretches(has_value[ranks.argsort()])) >= _FEWEST_RETURNS:
                conditions.append(has_value)
    return np.array(conditions, bool).reshape(len(conditions), len(ranks)).T
