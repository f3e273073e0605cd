"""DeepLabCut's CSV file for one video: x, y and a likelihood for each point, in pixels and frame by frame."""

import re
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.delimited import read_numbers, split_table
from artiscope.formats.records import Track
from artiscope.phonetics.tongue_points import directions_of

LEAST_LIKELIHOOD = 0.6  # below which DeepLabCut itself does not draw a point
_FIELDS = ("x", "y", "likelihood")
_BODY_PARTS = re.compile(r'^"?bodyparts"?[\t;,]', re.IGNORECASE | re.MULTILINE)
_NETWORK = re.compile(r"(?<=.)(DLC|DeepCut)_.*shuffle\d+.*")


def is_deeplabcut(beginning: str) -> bool:
    """From the first few lines of a file."""
    return bool(_BODY_PARTS.search(beginning))


def video_stem(stem: str) -> str:
    """DeepLabCut adds its network's name to the video's."""
    return _NETWORK.sub("", stem)


def read_deeplabcut(path: Path, text: str, rate: float | None) -> Track:
    """A point of low likelihood is missing."""
    if not rate:
        raise FileError(path, "DeepLabCut's files count frames, not seconds", "Set `track_rate` to the video's rate.")
    header, rows = split_table(
        path, text, lambda cells: len(cells) > 1 and cells[0].casefold() == "bodyparts", "bodyparts"
    )
    _, fields = next(rows, (0, []))
    named = [(part, field.strip().casefold()) for part, field in zip(header, fields, strict=False)]
    points = list(dict.fromkeys(part for part, field in named if field in _FIELDS))
    wanted = [(point, field) for point in points for field in _FIELDS]
    if not points or any(named.count(each) != 1 for each in wanted):
        problem = "each point needs one column each of x, y and likelihood"
        raise FileError(path, problem, "Use the file that DeepLabCut wrote for a video of one speaker.")
    values = read_numbers(path, rows, [0, *map(named.index, wanted)], len(header))
    found = values[:, 1:].reshape(len(values), len(points), len(_FIELDS))
    positions = np.where(found[:, :, 2:] >= LEAST_LIKELIHOOD, found[:, :, :2], np.nan)
    return Track(values[:, 0] / rate, points, positions, directions_of(points, positions))
