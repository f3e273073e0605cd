"""Tables in Excel's files."""

import datetime
import io
import unicodedata
import warnings
from pathlib import Path

from artiscope.errors import FileError
from artiscope.formats.text import read_bytes

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
_MOST_BYTES = 50_000_000
_MOST_CELLS = 5_000_000


def sheets_as_text(path: Path) -> dict[str, list[list[str]]]:
    """Each visible sheet's rows, by its name. Every cell of a merged range has that range's value."""
    import openpyxl

    content = io.BytesIO(read_bytes(path, _MOST_BYTES))
    try:
        # It warns of formatting that it does not know, which is of no account here.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(content, data_only=True)
    except Exception:  # openpyxl has no exception family for bad files.
        raise FileError(path, "it is damaged, protected by a password, or no Excel file", "Save it again.") from None
    sheets = {}
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise FileError(path, f"the sheet {sheet.title} spans over {_MOST_CELLS:,} cells", "Save it as CSV.")
        rows = [list(map(_text, row)) for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True)]
        for merged in sheet.merged_cells.ranges:
            for row, column in merged.cells:
                rows[row - 1][column - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        sheets[sheet.title] = rows
    return sheets


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else unicodedata.normalize("NFC", " ".join(str(value).splitlines()))
