"""Articulate Assistant Advanced (AAA): its export of a whole session's tongue points, and its files of prompts."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.errors import FileError
from artiscope.formats.delimited import as_number, column_key, read_numbers, split_table
from artiscope.formats.records import Track
from artiscope.formats.text import read_text
from artiscope.phonetics.tongue_points import TONGUE_POINTS, are_lost, directions_of

_DATE = "Date Time of recording"
_CLOCK = "Time of sample in recording"
# Each point's number and spline in the export.
_POINTS = {name: f"{number} DLC_Tongue" for number, name in enumerate(TONGUE_POINTS)}
_POINTS |= {
    "hyoid": "0 DLC_HyoidMandible",
    "mandible": "1 DLC_HyoidMandible",
    "shortTendon": "0 DLC_ShorttendonMandible",
}
_OF_A_SPLINE = re.compile(r"[XY]\d+\s", re.IGNORECASE)
_MONTHS = {name.casefold(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
_HALF_OF_THE_DAY = re.compile(r"(?P<later>\bp\.? ?m\b|下午|午後|오후)|\ba\.? ?m\b|上午|午前|오전")
_SPREADSHEETS_FIRST_DAY = datetime(1899, 12, 30)
_LARGEST_PROMPT_FILE = 10_000
_SEPARATE_BY_SECONDS = 0.25


class Moment(NamedTuple):
    """When a recording was made. Locales order a date's three numbers differently, so they are kept sorted."""

    date: tuple[int, ...]
    hour: int
    minute: int
    second: int | None  # a spreadsheet may drop it

    @classmethod
    def of(cls, text: str) -> "Moment | None":
        """None for a text that is no date and time."""
        with suppress(ValueError, OverflowError):
            # A spreadsheet may have turned it into a count of days.
            text = str(_SPREADSHEETS_FIRST_DAY + timedelta(seconds=round(86_400 * as_number(text))))
        text = re.sub(r"(?<=\d)(?=[ap]m)", " ", text.casefold())
        text = re.sub("[a-z]{3,}", lambda word: _MONTHS.get(word[0][:3], ""), text)
        numbers = [int(each) for each in re.findall(r"\d+", text)]
        if len(numbers) not in (5, 6):
            return None
        hour, minute, *second = numbers[3:]
        if half := _HALF_OF_THE_DAY.search(text):
            hour = hour % 12 + 12 * bool(half["later"])
        return cls(tuple(sorted(number % 100 for number in numbers[:3])), hour, minute, second[0] if second else None)


class Prompt(NamedTuple):
    text: str
    moment: Moment


class Exported(NamedTuple):
    """One recording's rows."""

    prompt: Prompt  # whose text is empty if it was not exported
    track: Track


def is_aaa_export(beginning: str) -> bool:
    """From the first few lines of a file."""
    text = beginning.casefold()
    return any(name.casefold() in text for name in (_DATE, _CLOCK, "DLC_Tongue"))


def read_prompt_file(path: Path) -> Prompt | None:
    """None unless it is one of AAA's, which have the prompt, the date and time, and the speaker."""
    with suppress(FileError, OSError):
        lines = read_text(path).splitlines() if path.stat().st_size < _LARGEST_PROMPT_FILE else []
        if len(lines) > 1 and not any(map(str.strip, lines[3:])) and (moment := Moment.of(lines[1])):
            return Prompt(lines[0].strip(), moment)
    return None


def read_export(path: Path) -> dict[str, Exported]:
    """Each recording by its date and time as they are written, with a number if those lack their seconds."""
    wanted = f"the columns '{_DATE}' and '{_CLOCK}'"
    header, lines = split_table(
        path,
        read_text(path),
        lambda cells: {column_key(_DATE), column_key(_CLOCK)} <= set(map(column_key, cells)),
        wanted,
    )
    keys = [column_key(name) for name in header]
    points = {name: [column_key(axis + spline) for axis in "XY"] for name, spline in _POINTS.items()}
    points = {name: columns for name, columns in points.items() if set(columns) <= set(keys)}
    _require_tongue_points(path, header, list(points))
    rows = [
        (number, ["" if cell.strip() == "*" else cell for cell in cells] + [""] * (len(keys) - len(cells)))
        for number, cells in lines
    ]
    columns = [keys.index(key) for key in (column_key(_CLOCK), *(key for pair in points.values() for key in pair))]
    values = read_numbers(path, rows, columns, len(header))
    positions = values[:, 1:].reshape(len(values), len(points), 2)
    axes = directions_of(list(points), positions)
    # The export does not say how sure DeepLabCut was.
    values = np.column_stack([values, are_lost(positions[:, : len(TONGUE_POINTS)])])

    of_recording = defaultdict(list)
    described = [keys.index(key) for key in (column_key(_DATE), "prompt") if key in keys]
    for row, (_, cells) in enumerate(rows):
        of_recording[cells[described[0]].strip()].append(row)
    exported = {}
    for written, own in of_recording.items():
        if not (moment := Moment.of(written)):
            raise FileError(path, f"line {rows[own[0]][0]} has '{written}' for a date and time", "Export it again.")
        prompts = np.array([rows[row][1][described[1]].strip() if described[1:] else "" for row in own])
        for number, (prompt, table) in enumerate(_recordings(path, written, moment, prompts, values[own]), 1):
            is_lost = table[:, -1] > 0
            found = np.where(is_lost[:, None], np.nan, table[:, 1:-1]).reshape(len(table), -1, 2)
            track = Track(table[:, 0], list(points), found, axes, 1.0, lost_samples=int(is_lost.sum()))
            name = written if moment.second is not None else f"{written} ({number})"
            exported[name] = Exported(Prompt(prompt, moment), track)
    return exported


def _require_tongue_points(path: Path, header: list[str], points: list[str]) -> None:
    if set(TONGUE_POINTS) <= set(points):
        return
    fix = "In AAA, fit the DLC tongue spline, and export all its points as Cartesian coordinates in mm."
    if not any("dlc_tongue" in name.casefold() for name in header) and any(map(_OF_A_SPLINE.match, header)):
        problem = (
            "its spline is of fan lines. Those show where the tongue crosses fixed lines, and do not follow points of "
            "flesh, as a sensor must"
        )
        raise FileError(path, problem, fix)
    raise FileError(path, "it lacks some of the columns from 'X0 DLC_Tongue' to 'Y10 DLC_Tongue'", fix)


def _recordings(
    path: Path, written: str, moment: Moment, prompts: np.ndarray, values: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """The prompts and rows that have one date and time. Only where that lacks its seconds can there be several."""
    # Frames that lie in two annotations are exported twice.
    is_first = ~pd.DataFrame(values).duplicated().to_numpy()
    values, prompts = values[is_first], prompts[is_first]
    steps = np.diff(values[:, 0])
    is_new = (steps <= 0) | (prompts[1:] != prompts[:-1])
    if moment.second is None:
        is_new |= steps > _SEPARATE_BY_SECONDS
    runs = np.split(np.arange(len(values)), np.flatnonzero(is_new) + 1)
    if moment.second is None:
        yield from ((prompts[run[0]], values[run]) for run in runs)
        return
    runs.sort(key=lambda run: values[run[0], 0])
    if len(set(prompts)) > 1 or any(values[one[-1], 0] >= values[other[0], 0] for one, other in pairwise(runs)):
        raise FileError(
            path, f"two recordings have the same time, {written}", "Export the session without one of them."
        )
    yield prompts[0], values[np.concatenate(runs)]
