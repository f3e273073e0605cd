"""Tables as people and spreadsheets save them: any common separator, titles, empty rows, decimal commas."""

import csv
import io
import math
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from artiscope.english import listing, nearest
from artiscope.errors import FileError
from artiscope.formats.text import read_text
from artiscope.formats.workbook import OTHER_SPREADSHEETS, UNCALCULATED, WORKBOOK_SUFFIXES, Row, sheets_as_text

_SEPARATORS = "\t;,| "
_TITLE_LINES = 100
# A spreadsheet cell with a line break in it.
_WRAPPED_CELL = re.compile(r'(?<=[\t;,])"[^"\t\n;,][^"\t]*+"(?=[\t;,\n]|$)')
# As in #REF! and #NAME?, in any language, and LibreOffice's Err:502. #VALUE! is taken for a missing value.
_BROKEN_FORMULA = re.compile(r"#(?!VALUE!)[¡¿]?[A-ZÀ-ÞА-Я]{3,} ?[!?]|Err:5\d\d")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def column_key(name: str) -> str:
    """A heading without its letter case, and with one kind of separator."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


def split_table(
    path: Path, text: str, is_header: Callable[[list[str]], bool], wanted: str
) -> tuple[list[str], Iterator[Row]]:
    """Find the header, which also shows the separator, and return it with the rows below."""
    stream = io.StringIO(text)
    for number, line in enumerate(islice(stream, _TITLE_LINES), 1):
        for separator in _SEPARATORS:
            header = [cell.strip() for cell in _cells(line.rstrip("\n"), separator)]
            if is_header(header):
                return header, _rows(stream, separator, number, header)
    raise FileError(path, f"no header row with {wanted} was found", "Add or correct the header.")


def _cells(line: str, separator: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True))
        except csv.Error:
            pass  # An unpaired quote is a symbol here: X-SAMPA marks stress with it.
    return line.split(separator.strip(" ") or None)


def _rows(lines: Iterable[str], separator: str, header_line: int, header: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, header_line + 1):
        cells = _cells(line.rstrip("\n"), separator)
        comment = line.startswith("# ") and len(cells) != len(header)
        if any(map(str.strip, cells)) and not comment and cells != header:
            yield number, cells


def layout_of(path: Path, required: Sequence[str]) -> tuple[list[str], str]:
    """A small table's column keys, empty ones included, and the separator that a row needs to be added to it."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        for line in read_text(path).splitlines()[:_TITLE_LINES]:
            for separator in _SEPARATORS:
                if set(required) <= set(keys := [column_key(cell) for cell in _cells(line, separator)]):
                    return keys, separator
    return read_records(path, required)[0], "\t"


def read_records(path: Path, required: Sequence[str]) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """The column keys of a small table, and its rows with their line numbers."""
    wanted = "the columns " + " and ".join(required)

    def is_header(cells: list[str]) -> bool:
        return set(required) <= {column_key(cell) for cell in cells}

    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise FileError(path, "this kind of spreadsheet cannot be read", "Save it as .xlsx or CSV.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        header, rows = _split_workbook(path, is_header, wanted)
    else:
        text = _WRAPPED_CELL.sub(lambda cell: cell[0].replace("\n", " "), read_text(path))
        header, rows = split_table(path, text, is_header, wanted)
    keys = [column_key(name) for name in header]
    if repeated := [key for key in keys if key and keys.count(key) > 1]:
        raise FileError(path, f"there are two columns called {repeated[0]}", "Rename or remove one.")
    records = []
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(keys) :]):
            raise FileError(
                path, f"line {number} has more cells than the header", "Put quotes round cells that hold the separator."
            )
        padded = [cell.strip() for cell in cells] + [""] * len(keys)
        record = dict(zip(keys, padded, strict=False))
        _require_values(path, number, record)
        records.append((number, record))
    return [key for key in keys if key], records


