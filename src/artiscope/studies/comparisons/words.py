"""How a contrast lies among the words. Tokens of one word are alike, so words must be allowed for."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.linalg import splu
from scipy.special import chdtrc

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.selection import Keys

_UNEVEN = 0.01
# A term is a property of the words if it varies within them by less than this share of what chance would give.
_LEAST_WITHIN = 0.2
# This settles what the data leave open, where speakers share no words: the difference stays with the speakers.
_RIDGE = 1e-7


class Words(NamedTuple):
    """Each has a value for each of a contrast's tokens."""

    kinds: np.ndarray  # the word or phone whose effect is taken out
    phones: np.ndarray  # the same without the words
    # The word whose effect must be fitted over all speakers, since each has it in one level only; else the cell.
    counterbalanced: np.ndarray
    # Whether in the token's cell the contrast is a property of the words.
    differ_in_speakers: np.ndarray
    differ_in_study: np.ndarray


def words_of(contrast: Contrast) -> Words:
    """Words get effects of their own wherever the contrast varies within them, and so do pooled phones."""
    keys = contrast.keys
    everyone = 0 * keys.speaker
    is_uneven, differ_in_study = _keeps_to(keys.word, contrast.whole.tested, keys, everyone)
    # The first stage sees only the part of the contrast that varies within speakers.
    term = contrast.within.tested if contrast.is_within else contrast.whole.tested
    differ_for_all = differ_in_study
    if contrast.is_within and contrast.is_between:
        is_uneven, differ_for_all = _keeps_to(keys.word, term, keys, everyone)
    scope = keys.speaker if contrast.is_within else everyone
    differ_in_speakers = differ_for_all | _keeps_to(keys.word, term, keys, scope)[1]

    # A word that is said once tells nothing beside an effect of its own, so such words share one. But where words
    # keep to levels, a word that each speaker says once would bring its effect into every speaker's difference.
    is_repeated = np.where(is_uneven, _is_repeated(keys.word), _is_repeated(scope, keys.word))
    words = np.where(is_repeated & ~differ_in_speakers, keys.word + 1, 0)
    phones = keys.phone
    if keys.phone.any() and not keys.cell.any():
        phones = np.where(_keeps_to(keys.phone, term, keys, scope)[1], 0, phones)
    by_phone = Groups(keys.cell, phones).codes
    counterbalanced = repeated_words(keys.cell, np.where(differ_in_speakers & ~differ_for_all, keys.word + 1, 0))
    return Words(Groups(by_phone, words).codes, by_phone, counterbalanced, differ_in_speakers, differ_in_study)


def repeated_words(phones: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A number for each word of each phone. The words that are said once share one."""
    return Groups(phones, np.where(_is_repeated(words), words + 1, 0)).codes


def without_words(values: np.ndarray, kinds: np.ndarray, sets: Groups, cells: Groups) -> np.ndarray:
    """The values less their words' effects, which are fitted over all speakers with a term for each of the `sets`."""
    if kinds.max() + 1 == len(cells):
        return values
    rows = np.arange(len(values))
    of_sets, of_words = (csr_array((np.ones(len(rows)), (rows, codes))) for codes in (sets.codes, kinds))
    regressors = hstack([of_sets, of_words], format="csr")
    ridge = diags_array(np.r_[np.full(len(sets), _RIDGE**2), np.full(of_words.shape[1], _RIDGE)])
    is_known = ~np.isnan(values)
    columns_by_rows: dict[bytes, list[int]] = {}
    for column in range(values.shape[1]):
        columns_by_rows.setdefault(is_known[:, column].tobytes(), []).append(column)

    effects = np.empty(values.shape)
    centred = sets.centred(values)
    for columns in columns_by_rows.values():
        known = is_known[:, columns[0]]
        own = regressors[known]
        solver = splu((own.T @ own + ridge).tocsc(), permc_spec="MMD_AT_PLUS_A")
        effects[:, columns] = solver.solve(own.T @ centred[known][:, columns])[len(sets) + kinds]
    return values - cells.centred(np.where(is_known, effects, np.nan))


def _is_repeated(*keys: np.ndarray) -> np.ndarray:
    groups = Groups(*keys)
    return groups.sizes[groups.codes] > 1


def _keeps_to(kinds: np.ndarray, term: np.ndarray, keys: Keys, scope: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each token's cell: whether repeated kinds keep to values of the term, and whether they do so almost wholly.

    Kinds are counted apart in each `scope`. For two levels, the first answer is Pearson's chi-squared test.
    """
    said = Groups(kinds, keys.unit, np.unique(term, return_inverse=True)[1]).firsts
    cells = keys.cell[said]
    sets = Groups(scope[said], cells)
    centred = sets.centred(term[said])
    variances = sets.means(centred**2)[sets.codes]
    does_vary = variances > 1e-12 * np.mean(term**2)
    scores = np.where(does_vary, ratio(centred, np.sqrt(variances)), 0)
    groups = Groups(sets.codes, kinds[said])
    is_counted = (groups.sizes > 1) & does_vary[groups.firsts]

    def total(of_kinds: np.ndarray) -> np.ndarray:
        return np.bincount(cells[groups.firsts], of_kinds * is_counted)

    between = total(groups.sums(scores) ** 2 / groups.sizes)
    within = total(groups.sums(scores**2)) - between
    repeated = total(np.ones(len(groups)))
    is_uneven = (repeated > 1) & ((chdtrc(repeated, between) < _UNEVEN) | np.isclose(within, 0))
    is_property = is_uneven & (within < _LEAST_WITHIN * total(groups.sizes - 1))
    return is_uneven[keys.cell], is_property[keys.cell]
