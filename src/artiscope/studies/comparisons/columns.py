"""The columns and values of the table of tokens that a comparison names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name, merged_cells_error
from artiscope.corpus.neighbours import PAUSE
from artiscope.corpus.recordings import natural_key
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.settings import Condition
from artiscope.studies.comparisons.study import Study
from artiscope.studies.tokens.context import NOISE

# A speaker need not have every class, so naming one of these is no slip.
_CLASSES = ("vowel", "diphthong", "plosive", "nasal", "fricative", "affricate", "approximant", PAUSE, NOISE)
_CLASS_COLUMNS = ("class", "previous_class", "next_class")
_AS_MISSING = "In the metadata it marks a missing value, so give that level another name there."


def column_of(study: Study, given: str, setting: str) -> pd.Series:
    """The column that a setting means, as text. A missing value is empty."""
    names = [str(name) for name in study.tokens]
    alike = [given] if given in names else [name for name in names if column_name(name) == column_name(given)]
    if not alike:
        hint = suggestion(given, names)
        raise ArtiscopeError(f"`{setting}` has '{given}', which is no column of the table of tokens. {hint}")
    for speaker, merged in study.merged_columns.items():
        if alike[0] in merged:
            raise merged_cells_error(f"the metadata of '{speaker}'", alike[0])
    return as_text(study.tokens[alike[0]])


def as_text(values: pd.Series) -> pd.Series:
    """Whole numbers have no decimals, even in a column of fractions."""
    codes, distinct = pd.factorize(values)
    texts = [f"{value:.10g}" if isinstance(value, float) else str(value) for value in distinct.tolist()]
    # A missing value has the code -1, which picks the last.
    return pd.Series(np.array([*texts, ""], object)[codes], name=values.name, dtype=object)


def as_numbers(texts: pd.Series) -> np.ndarray:
    """NaN for a text that is no finite number."""
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def required_numbers(texts: pd.Series, reason: str) -> np.ndarray:
    """The column's numbers, or a stop at its first word."""
    numbers = as_numbers(texts)
    if len(words := texts[np.isnan(numbers) & (texts != "")]):
        raise ArtiscopeError(f"{reason} needs numbers, and {texts.name} has '{words.iloc[0]}'. Correct one of them.")
    return numbers


def meeting(texts: pd.Series, condition: Condition, setting: str) -> np.ndarray:
    """Which tokens meet the condition. The limits of a range belong to it."""
    is_met = np.ones(len(texts), bool)
    if condition.one_of:
        is_met &= texts.isin(_meant(texts, condition.one_of, setting)).to_numpy()
    if condition.none_of:
        is_met &= ~texts.isin(_meant(texts, condition.none_of, setting)).to_numpy()
    if condition.min is not None:
        is_met &= required_numbers(texts, "`min`") >= condition.min
    if condition.max is not None:
        is_met &= required_numbers(texts, "`max`") <= condition.max
    return is_met


def _meant(values: pd.Series, wanted: Sequence[str], setting: str) -> list[str]:
    """The column's values that the config means: as written, or else in another letter case or as the same number."""
    known = sorted(set(values) - {""}, key=natural_key)
    meant = []
    for value in wanted:
        found = [value] if value in known else [each for each in known if _is_alike(each, value)]
        if not found and not (values.name in _CLASS_COLUMNS and value.casefold() in _CLASSES):
            hint = _AS_MISSING if value.upper() in ("NA", "N/A") else suggestion(value, known)
            raise ArtiscopeError(f"`{setting}` has '{value}', which no token has for {values.name}. {hint}")
        meant += found
    return meant


def _is_alike(first: str, second: str) -> bool:
    try:
        return float(first) == float(second)
    except ValueError:
        return first.casefold() == second.casefold()
