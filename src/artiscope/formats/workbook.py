"""Tables in Excel's files."""

import datetime
import io
import unicodedata
import warnings
from bisect import bisect_left, bisect_right
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from artiscope.errors import FileError
from artiscope.formats.text import read_bytes
from artiscope.support import limits

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
# Stands for a formula that no spreadsheet has worked out yet. No cell can hold this character.
UNCALCULATED = "\0"
_MOST_BYTES = 50_000_000
_MOST_CELLS = 5_000_000
_PIECE_BYTES = 1 << 20

Row = tuple[int, list[str]]  # its number, and its cells
Cells = dict[tuple[int, int], str]  # by row and column


def sheets_as_text(path: Path) -> dict[str, list[Row]]:
    """Each visible sheet by its name, without empty rows and columns. All cells of a merged range have its value."""
    import openpyxl

    content = io.BytesIO(read_bytes(path, _MOST_BYTES))
    try:
        with ZipFile(content) as parts:
            _require_small(path, parts)
            # Programs that cannot calculate ask Excel to do so, and some store 0 for each formula meanwhile.
            settings = b"".join(parts.read(name) for name in parts.namelist() if name.endswith("workbook.xml"))
            awaits_calculation = b'fullCalcOnLoad="1"' in settings
        # It warns of formatting that it does not know, which is of no account here.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(content, read_only=True)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _rows(path, *_read(sheet, awaits_calculation)) for sheet in visible}
    except FileError:
        raise
    except Exception:  # openpyxl has no exception family for bad files.
        raise FileError(path, "it is damaged, protected by a password, or no Excel file", "Save it again.") from None


def _require_small(path: Path, parts: ZipFile) -> None:
    """Count the tags that end a cell, which is a hundred times as quick as reading the cells."""
    if sum(part.file_size for part in parts.infolist()) > limits.TEXT_FILE_BYTES:
        raise _too_large(path)
    for part in parts.infolist():
        cells = 0
        with parts.open(part) as stream:
            while piece := stream.read(_PIECE_BYTES):
                cells += piece.count(b"</c>") + piece.count(b":c>")
                if cells > _MOST_CELLS:
                    raise _too_large(path)


def _too_large(path: Path) -> FileError:
    return FileError(path, f"it is too large, since a sheet may have {_MOST_CELLS:,} cells", "Save the table as CSV.")


def _read(sheet: Any, awaits_calculation: bool) -> tuple[Cells, list[Any]]:
    """The cells that hold something, and the merged ranges.

    openpyxl's public readers give either formulas or their values, and either every empty cell or no merged range.
    """
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell = super().parse_cell(element)
            # A formula that gives empty text has the type "str".
            has_no_value = cell["value"] is None and cell["data_type"] != "str"
            has_placeholder = awaits_calculation and cell["value"] == 0
            if (has_no_value or has_placeholder) and element.find(FORMULA_TAG) is not None:
                cell["value"] = UNCALCULATED
            return cell

    book = sheet.parent
    formats = {"epoch": book.epoch, "date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
    cells: Cells = {}
    with sheet._get_source() as source:
        parser = Parser(source, sheet._shared_strings, data_only=True, **formats)
        for _, row in parser.parse():
            cells |= {(cell["row"], cell["column"]): text for cell in row if (text := _text(cell["value"])).strip()}
    return cells, parser.merged_cells.mergeCell if parser.merged_cells else []


def _rows(path: Path, cells: Cells, merged_ranges: list[Any]) -> list[Row]:
    rows = sorted({row for row, _ in cells})
    columns = sorted({column for _, column in cells})
    if len(rows) * len(columns) > _MOST_CELLS:
        raise _too_large(path)
    for merged in merged_ranges:
        value = cells.get((merged.min_row, merged.min_col), "")
        own_rows = _between(rows, merged.min_row, merged.max_row)
        own_columns = _between(columns, merged.min_col, merged.max_col)
        cells |= dict.fromkeys(product(own_rows, own_columns), value)
    return [(row, [cells.get((row, column), "") for column in columns]) for row in rows]


def _between(rising: list[int], first: int, last: int) -> list[int]:
    return rising[bisect_left(rising, first) : bisect_right(rising, last)]


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else unicodedata.normalize("NFC", " ".join(str(value).splitlines()))
