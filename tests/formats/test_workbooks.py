"""Excel's files as other programs write them, and as people leave them."""

import re
import zipfile

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from artiscope.errors import FileError
from artiscope.formats.delimited import read_records

ROWS = [["utterance", "style"], ["take1", "slow"], ["take2", "fast"]]
CLEAN = [{"utterance": "take1", "style": "slow"}, {"utterance": "take2", "style": "fast"}]


def saved(folder, rows=ROWS, edit=None, rewrite=None):
    """`edit` changes the sheet, and `rewrite` is a pattern with its replacement in the file's XML."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    if edit:
        edit(workbook.active)
    workbook.save(folder / "first.xlsx")
    with (
        zipfile.ZipFile(folder / "first.xlsx") as first,
        zipfile.ZipFile(folder / "own.xlsx", "w", zipfile.ZIP_DEFLATED) as own,
    ):
        for name in first.namelist():
            own.writestr(name, re.sub(*rewrite, first.read(name)) if rewrite else first.read(name))
    return folder / "own.xlsx"


def records(path):
    keys, rows = read_records(path, ["utterance"])
    return [{key: row[key] for key in keys} for _, row in rows]


def colour(cell):
    cell.fill = PatternFill("solid", fgColor="FFFF00")


def add_a_title(sheet):
    sheet.insert_rows(1)
    sheet["A1"] = "Session 1"
    sheet.merged_cells.add("A1:XFD1")


@pytest.mark.parametrize(
    "edit",
    [
        lambda sheet: colour(sheet["XFD1048576"]),
        lambda sheet: sheet.merged_cells.add("D1:XFD1048576"),
        lambda sheet: sheet.cell(2, 16384, "a stray note"),
        lambda sheet: sheet.cell(2, 5, "=COUNTA(A:A)"),
        add_a_title,
    ],
    ids=["a coloured cell", "all else merged", "a note far away", "a formula beside the table", "a merged title"],
)
def test_what_lies_outside_the_table_changes_nothing(tmp_path, edit):
    assert records(saved(tmp_path, edit=edit)) == CLEAN


def test_a_wrong_size_is_not_believed(tmp_path):
    assert records(saved(tmp_path, rewrite=(rb'<dimension ref="[^"]*"', b'<dimension ref="A1"'))) == CLEAN


FORMULA = [*ROWS[:2], ["take2", '=LOWER("FAST")']]


@pytest.mark.parametrize("stored", [b"<v/>", b"", b"<v>0</v>"])
def test_a_formula_without_its_value_stops_the_run(tmp_path, stored):
    with pytest.raises(FileError, match=r"own\.xlsx: line 3 of the column style is a formula .* in Excel"):
        records(saved(tmp_path, FORMULA, rewrite=(rb"</f><v ?/>|</f><v></v>", b"</f>" + stored)))


@pytest.mark.parametrize(("kind", "value"), [("str", "fast"), ("str", ""), ("n", "0")])
def test_a_formula_that_excel_has_worked_out_gives_its_value(tmp_path, kind, value):
    cell = f'<c r="B3" t="{kind}"><f>A1</f><v>{value}</v></c>'.encode()
    as_excel_saves = (rb'(<c r="B3".*?</c>)| fullCalcOnLoad="1"', lambda match: cell if match[1] else b"")
    assert records(saved(tmp_path, FORMULA, rewrite=as_excel_saves))[1]["style"] == value


@pytest.mark.parametrize("error", ["#REF!", "#NAME?", "#NUM!", "#BEZUG!", "#¡REF!", "Err:502"])
def test_a_broken_formula_is_no_level_in_a_workbook_or_its_csv(tmp_path, error):
    (tmp_path / "own.csv").write_text(f"utterance,style\ntake1,slow\ntake2,{error}\n", encoding="utf-8")
    for path in (saved(tmp_path, [*ROWS[:2], ["take2", error]]), tmp_path / "own.csv"):
        with pytest.raises(FileError, match=f"line 3 of the column style has {re.escape(error)}.*Mend"):
            records(path)


@pytest.mark.parametrize("label", ["#", "#1", "#hash", "#N/A", "#VALUE!", "h#"])
def test_other_text_with_that_sign_is_left_alone(tmp_path, label):
    assert records(saved(tmp_path, [ROWS[0], ["take1", label]]))[0]["style"] == label


def test_too_many_cells_are_refused_before_any_is_read(tmp_path, monkeypatch):
    row = b"<row>" + b"<c><v>1</v></c>" * 1000 + b"</row>"
    path = saved(tmp_path, rewrite=(rb"</sheetData>", lambda end: row * 6000 + end[0]))
    monkeypatch.setattr(openpyxl, "load_workbook", lambda *_, **__: pytest.fail("The workbook was loaded."))
    with pytest.raises(FileError, match="too large, since a sheet may have 5,000,000 cells"):
        records(path)
