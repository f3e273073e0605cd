"""How a term lies in the order of recording. One that changes slowly looks like the sensors' drift, and the reverse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.selection import Keys, Selection
from artiscope.studies.comparisons.study import Study

# A random order passes each of these normal scores once in a thousand times.
_ALIKE = 3.1
_TRENDING = 3.3
# Neighbours that correlate by this much change level half as often as by chance.
_HALF_AS_OFTEN = 0.5
_LEAST_BETWEEN_UNITS = 0.25  # of a term's variance
_FEW_WORDS = 0.5  # of the tokens
_FEWEST_RUNS = 10
_STAGES = 12
# The share of the speakers by which one order of the blocks may outnumber the other, and still be counterbalanced.
_MOST_IMBALANCE = 0.34
_FEWEST_PHONES = 4
_NEARLY_ALL = 0.75
_STANDARD_ERRORS = 3.5


class Timing(NamedTuple):
    """Of a contrast in one speaker."""

    runs: np.ndarray | None = None  # each token's run of one level, where runs must be shuffled whole
    course: np.ndarray | None = None  # the term at each stage of the session, where it cannot be told from drift
    shift: str = ""  # what all phones share, where the order of recording is unknown

    @property
    def is_confounded(self) -> bool:
        """Whether drift could pass for the effect."""
        return self.course is not None


def changes_slowly(values: np.ndarray) -> bool:
    """Whether values in the order of recording come in runs, or rise or fall."""
    if np.ptp(values) < 1e-9 * np.abs(values).max(initial=1):
        return False
    centred = values - values.mean()
    likeness = centred[1:] @ centred[:-1] / (centred @ centred)
    trend = np.corrcoef(values, np.arange(len(values)))[0, 1]
    root = np.sqrt(len(values))
    is_one_step = np.count_nonzero(np.diff(values)) == 1
    return bool(likeness > min(_HALF_AS_OFTEN, _ALIKE / root) or abs(trend) > _TRENDING / root or is_one_step)


def may_be_corrected(selection: Selection, contrasts: Sequence[Contrast]) -> bool:
    """Whether drift correction can do no harm. It would take away an effect that changes slowly."""
    if selection.cells == [""]:
        # Over pooled phones, the errors of the correction add up.
        return False
    keys = selection.keys
    units = Groups(keys.unit)
    has_chosen = (units.sums(selection.is_chosen) > 0) * 1.0
    if any(changes_slowly(has_chosen[rows]) for rows in Groups(keys.speaker[units.firsts]).rows()):
        return False
    for contrast in contrasts:
        for column in (contrast.within.tested, *contrast.within.others):
            for rows in contrast.speakers.rows():
                if _slow_tokens(column[rows], contrast.keys.of(rows)).any():
                    return False
    return True


def timings_of(contrast: Contrast, selection: Selection, study: Study) -> list[Timing]:
    """One for each of the contrast's speakers."""
    timings = []
    for rows in contrast.speakers.rows():
        term = contrast.within.tested[rows]
        timing = _timing(term, contrast.keys.of(rows))
        if study.is_audio:
            timing = timing._replace(course=None)
        name = selection.speakers[contrast.keys.speaker[rows[0]]]
        if name in study.unordered and timing.runs is None and not timing.is_confounded and len(np.unique(term)) == 2:
            tokens = study.tokens.iloc[contrast.rows[rows]][["phone"]]
            tokens = tokens.assign(unit=contrast.keys.unit[rows], is_first=term == term.max())
            if len(shifts := _shared_shifts(tokens, study.positions).abs()):
                unit = "" if shifts.idxmax() in study.units else " mm"
                # Which block came first is unknown, so the speakers cannot be shown to be counterbalanced.
                timing = Timing(
                    course=np.ones(_STAGES), shift=f"{shifts.max():.1f}{unit} ({shifts.idxmax()} of {name})"
                )
        timings.append(timing)
    return timings


