"""CSV and TSV tracks: `time` in seconds, then `<sensor>_x`, `<sensor>_y` and optionally `<sensor>_z` in mm."""

import re
from pathlib import Path

from artiscope.formats.delimited import read_numbers, split_table
from artiscope.formats.ndi import is_ndi_header, parse_ndi
from artiscope.formats.records import OUR_AXES, Track, coordinate_of, group_channels
from artiscope.formats.text import read_text

_TIME = re.compile(r"time[\s_]*([(\[]?(s|sec|seconds)[)\]]?)?", re.IGNORECASE)


def read_csv_track(path: Path) -> Track:
    """Read a delimited track. NDI Wave exports share the suffix and are told by their header."""
    header, rows = split_table(
        path, read_text(path), _is_header, "`time` (in seconds) and columns named <sensor>_x and <sensor>_y"
    )
    if is_ndi_header(header):
        return parse_ndi(path, header, rows)
    time = next(column for column, name in enumerate(header) if _TIME.fullmatch(name))
    channels = [column for column, name in enumerate(header) if coordinate_of(name)]
    values = read_numbers(path, rows, [time, *channels], len(header))
    sensors, positions = group_channels(path, [header[column] for column in channels], values[:, 1:])
    unused = tuple(name for column, name in enumerate(header) if name and column not in (time, *channels))
    return Track(values[:, 0], sensors, positions, OUR_AXES[: positions.shape[2]], 1.0, unused)


def _is_header(cells: list[str]) -> bool:
    return is_ndi_header(cells) or (any(map(_TIME.fullmatch, cells)) and any(map(coordinate_of, cells)))
