"""The second stage: the speakers' effects are regressed on what differs between speakers, and tested."""

from typing import NamedTuple

import numpy as np

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.family import Scores
from artiscope.studies.comparisons.regression import Fit, Groups, fit, ratio
from artiscope.studies.comparisons.shuffles import Shuffling
from artiscope.studies.comparisons.speaker_tests import EvenSlope, FlippedSigns, ShuffledSpeakers

_WEIGHING_ROUNDS = 5
_MOST_SKEWNESS = 0.6
_DECIMALS = 10


class GroupTests(NamedTuple):
    scores: Scores  # for each of the contrast's cells
    counts: tuple[np.ndarray, np.ndarray]  # of the speakers in each group
    shuffled: str


def group_tests(contrast: Contrast, first_stage: Fit, shuffling: Shuffling) -> GroupTests:
    """The test depends on the term: none, two groups, or a number that is spread evenly or is skewed."""
    effects = _by_speaker(contrast, first_stage.effect.round(_DECIMALS))
    _, cell_count, column_count = shape = effects.shape
    # A few tokens say little of a speaker's noise, so the speakers share one estimate of it.
    squares = np.nansum(_by_speaker(contrast, first_stage.squares), axis=0)
    freedom = np.nansum(_by_speaker(contrast, first_stage.residual_freedom), axis=0)
    noise = ratio(np.nan_to_num(ratio(squares, freedom)), _by_speaker(contrast, first_stage.information))
    effects = effects.reshape(len(effects), -1)
    regressors = contrast.between
    everyone = Groups(np.zeros(len(effects), int))
    null_residuals = fit(effects, *regressors, everyone).null_residuals + 0 * effects
    weights = _weights(null_residuals, noise.reshape(effects.shape))
    kind: type[FlippedSigns | ShuffledSpeakers] = FlippedSigns
    if (values := len(np.unique(regressors.tested))) == 2:
        kind = ShuffledSpeakers
    elif values > 2 and abs(_skewness(regressors.tested)) < _MOST_SKEWNESS:
        kind = EvenSlope
    elif values > 2:
        weights = weights * _less_for_extremes(regressors.tested)[:, None]
    fitted = fit(effects, *regressors, everyone, weights=weights)
    test = kind(fitted, regressors, weights, noise, shuffling)
    difference, error, freedom = (each.reshape(shape[1:]) for each in (fitted.effect, test.error, test.freedom))
    scores = Scores.untested(difference, error, freedom, shuffling.shuffles)
    for place, columns in enumerate(np.arange(effects.shape[1]).reshape(cell_count, column_count)):
        if test.is_testable[columns].any():
            scores.add(place, test.null_scores(columns), test.is_testable[columns])
    first_counts, other_counts = (count.reshape(cell_count, column_count) for count in test.counts)
    return GroupTests(scores, (first_counts, other_counts), test.shuffled)


def _by_speaker(contrast: Contrast, of_sets: np.ndarray) -> np.ndarray:
    """(speakers, cells, columns), with NaN where a speaker lacks a cell."""
    firsts = contrast.sets.firsts
    cells = np.unique(contrast.keys.cell[firsts], return_inverse=True)[1]
    table = np.full((len(contrast.speakers), cells.max() + 1, of_sets.shape[1]), np.nan)
    table[contrast.speakers.codes[firsts], cells] = of_sets
    return table


def _weights(residuals: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """One over the sum of a speaker's own noise and the variance between speakers; zero where there is no effect.

    That variance is fitted as if there were no effect, so that the weights favour no shuffle.
    """
    is_known = ~np.isnan(residuals)
    excess = np.where(is_known, residuals**2 - noise, 0)
    weights = is_known * 1.0
    for _ in range(_WEIGHING_ROUNDS):
        between = ratio((weights**2 * excess).sum(axis=0), (weights**2).sum(axis=0)).clip(0)
        weights = np.where(is_known, np.nan_to_num(ratio(1, between + noise), nan=1), 0)
        weights = np.nan_to_num(ratio(weights, weights.max(axis=0)))
    return weights


def _skewness(term: np.ndarray) -> float:
    return float(np.mean(((term - term.mean()) / term.std()) ** 3))


def _less_for_extremes(term: np.ndarray) -> np.ndarray:
    """Weights for a skewed term. Its few extreme speakers would decide the slope, and hide their own noise."""
    distances = np.abs(term - np.median(term))
    return (distances.mean() / distances.clip(distances.mean())) ** 2
