import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artiscope.support.files import atomic
from artiscope.tables import read_table, write_table

AWKWARD = ["NA", "nan", "null", "0", "007", "=", '"', "@", "@@", "@U", "t", "T", "ʃ", "a\tb", "'", "True"]


def round_trip(folder, labels):
    write_table(folder / "table.tsv", pd.DataFrame({"phone": labels, "tokens": 1}))
    return list(read_table(folder / "table.tsv").phone)


def test_awkward_phones_are_written_as_they_are(tmp_path):
    assert round_trip(tmp_path, AWKWARD) == AWKWARD
    assert list(pd.read_csv(tmp_path / "table.tsv", sep="\t", keep_default_na=False).phone) == AWKWARD


@given(st.lists(st.text("'=@+-(1a \"|", max_size=6), min_size=1))
def test_any_label_comes_back(tmp_path, labels):
    assert round_trip(tmp_path, labels) == labels


@pytest.mark.parametrize("formula", ["=1+1", "=A1", "@SUM(A1)", "-2+3", "+cmd|x!A0"])
def test_formulas_stay_text_in_a_spreadsheet(tmp_path, formula):
    assert round_trip(tmp_path, [formula]) == [formula]
    assert (tmp_path / "table.tsv").read_text().split("\n")[1].startswith("'" + formula)


def test_undefined_values_are_empty_cells(tmp_path):
    write_table(tmp_path / "table.tsv", pd.DataFrame({"a": [np.nan, -1.5], "b": [1, 2]}))
    assert (tmp_path / "table.tsv").read_text() == "a\tb\n\t1\n-1.5\t2\n"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (tmp_path / "table.tsv").write_text("old")
    with pytest.raises(OSError, match="No space"), atomic(tmp_path / "table.tsv") as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_carriage_return_does_not_split_a_row(tmp_path):
    assert round_trip(tmp_path, ["a\rb", "c\nd"]) == ["a\\rb", "c\nd"]


@pytest.mark.parametrize("digits", [6, 10])
def test_numbers_are_written_as_pythons_own_format_has_them(tmp_path, digits):
    random = np.random.default_rng(0)
    numbers = random.normal(size=(2000, 3)) * 10.0 ** random.integers(-6, 12, (2000, 3))
    numbers[:4] = [[0, -0.0, np.nan], [np.inf, 1, 100], [1e-4, 999_999.7, 10.05], [np.nan, 3, np.nan]]
    numbers[4:200] = [
        [float(f"{each:.{digits}f}"[:-1] + "5") for each in row] for row in random.uniform(1, 9, (196, 3))
    ]
    write_table(tmp_path / "table.tsv", pd.DataFrame(numbers), digits)
    expected = ["\t".join("" if np.isnan(each) else f"{each:.{digits}g}" for each in row) for row in numbers]
    assert (tmp_path / "table.tsv").read_text().splitlines()[1:] == expected
