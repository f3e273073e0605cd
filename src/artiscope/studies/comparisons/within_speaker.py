"""The test of each speaker's own effects: the term is shuffled among the units that it was assigned to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from artiscope.studies.comparisons.confounding import Timing
from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.effects import Effects
from artiscope.studies.comparisons.family import Scores
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.shuffles import Deals, Shuffling

FEWEST_TOKENS = 5
_LEAST_FREEDOM = 3
# With this many recordings in each level, they are shuffled whole even if they are long.
_ENOUGH_RECORDINGS = 6
# With so many degrees of freedom, t is a normal score.
_NORMAL = 1e9


class OwnTests(NamedTuple):
    scores: Scores  # for each of the contrast's sets; the difference is NaN where a level has too few tokens
    counts: tuple[np.ndarray, np.ndarray]  # of the tokens in each level
    shuffled: np.ndarray  # for each set, the name of what was shuffled


class _Blocks(NamedTuple):
    name: str
    groups: Groups


def own_tests(
    contrast: Contrast,
    effects: Effects,
    ratios: np.ndarray | None,
    timings: Sequence[Timing],
    names: Sequence[str],
    shuffling: Shuffling,
    *,
    is_of_pieces: bool,
) -> OwnTests:
    """`ratios` are given for spread. `names` are the study's speakers."""
    keys, sets, fit = contrast.keys, contrast.sets, effects.fit
    term = contrast.within.tested
    is_known = ~np.isnan(effects.values)
    has_two_levels = len(np.unique(term)) == 2
    sides = (term == term.max(), term == term.min()) if has_two_levels else (term == term, term == term)
    first_counts, other_counts = (sets.sums(is_known & side[:, None]) for side in sides)
    is_enough = np.minimum(first_counts, other_counts) >= FEWEST_TOKENS * (1 if has_two_levels else 2)
    is_log_ratio = ratios is not None and has_two_levels
    error, freedom = fit.error, fit.freedom
    if is_log_ratio:
        error, freedom = np.sqrt(ratio(2, fit.information)), np.array(_NORMAL)
    elif is_of_pieces:
        # A few pieces may hold all of the error, as those with the extreme tokens do for a range. Only those count.
        squares = (fit.basis[-1] * fit.residuals) ** 2
        freedom = np.fmin(freedom, ratio(sets.sums(squares) ** 2, sets.sums(squares**2)))
    elif not has_two_levels:
        # A few tokens with extreme values may decide a slope, so its error is the more careful HC3.
        error = np.sqrt(ratio(sets.sums((fit.basis[-1] * fit.residuals / fit.room) ** 2), fit.information)) + 0 * error
    scores = Scores.untested(np.where(is_enough, fit.effect, np.nan), error, freedom, shuffling.shuffles)
    is_testable = ~np.isnan(scores.difference) & (fit.freedom >= _LEAST_FREEDOM)
    if (is_known == is_known[:, :1]).all():
        is_known = is_known[:, :1]

    shuffled = np.full(len(sets), "", object)
    rows_of_sets = sets.rows()
    block_of = np.zeros(len(term), int)
    for own, timing in zip(contrast.speakers.rows(), timings, strict=True):
        name = names[keys.speaker[own[0]]]
        common = _common_blocks(term[own], keys.utterance[own], keys.unit[own], timing)
        if common:
            block_of[own] = common.groups.codes
            deals = Deals(term[own][common.groups.firsts], shuffling.shuffles, shuffling.random(name))
        random = shuffling.random(name, "phones")
        for place in np.unique(sets.codes[own]):
            rows = rows_of_sets[place]
            blocks = common or _blocks_of_phone(term[rows], keys.unit[rows])
            shuffled[place] = blocks.name
            if not common:
                block_of[rows] = blocks.groups.codes
                deals = Deals(term[rows][blocks.groups.firsts], shuffling.shuffles, random)
            if not is_testable[place].any() or deals.arrangements < 1 / shuffling.significance:
                continue
            if ratios is not None and is_log_ratio:
                null = deals.spread_scores(np.nan_to_num(ratios[rows]) * is_known[rows], is_known[rows], block_of[rows])
            else:
                null = deals.scores(fit.null_residuals[rows], is_known[rows], block_of[rows])
            # The tokens of one block are alike, so the scores scatter more than those of single tokens would.
            scores.add(place, null, is_testable[place], rescale=True)
    return OwnTests(scores, (first_counts, other_counts), shuffled)


def _has_one_value(term: np.ndarray, groups: Groups) -> bool:
    return bool((term == term[groups.firsts][groups.codes]).all())


def _common_blocks(term: np.ndarray, utterances: np.ndarray, units: np.ndarray, timing: Timing) -> _Blocks | None:
    """Tokens of one run or recording are alike, so they keep together wherever the term allows it."""
    if timing.runs is not None:
        return _Blocks("run", Groups(timing.runs))
    by_utterance = Groups(utterances)
    by_unit = Groups(units)
    if _has_one_value(term, by_utterance):
        is_high = term[by_utterance.firsts] > term.mean()
        if min(is_high.sum(), (~is_high).sum()) >= _ENOUGH_RECORDINGS or len(by_utterance) == len(by_unit):
            return _Blocks("utterance", by_utterance)
    return _Blocks("unit", by_unit) if _has_one_value(term, by_unit) else None


def _blocks_of_phone(term: np.ndarray, units: np.ndarray) -> _Blocks:
    by_unit = Groups(units)
    return _Blocks("unit", by_unit) if _has_one_value(term, by_unit) else _Blocks("token", Groups(np.arange(len(term))))
