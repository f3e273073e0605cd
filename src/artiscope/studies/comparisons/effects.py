"""The first stage: each speaker's effect, or their level if the contrast is between speakers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.distributions.centres import steady_centres
from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.regression import Fit, Groups, fit
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.words import Words, repeated_words, without_words

# Less of a covariate's standard deviation than this is left by rounding alone.
_NEGLIGIBLE = 1e-4


class Effects(NamedTuple):
    values: np.ndarray  # (the contrast's tokens, columns)
    fit: Fit  # for each of the contrast's sets


def speaker_effects(contrast: Contrast, values: np.ndarray, words: Words) -> Effects:
    """The regression in each speaker's cells."""
    tested, others = contrast.within
    covariates = contrast.covariate_columns(is_within=True)
    keys, sets = contrast.keys, contrast.sets
    if not contrast.is_within:
        return Effects(values, _levels(values, others, covariates, keys.cell, words.kinds, sets))
    adjusted = values
    regressors = [tested, *others, *covariates]
    cells = Groups(keys.cell)
    if words.counterbalanced.max() >= len(cells):
        adjusted = without_words(values, words.counterbalanced, sets, cells)
        regressors = _left_by_words(regressors, words.counterbalanced, sets, cells)
    return Effects(values, fit(adjusted, regressors[0], regressors[1:], sets, Groups(keys.speaker, words.kinds)))


def speaker_centres(positions: np.ndarray, phones: np.ndarray, selection: Selection) -> np.ndarray:
    """(speakers, channels): where each speaker's phones lie as a whole, since sensors are never glued alike.

    All the speech counts, whether it is chosen or not.
    """
    within = [term for term in selection.covariates if selection.varies_within_speakers(term.values)]
    covariates = [column for term in within for column in term.regressors()]
    rows = np.flatnonzero(~np.isnan(sum(covariates, np.zeros(len(phones)))))
    keys = selection.keys.of(rows)
    phones = phones[rows]
    sets = Groups(keys.speaker, phones)
    kinds = repeated_words(phones, Groups(phones, keys.word).codes)
    levels = _levels(positions[rows], [], [column[rows] for column in covariates], phones, kinds, sets).effect
    centres = steady_centres(pd.DataFrame(levels), keys.speaker[sets.firsts], phones[sets.firsts])
    return centres.reindex(range(len(selection.speakers))).to_numpy()


def _levels(
    values: np.ndarray,
    others: Sequence[np.ndarray],
    covariates: Sequence[np.ndarray],
    cells: np.ndarray,
    kinds: np.ndarray,
    sets: Groups,
) -> Fit:
    """Each set's own prediction for the usual words, at its cell's mean of the covariates, with `others` at zero."""
    by_cell = Groups(cells)
    values = without_words(values, kinds, sets, by_cell)
    covariates = _left_by_words(covariates, kinds, sets, by_cell) if covariates else []
    return fit(values, np.ones(len(values)), [*others, *covariates], sets)


def _left_by_words(columns: Sequence[np.ndarray], kinds: np.ndarray, sets: Groups, cells: Groups) -> list[np.ndarray]:
    """Regressors, centred in each cell. Values that lose their words' effects need regressors that have lost theirs."""
    whole = np.column_stack(columns)
    left = cells.centred(without_words(whole, kinds, sets, cells))
    return list(np.where(np.abs(left) > _NEGLIGIBLE * whole.std(axis=0), left, 0).T)
