"""Which level of a comparison each token belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.corpus.neighbours import PAUSE
from artiscope.corpus.recordings import natural_key
from artiscope.english import listing, suggestion
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.tokens.context import NOISE
from artiscope.support import limits

# A speaker need not have every class, so naming one of these is no slip.
_CLASSES = ("vowel", "diphthong", "plosive", "nasal", "fricative", "affricate", "approximant", PAUSE, NOISE)
_CLASS_COLUMNS = ("class", "previous_class", "next_class")
# A column of numbers with more values than this is a measure, not a set of conditions.
MOST_NUMBERED_LEVELS = 6
_AS_MISSING = "In the metadata it marks a missing value, so give that level another name there."
LOW = "low"
HIGH = "high"


class Levels(NamedTuple):
    names: list[str]
    of_tokens: pd.Series  # empty for a token that is left out
    notes: list[str]


def assign_levels(tokens: pd.DataFrame, comparison: Comparison) -> Levels:
    """`tokens` are those of all speakers."""
    column = _column(tokens, comparison.by, "by")
    values = _as_text(tokens[column])
    notes = []
    is_wanted = pd.Series(True, tokens.index)
    filters = [(key, wanted, "where") for key, wanted in comparison.where.items()]
    filters += [("phone", comparison.phones, "phones")] if comparison.phones else []
    for key, wanted, setting in filters:
        texts = _as_text(tokens[_column(tokens, key, setting)])
        is_wanted &= texts.isin(_meant(texts, wanted, setting))
    if not is_wanted.all():
        notes.append(f"{(~is_wanted).sum():,} tokens are left out by `where` or `phones`.")

    present = values[is_wanted & (values != "")]
    numbers = pd.to_numeric(present, errors="coerce")
    if comparison.levels:
        names = list(comparison.levels)
        levels = present.map(_level_of_value(values, comparison.levels))
    elif numbers.notna().all() and numbers.nunique() > MOST_NUMBERED_LEVELS:
        names = [HIGH, LOW]
        levels, note = _median_split(numbers, tokens.speaker[present.index], column)
        notes.append(note)
    else:
        names = sorted(present.unique(), key=natural_key)
        levels = present
    of_tokens = levels.reindex(tokens.index).fillna("")
    _require_comparable(column, names, set(of_tokens))
    if len(without := values[is_wanted & (of_tokens == "")]):
        counted = listing((f"{value or 'empty'} ({count:,})" for value, count in without.value_counts().items()), 12)
        notes.append(f"{len(without):,} tokens are left out, because their {column} is in no level: {counted}.")
    return Levels(names, of_tokens, notes)


def _column(tokens: pd.DataFrame, given: str, setting: str) -> str:
    if given in tokens:
        return given
    for column in tokens:
        if column_name(str(column)) == column_name(given):
            return column
    hint = suggestion(given, [str(column) for column in tokens])
    raise ArtiscopeError(f"`{setting}` has '{given}', which is no column of the table of tokens. {hint}")


def _as_text(values: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(values):
        return values.map("{:.10g}".format).where(values.notna(), "")
    return values.astype(object).fillna("").astype(str)


def _meant(values: pd.Series, wanted: Sequence[str], setting: str) -> list[str]:
    """The column's values that the config means: as written, or else in another letter case or as the same number."""
    known = pd.Series(sorted(set(values) - {""}, key=natural_key), dtype=str)
    meant = []
    for value in wanted:
        number = pd.to_numeric(value, errors="coerce")
        is_alike = (known.str.casefold() == value.casefold()) | (pd.to_numeric(known, errors="coerce") == number)
        found = [value] if value in set(known) else list(known[is_alike])
        if not found and not (values.name in _CLASS_COLUMNS and value.casefold() in _CLASSES):
            hint = _AS_MISSING if value.upper() in ("NA", "N/A") else suggestion(value, list(known))
            raise ArtiscopeError(f"`{setting}` has '{value}', which no token has for {values.name}. {hint}")
        meant += found
    return meant


def _level_of_value(values: pd.Series, levels: dict[str, list[str]]) -> dict[str, str]:
    level_of: dict[str, str] = {}
    for level, wanted in levels.items():
        for value in _meant(values, wanted, "levels"):
            if level_of.setdefault(value, level) != level:
                raise ArtiscopeError(f"'{value}' is in both the levels {level_of[value]} and {level}. Keep it in one.")
    return level_of


def _median_split(numbers: pd.Series, speakers: pd.Series, column: str) -> tuple[pd.Series, str]:
    by_speaker = numbers.groupby(speakers)
    if (by_speaker.nunique() > 1).any():
        medians = by_speaker.transform("median")
        where = "each speaker's median"
    else:
        medians = by_speaker.first().median()
        where = f"the speakers' median of {medians:g}"
    levels = pd.Series(np.where(numbers > medians, HIGH, LOW), numbers.index)
    return levels, f"{column} is a number, so the level {HIGH} is above {where}, and {LOW} is the rest."


def _require_comparable(column: str, names: list[str], used: set[str]) -> None:
    if len(names) > limits.LEVELS:
        raise ArtiscopeError(
            f"{column} has {len(names)} values, and at most {limits.LEVELS} can be compared. Choose or group some "
            f"with `levels`. They are: {listing(names)}."
        )
    if empty := [name for name in names if name not in used]:
        raise ArtiscopeError(f"no token is left in the level {empty[0]}. Check `levels` and `where`.")
    if len(names) < 2:
        raise ArtiscopeError(
            f"{column} needs two values to compare, and has {listing(names)}. Check `by` and `where`. Words need a "
            "word tier, classes a `phones` table, and stress labels that mark it."
        )
