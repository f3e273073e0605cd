"""Result tables: tidy UTF-8 TSV in which users' labels stay text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
import pandas as pd

from artiscope.support.files import StrPath, atomic
from artiscope.support.numerals import as_lines

# Read as text even where every cell looks like a number or like "NA".
_TEXT_COLUMNS = (
    *("utterance", "track", "labels", "phone", "word", "ipa", "class", "speaker", "other_speaker", "sensor"),
    *("channel", "articulator", "other", "critical", "direction", "feature", "predicted", "below", "above"),
    *("token", "part", "audio", "kind", "status", "system", "check", "outcome", "summary"),
    *("value", "reason", "note", "name", "item", "published", "measured", "section", "method"),
    *("stress", "word_position", "previous", "next", "previous_class", "next_class", "previous_vowel", "next_vowel"),
    *(
        "change",
        "term",
        "interaction_level",
        "interaction_other",
        "shuffled",
        "recording",
        "prompt",
        "textgrid",
        "open_stress",
        "side",
        "context",
        "symbol",
        "formant_note",
    ),
    *("other_token", "other_phone", "other_articulator", "chosen_by", "closing_reason", "opening_reason"),
    *(
        "cluster",
        "cluster_position",
        "next_in_word",
        "word_set",
        "steadier",
        "fails_under",
        "anchor_kind",
        "shape",
        "tone",
        "alternatives",
        "model",
        "member",
    ),
)
# As text, a table takes ten times the memory of its numbers.
_ROWS_AT_A_TIME = 20_000
# What a spreadsheet would evaluate. Symbols such as "=", "@" and "@U", and numbers such as -1e-05, stay as they are.
_FORMULA = r"'*(?![-+][\d.]+[eE][-+]\d+\Z)(?:=.*\w|[-+@].*(?:\w[-+*/]\w|[(|!]))"
_NEEDS_GUARD = re.compile(f"^(?={_FORMULA})", re.DOTALL)
_GUARD = re.compile(f"^'(?={_FORMULA})", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'["\t\n]')
# Every text that needs a guard or quotes has one of these, and most columns have none. Cells are searched with a
# space before each, so that a number's minus sign does not count.
_MAY_NEED_CARE = re.compile(r'["\t\n\r=+*/(|!-](?<! -)')


def write_table(path: StrPath, table: pd.DataFrame, digits: int = 10) -> None:
    """Write a table. Undefined values become empty cells; would-be formulas get a leading apostrophe."""
    write_in_parts(path, [table], digits)


def write_in_parts(path: StrPath, parts: Iterable[pd.DataFrame], digits: int = 10) -> None:
    """The same, for a table too large to hold. The parts have the same columns."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        for number, part in enumerate(parts):
            if not number:
                stream.write(_lines([_text(name)] for name in part.columns))
            for first in range(0, len(part), _ROWS_AT_A_TIME):
                stream.write(_lines(_cells(part.iloc[first : first + _ROWS_AT_A_TIME], digits)))


def _lines(columns: Iterable[list[str]]) -> str:
    """A lone empty cell is quoted, or it would be taken for no row."""
    return "".join([(line or '""') + "\n" for line in map("\t".join, zip(*columns, strict=True))])


def _cells(table: pd.DataFrame, digits: int) -> Iterator[list[str]]:
    """Column by column, but neighbouring columns of floats come joined."""
    columns = [column for _, column in table.items()]
    for are_floats, run in groupby(columns, lambda column: column.dtype.kind == "f"):
        if are_floats:
            yield as_lines(np.column_stack([column.to_numpy(float) for column in run]), digits)
        else:
            yield from map(_texts, run)


def _texts(column: pd.Series) -> list[str]:
    values = column.to_numpy(object, copy=True)
    values[pd.isna(values)] = ""
    texts = list(map(str, values))
    return list(map(_text, values)) if _MAY_NEED_CARE.search(" ".join(["", *texts])) else texts


def read_table(path: StrPath, text: Iterable[str] = ()) -> pd.DataFrame:
    """`text` names further columns that hold users' labels."""
    types = dict.fromkeys([*_TEXT_COLUMNS, *text], str)
    table = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    for column in table.columns.intersection(list(types)):
        cells = table[column].fillna("")
        guarded = [text for text in cells.unique().tolist() if text[:1] == "'" and _GUARD.match(text)]
        table[column] = cells.replace({text: text[1:] for text in guarded}) if guarded else cells
    return table.rename(columns=lambda name: _GUARD.sub("", name))


@lru_cache(maxsize=4096, typed=True)
def _text(cell: object) -> str:
    if not isinstance(cell, str):
        return str(cell)
    # Readers take a carriage return for the end of the row, even within quotes.
    text = _NEEDS_GUARD.sub("'", cell).replace("\r", "\\r")
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
