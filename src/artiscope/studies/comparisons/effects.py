"""The first stage: each speaker's effect, or their level if the contrast is between speakers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.regression import Fit, Groups, fit
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.words import repeated_words, without_words

_POLISHES = 4
# Less of a covariate's standard deviation than this is left by rounding alone.
_NEGLIGIBLE = 1e-4


class Effects(NamedTuple):
    values: np.ndarray  # (the contrast's tokens, columns)
    fit: Fit  # for each of the contrast's sets


def speaker_effects(contrast: Contrast, values: np.ndarray, kinds: np.ndarray) -> Effects:
    """`kinds` are the words or phones whose own effects are taken out."""
    tested, others = contrast.within
    covariates = contrast.covariate_columns(is_within=True)
    if not contrast.is_within:
        return Effects(values, _levels(values, others, covariates, contrast.keys.cell, kinds, contrast.sets))
    intercepts = Groups(contrast.keys.speaker, kinds)
    return Effects(values, fit(values, tested, [*others, *covariates], contrast.sets, intercepts))


def speaker_centres(positions: np.ndarray, phones: np.ndarray, selection: Selection) -> np.ndarray:
    """(speakers, channels): where each speaker's phones lie as a whole, since sensors are never glued alike.

    It is the speaker's median departure from the phones' usual places, so that a shift of one phone hardly moves it.
    All the speech counts, whether it is chosen or not. A speaker with one phone has no centre.
    """
    within = [term for term in selection.covariates if selection.varies_within_speakers(term.values)]
    covariates = [column for term in within for column in term.regressors()]
    rows = np.flatnonzero(~np.isnan(sum(covariates, np.zeros(len(phones)))))
    keys = selection.keys.of(rows)
    phones = phones[rows]
    sets = Groups(keys.speaker, phones)
    kinds = repeated_words(phones, Groups(phones, keys.word).codes)
    levels = _levels(positions[rows], [], [column[rows] for column in covariates], phones, kinds, sets).effect

    table = pd.DataFrame(levels)
    of_speaker = keys.speaker[sets.firsts]
    of_phone = phones[sets.firsts]
    centres = table.groupby(of_speaker).transform("mean")
    for _ in range(_POLISHES):
        usual = (table - centres).groupby(of_phone).transform("mean")
        centres = (table - usual).groupby(of_speaker).transform("median")
    has_several = table.groupby(of_speaker).count() > 1
    return centres.groupby(of_speaker).first().where(has_several).reindex(range(len(selection.speakers))).to_numpy()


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
    regressors = list(others)
    if covariates:
        whole = np.column_stack(covariates)
        left = by_cell.centred(without_words(whole, kinds, sets, by_cell))
        regressors += list(np.where(np.abs(left) > _NEGLIGIBLE * whole.std(axis=0), left, 0).T)
    return fit(values, np.ones(len(values)), regressors, sets)
