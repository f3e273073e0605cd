"""Does a difference hold beyond the words that were recorded? Speakers who read one list all share its habits."""

from dataclasses import astuple, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.effects import Effects
from artiscope.studies.comparisons.family import Scores
from artiscope.studies.comparisons.regression import Groups, fit, ratio
from artiscope.studies.comparisons.shuffles import Deals, Shuffling, StudentDraws, arrangements
from artiscope.studies.comparisons.words import words_of

# With one word in each level, the finding is about those two.
_FEWEST_WORDS = 3
# Words that can be dealt out in fewer ways are tested by Student's t, since shuffles could show little.
_ENOUGH_ARRANGEMENTS = 5000


class WordTests(NamedTuple):
    """For some sets of a contrast's tokens: each speaker's cells, or the cells of all speakers together."""

    words: np.ndarray  # how many each set has
    needs_words: np.ndarray  # whether its levels have different words, so that the difference must hold over them
    needs_runs: np.ndarray  # or else over the runs that the speakers share
    scores: Scores  # of that second test
    p_shared: np.ndarray  # (sets, columns): uncorrected, of the test over the words that the levels share


def word_tests(
    contrast: Contrast, effects: Effects, sets: Groups, differ: np.ndarray, shuffling: Shuffling, *, is_group: bool
) -> WordTests:
    """`differ` tells for each token whether the contrast is a property of its cell's words."""
    words = Groups(sets.codes, contrast.keys.word)
    of_word = Groups(sets.codes[words.firsts])
    is_needed = differ[sets.firsts] & (of_word.sizes >= _FEWEST_WORDS)
    unknown = np.full((len(sets), effects.values.shape[1]), np.nan)
    scores = Scores.untested(unknown, unknown, unknown, shuffling.shuffles)
    if is_needed.any():
        scores = _over_different_words(contrast, effects.values, sets, is_needed, shuffling)
    p_shared = unknown
    if (could_share := ~differ[sets.firsts] & (of_word.sizes >= _FEWEST_WORDS)).any():
        p_shared = _over_shared_words(contrast, effects, words, of_word, is_group=is_group)
        p_shared[~could_share] = np.nan
    return WordTests(of_word.sizes, is_needed, np.zeros_like(is_needed), scores, p_shared)


def with_shared_runs(
    tests: WordTests, contrast: Contrast, effects: Effects, runs: np.ndarray, shuffling: Shuffling
) -> WordTests:
    """Speakers who had the same runs of levels may share their drift too, so the runs stand in for words."""
    by_run = replace(contrast, keys=contrast.keys._replace(word=Groups(contrast.keys.cell, runs).codes))
    cells = Groups(contrast.keys.cell)
    needs_runs = words_of(by_run).differ_in_study[cells.firsts] & ~tests.needs_words
    if not needs_runs.any():
        return tests
    residuals = effects.fit.null_residuals + 0 * effects.values
    over_runs = _over_different_words(by_run, residuals, cells, needs_runs, shuffling)
    both = zip(astuple(over_runs), astuple(tests.scores), strict=True)
    scores = Scores(*(np.where(needs_runs[:, None], *pair) for pair in both))
    return tests._replace(needs_runs=needs_runs, scores=scores)


def _over_different_words(
    contrast: Contrast, values: np.ndarray, sets: Groups, is_needed: np.ndarray, shuffling: Shuffling
) -> Scores:
    """The same regression, with each word's mean in place of its tokens."""
    term, others = contrast.whole
    has_two_levels = len(np.unique(term)) == 2
    words = Groups(sets.codes, contrast.keys.word, (term == term.max()) & has_two_levels)
    if contrast.is_within:
        values = _without_speakers(values, contrast.sets, words)
        others = [_without_speakers(column[:, None], contrast.sets, words) for column in others]
    means = words.means(values)
    term = term[words.firsts] if has_two_levels else words.means(term)
    of_word = Groups(sets.codes[words.firsts])
    fitted = fit(means, term, [words.means(column).round(9) for column in others], of_word, of_word)
    scores = Scores.untested(fitted.effect, fitted.error, fitted.freedom, shuffling.shuffles)

    for place, rows in enumerate(of_word.rows()):
        if not is_needed[place]:
            continue
        random = shuffling.random("words", str(place))
        residuals = fitted.null_residuals[rows]
        is_known = ~np.isnan(means[rows])
        freedom = fitted.residual_freedom[place]
        if arrangements(term[rows]) >= _ENOUGH_ARRANGEMENTS:
            null = Deals(term[rows], shuffling.shuffles, random).scores(residuals, is_known, np.arange(len(rows)))
        else:
            scores.error[place] = np.sqrt(ratio(fitted.squares[place], freedom * fitted.information[place]))
            scores.freedom[place] = freedom
            null = StudentDraws(len(rows), shuffling.shuffles, random).scores(residuals, freedom.clip(1))
        scores.add(place, null, (freedom > 0) & (scores.freedom[place] >= 1) & ~np.isnan(fitted.effect[place]))
    return scores


def _without_speakers(values: np.ndarray, speakers: Groups, words: Groups) -> np.ndarray:
    """Less each speaker's own level, which is judged against the words that they said."""
    centred = speakers.centred(values)
    return values - speakers.means(values - words.means(centred)[words.codes])[speakers.codes]


def _over_shared_words(
    contrast: Contrast, effects: Effects, words: Groups, of_word: Groups, *, is_group: bool
) -> np.ndarray:
    """The p-value of Student's t over the words' own effects, each in units of its standard error."""
    first_stage = effects.fit
    codes = contrast.sets.codes
    if contrast.is_within:
        term = first_stage.basis[-1] * np.sqrt(first_stage.information)[codes]
        adjusted = first_stage.null_residuals + 0 * effects.values
    else:
        term = np.ones((len(codes), 1))
        adjusted = first_stage.residuals + first_stage.effect[codes] + 0 * effects.values
    others = []
    if is_group and contrast.is_between:
        others = [term]
        term = term * contrast.between.tested[contrast.speakers.codes, None]
    by_word = fit(adjusted, term.round(9), others, words)
    sizes = by_word.effect * np.sqrt(by_word.information)
    overall = fit(sizes, np.ones(len(words)), [], of_word)
    freedom = np.where(overall.residual_freedom >= _FEWEST_WORDS - 1, overall.residual_freedom, np.nan)
    return 2 * stdtr(freedom, -np.abs(ratio(overall.effect, overall.error)))
