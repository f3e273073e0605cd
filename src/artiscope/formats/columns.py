"""Tracks that are a table with named columns: sensors' coordinates, other measures, or both."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from artiscope.english import suggestion
from artiscope.errors import FileError
from artiscope.formats.records import OUR_AXES, Track, coordinate_of, group_channels
from artiscope.phonetics.channels import Channel


def with_separated_axes(names: Sequence[str]) -> list[str]:
    """`TTx` and `TTy`, as results spell them, are `TT_x` and `TT_y`. A name such as `index` has no such twin."""
    folded = {name.casefold() for name in names}
    separated = []
    for name in names:
        channel = Channel.named(name)
        has_twins = {f"{channel.sensor}x".casefold(), f"{channel.sensor}y".casefold()} <= folded
        separated.append(f"{channel.sensor}_{channel.axis}" if has_twins and not coordinate_of(name) else name)
    return separated


def is_wanted(name: str, wanted: Sequence[str]) -> bool:
    """Whether the name is among those, in any letter case."""
    return name.casefold() in map(str.casefold, wanted)


def coordinates_among(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """The columns that are sensors' coordinates. A height without its x is a measure, if it is wanted or all are so."""
    axes: dict[str, set[int]] = defaultdict(set)
    sensor_of = {}
    for name in names:
        if coordinate := coordinate_of(name):
            sensor_of[name] = coordinate[0].casefold()
            axes[sensor_of[name]].add(coordinate[1])
    whole = {sensor for sensor, own in axes.items() if {0, 1} <= own}
    return [name for name, sensor in sensor_of.items() if sensor in whole or (whole and not is_wanted(name, wanted))]


def require_columns(path: Path, names: Sequence[str], wanted: Sequence[str]) -> None:
    """Raise `FileError` unless each wanted name is a column that is no sensor's coordinate."""
    coordinates = coordinates_among(names, wanted)
    others = [name for name in names if name and name not in coordinates]
    for name in wanted:
        if not is_wanted(name, others):
            raise FileError(path, f"it has no column '{name}', which `derived` asks for", suggestion(name, others))


def table_track(
    path: Path, times: np.ndarray, names: Sequence[str], values: np.ndarray, wanted: Sequence[str], unread: list[str]
) -> Track:
    """Columns that are no coordinate are kept if they are `wanted`, or if the table has nothing else."""
    coordinates = coordinates_among(names, wanted)
    has_sensors = bool(coordinates)
    columns: dict[str, np.ndarray] = {}
    unused = list(unread)
    for name, column in zip(names, values.T, strict=True):
        if name in coordinates:
            continue
        if is_wanted(name, list(columns)):
            raise FileError(path, f"there are two channels called {name}", "Rename or remove one.")
        if is_wanted(name, wanted) or (not wanted and not has_sensors and _is_measured(column)):
            columns[name] = column
        else:
            unused.append(name)
    if columns and not has_sensors:
        sensors: list[str] = []
        positions = np.zeros((len(times), 0, 2))
    else:
        sensors, positions = group_channels(path, [name if name in coordinates else "" for name in names], values)
    return Track(times, sensors, positions, OUR_AXES[: positions.shape[2]], 1.0, tuple(unused), columns)


def _is_measured(column: np.ndarray) -> bool:
    """False for a frame number or a second clock, which rise throughout, and for a constant."""
    steps = np.diff(column[np.isfinite(column)])
    return bool((steps < 0).any())