def _require_values(path: Path, line: int, record: dict[str, str]) -> None:
    """Stop at a formula whose value is not known. It is no level of its own, and need not be a missing value."""
    for column, cell in record.items():
        if column and cell == UNCALCULATED:
            raise _uncalculated(path, f"line {line} of the column {column}")
        if column and _BROKEN_FORMULA.fullmatch(cell):
            problem = f"line {line} of the column {column} has {cell}, which a spreadsheet shows for a broken formula"
            raise FileError(path, problem, "Mend the formula, or write NA where there is no value.")


def _uncalculated(path: Path, place: str) -> FileError:
    problem = f"{place} is a formula whose value is not stored in the file"
    return FileError(path, problem, "Open the file in Excel or LibreOffice, recalculate it, and save it.")


def _split_workbook(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> tuple[list[str], Iterator[Row]]:
    """The header and rows of the one sheet that has such a header."""
    tables = {}
    for name, rows in sheets_as_text(path).items():
        first = next((index for index, (_, cells) in enumerate(rows[:_TITLE_LINES]) if is_header(cells)), None)
        if first is not None:
            header = rows[first][1]
            if UNCALCULATED in header:
                raise _uncalculated(path, "a heading")
            tables[name] = header, [(number, cells) for number, cells in rows[first + 1 :] if cells != header]
    if not tables:
        raise FileError(path, f"no sheet has a header row with {wanted}", "Add or correct the header.")
    if len(tables) > 1:
        raise FileError(path, f"the sheets {listing(tables)} each have {wanted}", "Join them, or hide all but one.")
    [(header, numbered)] = tables.values()
    return header, iter(numbered)


def refuse_misspelt_columns(path: Path, columns: Sequence[str], optional: Sequence[str]) -> None:
    """Further columns are ignored, so a misspelt optional one would be lost without a word."""
    for column in columns:
        if column not in optional and (meant := nearest(column, set(optional) - set(columns))):
            raise FileError(path, f"the column '{column}' is unknown", f"Did you mean '{meant}'?")


def as_number(cell: str) -> float:
    """A number with a decimal point or comma; NaN for a missing value. Raises `ValueError` for other text."""
    text = cell.strip().replace("−", "-")
    return math.nan if text.casefold() in _MISSING else float(text.replace(",", "."))


def is_number(cell: str) -> bool:
    """Whether `as_number` can read the cell."""
    try:
        as_number(cell)
    except ValueError:
        return False
    return True


def parse_number(path: Path, line: int, cell: str) -> float:
    """The cell's number, or else a `FileError` that names its line."""
    try:
        return as_number(cell)
    except ValueError:
        raise FileError(
            path,
            f"line {line} has '{cell.strip()[:40]}' for a number",
            "Write plain numbers, without units or grouping.",
        ) from None


def read_numbers(path: Path, rows: Iterable[Row], columns: Sequence[int], width: int) -> np.ndarray:
    """The given columns as floats. Rows must be `width` cells long, apart from empty cells at the end."""
    values = array("d")
    decimal_marks: dict[str, int] = {}
    for number, cells in rows:
        if len(cells) <= max(columns):
            raise FileError(path, f"it is truncated or damaged: line {number} has {len(cells)} of {width} cells")
        if any(cell.strip() for cell in cells[width:]):
            raise FileError(
                path,
                f"line {number} has {len(cells)} cells for {width} columns",
                "If commas mark both decimals and columns, export it with another separator.",
            )
        chosen = [cells[column] for column in columns]
        joined = "".join(chosen)
        decimal_marks.update((mark, number) for mark in ".," if mark in joined)
        try:
            values.extend(list(map(float, chosen)))
        except ValueError:
            values.extend(parse_number(path, number, cell) for cell in chosen)
        if len(decimal_marks) > 1:
            raise FileError(
                path,
                f"numbers have a point in line {decimal_marks['.']} and a comma in line {decimal_marks[',']}",
                "Use one decimal mark and no thousands separator.",
            )
    return np.array(values).reshape(-1, len(columns))


def read_headerless(path: Path, text: str, width: int) -> np.ndarray:
    """Rows of `width` numbers separated by white space."""
    return read_numbers(path, _rows(io.StringIO(text), " ", 0, []), range(width), width)
