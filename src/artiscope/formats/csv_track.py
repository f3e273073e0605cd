"""CSV and TSV tracks: `time` in seconds, then `<sensor>_x`, `<sensor>_y` and optionally `<sensor>_z` in mm.

Other columns, such as constriction degrees, can be channels too.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from artiscope.errors import FileError
from artiscope.formats.columns import is_wanted, require_columns, table_track, with_separated_axes
from artiscope.formats.delimited import Row, is_number, read_numbers, split_table
from artiscope.formats.ndi import is_ndi_header, parse_ndi
from artiscope.formats.records import Track, coordinate_of
from artiscope.formats.text import read_text

_TIME = re.compile(r"time[\s_]*([(\[]?(s|sec|seconds)[)\]]?)?", re.IGNORECASE)
_HEADER = "`time` (in seconds) and columns named <sensor>_x and <sensor>_y"
_ROWS_SAMPLED = 50


def read_csv_track(path: Path, wanted: Sequence[str] = ()) -> Track:
    """Read a delimited track. NDI Wave exports share the suffix and are told by their header."""
    header, rows = _split(path)
    if is_ndi_header(header):
        return parse_ndi(path, header, rows)
    if not any(map(coordinate_of, header)):
        header = with_separated_axes(header)
    require_columns(path, header, wanted)
    time = next(column for column, name in enumerate(header) if _TIME.fullmatch(name))
    named = [column for column, name in enumerate(header) if name and column != time]
    read = [column for column in named if coordinate_of(header[column]) or is_wanted(header[column], wanted)]
    if not read:
        first_rows = list(islice(rows, _ROWS_SAMPLED))
        rows = chain(first_rows, rows)
        read = [column for column in named if _is_numeric(column, first_rows)]
    values = read_numbers(path, rows, [time, *read], len(header))
    unread = [header[column] for column in named if column not in read]
    return table_track(path, values[:, 0], [header[column] for column in read], values[:, 1:], wanted, unread)


def _split(path: Path) -> tuple[list[str], Iterator[Row]]:
    """A header with sensors is looked for first, because a title may have the word "time" in it."""
    text = read_text(path)
    try:
        return split_table(path, text, _is_header_with_sensors, _HEADER)
    except FileError:
        return split_table(path, text, lambda cells: len(cells) > 1 and any(map(_TIME.fullmatch, cells)), _HEADER)


def _is_header_with_sensors(cells: list[str]) -> bool:
    return is_ndi_header(cells) or (any(map(_TIME.fullmatch, cells)) and any(map(coordinate_of, cells)))


def _is_numeric(column: int, rows: list[Row]) -> bool:
    """Most cells decide, so that one slip is reported and does not lose the column."""
    cells = [cells[column] for _, cells in rows if column < len(cells)]
    return 2 * sum(map(is_number, cells)) > len(cells)
