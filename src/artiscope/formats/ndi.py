"""NDI Wave exports, in both layouts. Their axes depend on the lab's set-up, so they must be declared."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.delimited import Row, read_numbers
from artiscope.formats.records import Track


def is_ndi_header(header: list[str]) -> bool:
    """Whether a table's headings are those of an NDI export."""
    folded = [name.casefold() for name in header]
    return "x[mm]" in folded or {"state", "tx"} <= set(folded)


def parse_ndi(path: Path, header: list[str], rows: Iterator[Row]) -> Track:
    """Layout A names sensors by the numbers in its header; layout B by their order, from 1."""
    folded = [name.casefold() for name in header]
    firsts = [column for column, name in enumerate(folded) if name in ("x[mm]", "tx")]
    if "state" in folded:
        sensors = [str(number) for number in range(1, len(firsts) + 1)]
        states = [column for column, name in enumerate(folded) if name == "state"]
        if len(states) != len(firsts):
            raise FileError(path, "its header does not have one State column for each sensor")
        rows = (_without_bad_states(row, states, firsts) for row in rows)
    else:
        sensors = [match[1] for name in folded if (match := re.fullmatch(r"sensor (\w+) id", name))]
        if len(set(sensors)) != len(firsts):
            raise FileError(path, "its header does not have one Id column for each sensor")
    values = read_numbers(path, rows, [0, *(first + axis for first in firsts for axis in range(3))], len(header))
    positions = values[:, 1:].reshape(len(values), len(sensors), 3)
    return Track(values[:, 0], sensors, np.ascontiguousarray(positions), mm_per_unit=1.0)


def _without_bad_states(row: Row, states: list[int], firsts: list[int]) -> Row:
    cells = row[1]
    for state, first in zip(states, firsts, strict=True):
        if max(state, first + 2) < len(cells) and cells[state].strip().upper() != "OK":
            cells[first : first + 3] = ["", "", ""]
    return row
