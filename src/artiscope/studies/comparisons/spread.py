"""Spread as a value for each token, so that it is modelled like any other measure."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import digamma

from artiscope.studies.comparisons.columns import as_text
from artiscope.studies.comparisons.regression import Groups, fit, ratio
from artiscope.studies.comparisons.selection import Keys, Selection

# Words are taken out only if that keeps this share of the degrees of freedom.
_LEAST_KEPT = 0.45
_ROUNDING = 1e-9


class Spreads(NamedTuple):
    """Both are (tokens, channels). The first token of each context has no value."""

    logs: np.ndarray  # their mean over a speaker's level is its log variance, without the bias of few tokens
    ratios: np.ndarray  # the squared departures, over the variance of the speaker's phone


def log_bias(freedom: np.ndarray) -> np.ndarray:
    """By how much the logarithm of a normal sample's variance falls short, on average."""
    half = np.where(freedom > 1, freedom / 2, np.nan)
    return np.log(half) - digamma(half)


def spreads_of(positions: np.ndarray, pulls: list[np.ndarray], selection: Selection) -> Spreads:
    """What is left of the chosen tokens' positions after their level, word, neighbours' `pulls` and covariates."""
    rows = np.flatnonzero(selection.is_chosen)
    keys = selection.keys.of(rows)
    in_levels = [term.values[rows].astype(int) for term in selection.terms if term.levels]
    phones = Groups(keys.speaker, keys.phone)
    cells = Groups(keys.speaker, keys.cell)
    levels = Groups(cells.codes, *in_levels)
    contexts = _contexts(keys, Groups(levels.codes, keys.phone).codes, Groups(keys.phone, *in_levels))

    # The speakers share the slopes of the pulls, which then take next to none of their degrees of freedom.
    values = residuals_of(positions[rows], [pull[rows] for pull in pulls], Groups(keys.phone), contexts)
    lines = [term for term in selection.terms if not term.levels] + selection.covariates
    values = residuals_of(values, [column[rows] for term in lines for column in term.regressors()], phones, contexts)
    squares = _departures(values, contexts) ** 2

    def bias(groups: Groups) -> np.ndarray:
        return log_bias(groups.sums(~np.isnan(squares)))[groups.codes]

    variances = phones.means(squares)
    variances = np.where(variances > _ROUNDING**2, variances, np.nan)[phones.codes]
    ratios = squares / variances
    level_ratios = levels.means(ratios)
    level_ratios = np.where(level_ratios > _ROUNDING**2, level_ratios, np.nan)[levels.codes]
    logs = np.log(variances * level_ratios) + bias(phones) + bias(levels) - bias(cells)
    spreads = Spreads(np.full(positions.shape, np.nan), np.full(positions.shape, np.nan))
    spreads.logs[rows] = logs + ratios / level_ratios - 1
    spreads.ratios[rows] = ratios + 0 * logs
    return spreads


def neighbours_pulls(positions: np.ndarray, tokens: pd.DataFrame, speakers: Groups) -> list[np.ndarray]:
    """For each side that the table has: where the neighbour's phone lies, from the speaker's mean. Zero if unknown.

    Its usual place counts beside the speaker's own. That alone would explain less in those whose own is uncertain.
    """
    phones, names = pd.factorize(tokens.phone)
    own_phones = Groups(speakers.codes, phones)
    centred = speakers.centred(positions)
    # An unknown neighbour has the code -1, which picks the last.
    usual = np.vstack([np.nan_to_num(Groups(phones).means(centred)), np.zeros(positions.shape[1])])
    own = np.zeros((len(speakers), *usual.shape))
    own[speakers.codes[own_phones.firsts], phones[own_phones.firsts]] = np.nan_to_num(own_phones.means(centred))
    sides = [names.get_indexer(as_text(tokens[side])) for side in ("previous", "next") if side in tokens]
    pulls = [own[speakers.codes, side] for side in sides]
    return pulls + [usual[side] for side in sides if len(speakers) > 1]


def _contexts(keys: Keys, sets: np.ndarray, levels: Groups) -> Groups:
    """The words of each of the `sets`, for the phones whose words are repeated enough in each of their `levels`.

    A small level would otherwise be judged by its few commonest words, which may be steadier than the rest.
    """

    def freedom(groups: Groups) -> np.ndarray:
        return np.bincount(levels.codes[groups.firsts], groups.sizes - 1)

    is_too_thin = freedom(Groups(sets, keys.word)) < _LEAST_KEPT * freedom(Groups(sets))
    are_repeated = np.bincount(keys.phone[levels.firsts], is_too_thin) == 0
    return Groups(sets, np.where(are_repeated[keys.phone], keys.word, 0))


def residuals_of(values: np.ndarray, regressors: list[np.ndarray], sets: Groups, contexts: Groups) -> np.ndarray:
    """What is left in each set, scaled up by the degrees of freedom that the regressors took."""
    if not regressors:
        return values
    fitted = fit(values, regressors[-1], regressors[:-1], sets, contexts)
    is_known = ~np.isnan(values)
    freedom = sets.sums(is_known - is_known / contexts.sums(is_known).clip(1)[contexts.codes])
    return fitted.residuals * np.sqrt(ratio(freedom, fitted.residual_freedom))[sets.codes] + 0 * values


def _departures(values: np.ndarray, contexts: Groups) -> np.ndarray:
    """Helmert's residuals: each value less the mean of the earlier ones in its context, at the values' variance.

    Unlike departures from the context's mean, these do not depend on each other, so they can be shuffled.
    """
    is_known = ~np.isnan(values)
    counts = pd.DataFrame(is_known * 1.0).groupby(contexts.codes).cumsum().to_numpy()
    earlier = pd.DataFrame(values).groupby(contexts.codes).cumsum().to_numpy() - values
    return (values - ratio(earlier, counts - 1)) * np.sqrt(ratio((counts - 1).clip(0), counts))