def run_numbers(contrast: Contrast, timings: Sequence[Timing]) -> np.ndarray:
    """For each of the contrast's tokens, its run, counted from 1 in each speaker; 0 where a speaker has no runs."""
    numbers = np.zeros(len(contrast.rows), int)
    for rows, timing in zip(contrast.speakers.rows(), timings, strict=True):
        if timing.runs is not None:
            numbers[rows] = timing.runs
    return numbers


def is_group_confounded(contrast: Contrast, timings: Sequence[Timing]) -> bool:
    """Drift cancels out over speakers who had the levels in opposite orders, and between groups who had one order."""
    weights = contrast.between.tested
    if contrast.is_between:
        weights = weights - weights.mean()
    courses = np.array([np.zeros(_STAGES) if timing.course is None else timing.course for timing in timings])
    left_over = np.sqrt(np.mean((weights @ courses) ** 2))
    return bool(left_over > _MOST_IMBALANCE * np.abs(weights).sum())


def _slow_tokens(term: np.ndarray, keys: Keys) -> np.ndarray:
    """A speaker's tokens in which the term changes slowly: all, those of the few words it changes in, or none."""
    words = Groups(keys.word)
    does_change = words.sums(term != term[words.firsts][words.codes])[words.codes] > 0
    everything = np.ones(len(term), bool)
    for tokens in (everything, does_change) if 0 < does_change.mean() < _FEW_WORDS else (everything,):
        units = Groups(keys.unit[tokens])
        by_unit = units.means(term[tokens])
        # A term that varies mostly within units, as a context does, has next to nothing in common with drift.
        if by_unit[units.codes].var() > _LEAST_BETWEEN_UNITS * term[tokens].var() and changes_slowly(by_unit):
            return tokens
    return ~everything


def _timing(term: np.ndarray, keys: Keys) -> Timing:
    is_slow = _slow_tokens(term, keys)
    if not is_slow.any():
        return Timing()
    units = Groups(keys.unit[is_slow])
    by_unit = units.means(term[is_slow])
    is_new_run = np.r_[True, ~np.isclose(np.diff(by_unit), 0)]
    is_one_value_a_unit = is_slow.all() and np.allclose(term, by_unit[units.codes])
    if is_one_value_a_unit and is_new_run.sum() >= _FEWEST_RUNS and not changes_slowly(by_unit[is_new_run]):
        return Timing(runs=is_new_run.cumsum()[units.codes])
    stages = np.repeat(by_unit - by_unit.mean(), _STAGES).reshape(_STAGES, -1).mean(axis=1)
    return Timing(course=stages / np.sqrt(np.mean(stages**2)).clip(1e-12))


def _shared_shifts(tokens: pd.DataFrame, positions: pd.DataFrame) -> pd.Series:
    """The channels on which nearly all phones clearly differ in the same way, each with its size.

    `tokens` have `phone`, `unit` and `is_first`. A sensor that has moved between two blocks gives such a shift.
    """
    if tokens.phone.nunique() < _FEWEST_PHONES or tokens.groupby("unit").is_first.nunique().max() > 1:
        return pd.Series(dtype=float)
    positions = positions.loc[tokens.index]
    first, second = (positions[side].groupby(tokens.phone).mean() for side in (tokens.is_first, ~tokens.is_first))
    by_phone = (first - second).dropna(how="all")
    residuals = positions - positions.groupby(tokens.phone).transform("mean")
    by_level = residuals.groupby([tokens.is_first, tokens.unit]).mean().groupby(level=0)
    shifts = by_level.mean().diff().iloc[-1]
    is_clear = shifts.abs() > _STANDARD_ERRORS * np.sqrt((by_level.sem() ** 2).sum(skipna=False))
    is_shared = (by_phone / shifts > 1 / 3).mean() >= _NEARLY_ALL
    return by_phone.median()[is_clear & is_shared & (len(by_phone) >= _FEWEST_PHONES)]
