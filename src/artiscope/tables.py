"""Result tables: tidy UTF-8 TSV in which users' labels stay text."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from artiscope.files import StrPath, atomic

# Read as text even where every cell looks like a number or like "NA".
_TEXT_COLUMNS = (
    *("utterance", "track", "labels", "phone", "word", "ipa", "class", "speaker", "other_speaker", "sensor"),
    *("channel", "articulator", "other", "critical", "direction", "feature", "predicted", "below", "above"),
    *("token", "part", "audio", "kind", "status", "system", "check", "outcome", "summary"),
    *("value", "reason", "note", "name", "item", "published", "measured", "section", "method"),
    *("stress", "word_position", "previous", "next", "previous_class", "next_class", "previous_vowel", "next_vowel"),
    *("change", "shuffled", "recording", "prompt", "textgrid"),
)
# What a spreadsheet would evaluate. Symbols such as "=", "@" and "@U", and numbers such as -1e-05, stay as they are.
_FORMULA = r"'*(?![-+][\d.]+[eE][-+]\d+\Z)(?:=.*\w|[-+@].*(?:\w[-+*/]\w|[(|!]))"
_NEEDS_GUARD = re.compile(f"^(?={_FORMULA})", re.DOTALL)
_GUARD = re.compile(f"^'(?={_FORMULA})", re.DOTALL)


def write_table(path: StrPath, table: pd.DataFrame, digits: int = 10) -> None:
    """Write a table. Undefined values become empty cells; would-be formulas get a leading apostrophe."""
    write_in_parts(path, [table], digits)


def write_in_parts(path: StrPath, parts: Iterable[pd.DataFrame], digits: int = 10) -> None:
    """The same, for a table too large to hold. The parts have the same columns."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        for number, part in enumerate(parts):
            guarded = part.rename(columns=lambda name: _NEEDS_GUARD.sub("'", name))
            for column in guarded.select_dtypes(exclude=["number", "bool"]):
                guarded[column] = guarded[column].astype(object).map(_guard)
            guarded.to_csv(
                stream, sep="\t", index=False, header=not number, float_format=f"%.{digits}g", lineterminator="\n"
            )


def read_table(path: StrPath, text: Iterable[str] = ()) -> pd.DataFrame:
    """`text` names further columns that hold users' labels."""
    types = dict.fromkeys([*_TEXT_COLUMNS, *text], str)
    table = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    for column in table.columns.intersection(list(types)):
        table[column] = table[column].fillna("").str.replace(_GUARD, "", regex=True)
    return table.rename(columns=lambda name: _GUARD.sub("", name))


@lru_cache(maxsize=4096, typed=True)
def _guard(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Readers take a carriage return for the end of the row, and the writer does not quote one.
    return _NEEDS_GUARD.sub("'", cell).replace("\r", "\\r")
