"""The terms of a comparison's model: a column with levels, or a column of numbers with a slope."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.recordings import natural_key
from artiscope.english import listing
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.columns import as_numbers, meeting, required_numbers
from artiscope.studies.comparisons.settings import Condition
from artiscope.support import limits

# A column of numbers with more values than this is a quantity, not a set of conditions.
MOST_NUMBERED_LEVELS = 6
# These hold names, even where the names are numbers.
_NAMES = ("phone", "speaker", "word", "utterance")
Pair = tuple[str, str]
NO_PAIR = ("", "")


class Term(NamedTuple):
    column: str
    levels: list[str]  # none for a slope
    values: np.ndarray  # for each token: the place of its level in `levels`, or its number; NaN if it has neither

    @property
    def pairs(self) -> list[Pair]:
        """The pairs of levels that are compared. A slope has one, without names."""
        return list(combinations(self.levels, 2)) or [NO_PAIR]

    @property
    def labels(self) -> np.ndarray:
        """Each token's level; empty for a slope, and for a token without a level."""
        if not self.levels:
            return np.full(len(self.values), "", object)
        places = np.nan_to_num(self.values, nan=len(self.levels)).astype(int)
        return np.array([*self.levels, ""], object)[places]

    def contrast(self, pair: Pair) -> np.ndarray:
        """A column whose coefficient is the first level less the second, or the slope. NaN for other tokens."""
        if not self.levels:
            return self.values
        first, second = (self.values == self.levels.index(level) for level in pair)
        return np.where(first | second, first - 0.5, np.nan)

    def regressors(self) -> list[np.ndarray]:
        """Columns that together allow for the term. With levels, they are zero at the levels' average."""
        if not self.levels:
            return [self.values]
        is_last = self.values == len(self.levels) - 1
        unknown = 0 * self.values
        return [unknown + (self.values == place) - is_last for place in range(len(self.levels) - 1)]


def tested_term(texts: pd.Series, is_wanted: np.ndarray, levels: dict[str, Condition], *, is_slope: bool) -> Term:
    """The term of `by` or of `interaction`. Only the wanted tokens decide which levels there are."""
    column = str(texts.name)
    if is_slope:
        term = Term(column, [], required_numbers(texts, "a `slope`"))
    elif levels:
        term = _with_levels(texts, levels)
    else:
        term = _as_found(texts, is_wanted, MOST_NUMBERED_LEVELS)
    if len(term.levels) > limits.LEVELS:
        raise ArtiscopeError(
            f"{column} has {len(term.levels)} values, and at most {limits.LEVELS} can be compared. Choose or group "
            f"some with `levels`. They are: {listing(term.levels)}."
        )
    return term


def covariate(texts: pd.Series, is_wanted: np.ndarray) -> Term:
    """A term of `adjust_for`: a straight line for numbers, and otherwise a level for each value."""
    term = _as_found(texts, is_wanted, 0)
    if len(term.levels) > limits.ADJUSTED_LEVELS:
        raise ArtiscopeError(
            f"`adjust_for` has {term.column}, with {len(term.levels)} values, and at most {limits.ADJUSTED_LEVELS} can "
            "be allowed for. Take it out: words and speakers are always allowed for."
        )
    return term


def require_comparable(term: Term, is_chosen: np.ndarray) -> None:
    """Stop unless the chosen tokens have every level, and at least two values."""
    used = np.unique(term.values[is_chosen])
    if empty := [name for place, name in enumerate(term.levels) if place not in used]:
        raise ArtiscopeError(f"no token is left in the level {empty[0]}. Check `levels`, `where` and `adjust_for`.")
    if len(used) < 2:
        raise ArtiscopeError(
            f"{term.column} needs two values to compare, and has {listing(term.levels or used)}. Check `by` and "
            "`where`. Words need a word tier, classes a `phones` table, and stress labels that mark it."
        )


def _as_found(texts: pd.Series, is_wanted: np.ndarray, most_numbered_levels: int) -> Term:
    present = pd.Series(list(set(texts[is_wanted]) - {""}), dtype=object)
    is_number = ~np.isnan(as_numbers(present))
    are_numbers = is_number.all() and len(present) > most_numbered_levels
    # A stray word among many numbers is a slip, and must not turn them all into levels.
    has_slip = is_number.sum() > max(MOST_NUMBERED_LEVELS, len(present) / 2)
    if texts.name not in _NAMES and (are_numbers or has_slip):
        required_numbers(texts[is_wanted], "a slope")
        return Term(str(texts.name), [], as_numbers(texts))
    names = sorted(present, key=natural_key)
    places = pd.Index(names, dtype=object).get_indexer(texts)
    return Term(str(texts.name), names, np.where(places >= 0, places, np.nan))


def _with_levels(texts: pd.Series, levels: dict[str, Condition]) -> Term:
    names = list(levels)
    places = np.full(len(texts), np.nan)
    for place, (name, condition) in enumerate(levels.items()):
        is_inside = meeting(texts, condition, "levels") & (texts != "").to_numpy()
        if len(twice := np.flatnonzero(is_inside & ~np.isnan(places))):
            earlier = names[int(places[twice[0]])]
            raise ArtiscopeError(f"'{texts[twice[0]]}' is in both the levels {earlier} and {name}. Keep it in one.")
        places[is_inside] = place
    return Term(str(texts.name), names, places)
