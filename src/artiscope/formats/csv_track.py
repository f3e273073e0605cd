"""CSV and TSV tracks: `time` in seconds or ms, then `<sensor>_x`, `<sensor>_y` and optionally `<sensor>_z` in mm.

Other columns, such as constriction degrees, can be channels too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.aaa import is_aaa_export
from artiscope.formats.columns import coordinates_among, is_wanted, require_columns, table_track, with_separated_axes
from artiscope.formats.deeplabcut import is_deeplabcut, read_deeplabcut
from artiscope.formats.delimited import Row, column_key, is_number, read_numbers, split_table
from artiscope.formats.ndi import is_ndi_header, parse_ndi
from artiscope.formats.records import Track, coordinate_of
from artiscope.formats.text import read_text

_TIME = re.compile(r"time[\s_]*([(\[]?(s|sec|seconds|(?P<ms>ms|msec|milliseconds))[)\]]?)?", re.IGNORECASE)
_HEADER = "`time` and columns named <sensor>_x and <sensor>_y"
_CARSTENS = re.compile(r"Ch\d+_\w+", re.IGNORECASE)
_ROWS_SAMPLED = 50
_UTTERANCE = "utterance"
_BEGINNING = 20_000


def read_csv_track(path: Path, wanted: Sequence[str] = (), rate: float | None = None) -> Track:
    """Read a delimited track. `rate` serves one without times. NDI Wave exports are told by their header."""
    text = read_text(path)
    if is_deeplabcut(text[:_BEGINNING]):
        return read_deeplabcut(path, text, rate)
    header, rows = _split(path, text)
    if is_ndi_header(header):
        return parse_ndi(path, header, rows)
    return _track(path, header, rows, wanted, rate)


def split_by_utterance(path: Path) -> tuple[list[str], dict[str, list[Row]]]:
    """The header, and each recording's rows; none unless the column `utterance` names several."""
    try:
        header, rows = _split(path, read_text(path))
    except FileError:
        # It is left out with that reason when it is read as one track.
        return [], {}
    keys = [column_key(name) for name in header]
    recordings: dict[str, list[Row]] = defaultdict(list)
    for number, cells in rows if _UTTERANCE in keys else ():
        recordings["".join(cells[keys.index(_UTTERANCE) :][:1]).strip()].append((number, cells))
    if len(recordings) < 2:
        return header, {}
    if "" in recordings:
        raise FileError(path, f"line {recordings[''][0][0]} names no utterance", "Fill in that column in every row.")
    return header, dict(recordings)


def track_of_rows(path: Path, header: list[str], rows: list[Row], wanted: Sequence[str], rate: float | None) -> Track:
    """One of the recordings that `split_by_utterance` has found."""
    return _track(path, ["" if column_key(name) == _UTTERANCE else name for name in header], iter(rows), wanted, rate)


def _track(path: Path, header: list[str], rows: Iterator[Row], wanted: Sequence[str], rate: float | None) -> Track:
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


def beginning_of(path: Path) -> str:
    """Enough to see the names of a table's columns, in any of the usual encodings. Empty if it cannot be read."""
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(_BEGINNING).replace(b"\0", b"").decode("latin-1")
    return ""


def is_text_track(path: Path) -> bool:
    """Whether a `.txt` file is Carstens's or AAA's export, and so is no transcript or note."""
    beginning = beginning_of(path)
    return "ch1_x" in beginning[:1000].lower() or is_aaa_export(beginning)


def _split(path: Path, text: str) -> tuple[list[str], Iterator[Row]]:
    """A header with sensors is looked for first, because a title may have the word "time" in it."""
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
