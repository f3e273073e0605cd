"""What the readers return, validated once for all formats."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from artiscope.errors import FileError
from artiscope.phonetics.channels import AXES
from artiscope.support import limits

UNKNOWN_SPEECH = "spn"  # the label of speech or noise that is not to be analysed
OUR_AXES = ("backward", "up", "left")
_COORDINATE = re.compile(r"(.+?)[_ .]p?([xyz])(?:\s*[(\[]mm[)\]])?", re.IGNORECASE)
# Label times are rounded in files, so neighbours may overlap by this much.
_OVERLAP_SECONDS = 0.0011
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "um": 0.001}


@dataclass(frozen=True)
class Track:
    """Sensor positions in the file's own axes and units; a missing sample is NaN."""

    times: np.ndarray  # (samples,), seconds
    sensors: list[str]
    positions: np.ndarray  # (samples, sensors, 2 or 3)
    axes: tuple[str, ...] | None = None  # where the format fixes them
    mm_per_unit: float | None = None
    unused_columns: tuple[str, ...] = ()  # those that were not read
    columns: dict[str, np.ndarray] = field(default_factory=dict)  # measures that are no sensor's coordinate
    lost_samples: int = 0  # those that were made missing, since a tracker had lost the tongue


class Segment(NamedTuple):
    start: float
    end: float
    label: str


class Labels(NamedTuple):
    phones: list[Segment]
    words: list[Segment] | None = None


def coordinate_of(channel: str) -> tuple[str, int] | None:
    """The sensor and axis that a name such as `tt_x` stands for."""
    match = _COORDINATE.fullmatch(channel.strip())
    return (match[1], AXES.index(match[2].lower())) if match else None


def group_channels(path: Path, names: list[str], values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Gather the columns named `<sensor>_x`, `_y` and `_z` by sensor; other columns are not positions."""
    spelling: dict[str, str] = {}
    columns: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        if coordinate := coordinate_of(name):
            sensor = spelling.setdefault(coordinate[0].casefold(), coordinate[0])
            if columns.setdefault(sensor, {}).setdefault(coordinate[1], column) != column:
                raise FileError(path, f"there are two channels called {name}", "Rename or remove one.")
    if not columns:
        raise FileError(path, "no channel is named <sensor>_x or <sensor>_y", "Name the channels that way.")
    positions = np.full((len(values), len(columns), 2 + any(2 in axes for axes in columns.values())), np.nan)
    for index, (sensor, axes) in enumerate(columns.items()):
        if not {0, 1} <= axes.keys():
            raise FileError(path, f"sensor {sensor} lacks its x or y channel", "Add it, or remove the sensor.")
        positions[:, index, list(axes)] = values[:, list(axes.values())]
    return list(columns), positions


def validate_track(path: Path, track: Track) -> None:
    """Raise `FileError` if a track is too short, past a limit, or otherwise unfit to be read."""
    if len(track.times) < 2:
        raise FileError(path, "it holds fewer than two samples")
    if len(track.columns) > limits.SENSORS:
        raise FileError(path, f"{len(track.columns)} columns, over the limit of {limits.SENSORS}", "Export fewer.")
    if len(track.sensors) > limits.SENSORS:
        raise FileError(path, f"{len(track.sensors)} sensors, over the limit of {limits.SENSORS}", "Export fewer.")
    rising = np.isfinite(track.times) & (np.diff(track.times, prepend=-np.inf) > 0)
    if not rising.all():
        raise FileError(
            path,
            f"time is missing or does not rise at sample {int(np.argmin(rising)) + 1}",
            "Give each recording a file, or its name in a column `utterance`, and use enough decimals.",
        )


def validate_segments(path: Path, segments: list[Segment]) -> list[Segment]:
    """The segments in time order."""
    if not segments:
        raise FileError(path, "it holds no segments")
    for start, end, label in segments:
        if not (math.isfinite(start) and math.isfinite(end) and start <= end):
            raise FileError(path, f"segment '{label}' runs from {start:g} to {end:g} s", "Correct its times.")
    ordered = sorted(segments, key=lambda segment: segment[:2])
    for before, after in pairwise(ordered):
        if after.start < before.end - _OVERLAP_SECONDS:
            raise FileError(
                path, f"'{before.label}' and '{after.label}' overlap at {after.start:g} s", "Correct their times."
            )
    return ordered
