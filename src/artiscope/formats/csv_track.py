"""CSV and TSV tracks: `time` in seconds or ms, then `<sensor>_x`, `<sensor>_y` and optionally `<sensor>_z` in mm.

Other columns, such as constriction degrees, can be channels too.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.columns import coordinates_among, is_wanted, require_columns, table_track, with_separated_axes
from artiscope.formats.delimited import Row, is_number, read_numbers, split_table
from artiscope.formats.ndi import is_ndi_header, parse_ndi
from artiscope.formats.records import Track, coordinate_of
from artiscope.formats.text import read_text

_TIME = re.compile(r"time[\s_]*([(\[]?(s|sec|seconds|(?P<ms>ms|msec|milliseconds))[)\]]?)?", re.IGNORECASE)
_HEADER = "`time` and columns named <sensor>_x and <sensor>_y"
_CARSTENS = re.compile(r"Ch\d+_\w+", re.IGNORECASE)
_ROWS_SAMPLED = 50


def read_csv_track(path: Path, wanted: Sequence[str] = (), rate: float | None = None) -> Track:
    """Read a delimited track. `rate` serves one without times. NDI Wave exports are told by their header."""
    header, rows = _split(path)
    if is_ndi_header(header):
        return parse_ndi(path, header, rows)
    if not any(map(coordinate_of, header)):
        header = with_separated_axes(header)
    require_columns(path, header, wanted)
    clocks = {column: match for column, name in enumerate(header) if (match := _TIME.fullmatch(name))}
    clock = list(clocks)[:1]
    if not clock and not rate:
        raise FileError(path, "it has no column `time`", "Add one, or set `track_rate` to its frames per second.")
    named = [column for column, name in enumerate(header) if name and column not in clock]
    coordinates = coordinates_among(header, wanted)
    read = [column for column in named if header[column] in coordinates or is_wanted(header[column], wanted)]
    if not read:
        first_rows = list(islice(rows, _ROWS_SAMPLED))
        rows = chain(first_rows, rows)
        read = [column for column in named if _is_numeric(column, first_rows)]
    values = read_numbers(path, rows, [*clock, *read], len(header))
    per_second = 1000 if clock and clocks[clock[0]]["ms"] else 1
    times = values[:, 0] / per_second if clock else np.arange(len(values)) / (rate or 1)
    unread = [header[column] for column in named if column not in read]
    track = table_track(path, times, [header[column] for column in read], values[:, len(clock) :], wanted, unread)
    if not clock and all(_CARSTENS.fullmatch(header[column]) for column in named):
        # The other columns are the coils' angles, and the axes are whatever the lab's head correction left.
        return replace(track, axes=None, unused_columns=())
    return track


def is_carstens_text(path: Path) -> bool:
    """Whether a `.txt` file begins as Carstens's text export does, and so is no transcript or note."""
    with suppress(OSError), path.open("rb") as stream:
        return b"ch1_x" in stream.read(1000).lower().replace(b"\0", b"")
    return False


def _split(path: Path) -> tuple[list[str], Iterator[Row]]:
    """A header with sensors is looked for first, because a title may have the word "time" in it."""
    text = read_text(path)
    for is_header in (_is_header_with_sensors, _is_header_without_times):
        with suppress(FileError):
            return split_table(path, text, is_header, _HEADER)
    return split_table(path, text, lambda cells: len(cells) > 1 and any(map(_TIME.fullmatch, cells)), _HEADER)


def _is_header_without_times(cells: list[str]) -> bool:
    return sum(bool(coordinate_of(cell)) for cell in cells) > 1


def _is_header_with_sensors(cells: list[str]) -> bool:
    return is_ndi_header(cells) or (any(map(_TIME.fullmatch, cells)) and any(map(coordinate_of, cells)))


def _is_numeric(column: int, rows: list[Row]) -> bool:
    """Most cells decide, so that one slip is reported and does not lose the column."""
    cells = [cells[column] for _, cells in rows if column < len(cells)]
    return 2 * sum(map(is_number, cells)) > len(cells)
