"""Measures of a whole speaker, in the one model.

Each speaker's level has one value. It is spread over a few tokens, which each stand for a piece of the speech. Their
mean is the value, and their scatter shows its error. So they are tested and averaged like the values of any measure.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.english import counted, listing
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.design import Design, designs_of
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.selection import Keys, Selection
from artiscope.studies.comparisons.shuffles import random_for
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.subsamples import (
    Quotas,
    departures,
    mean_of_subsamples,
    pieces_of,
    quotas_of,
    subsample_sizes,
)
from artiscope.studies.comparisons.terms import NO_PAIR, Pair, Term
from artiscope.studies.comparisons.values import Column, Pieces, Values
from artiscope.studies.comparisons.whole_measures import Material, Tokens, WholeMeasure

# Subsamples have the same words only if that keeps this share of their tokens.
_LEAST_KEPT_BY_WORDS = 0.5


def whole_values(
    name: str, measure: WholeMeasure, study: Study, selection: Selection, positions: pd.DataFrame, seed: int
) -> Iterator[Values]:
    """One for the whole comparison, or one for each pair of levels. `positions` are those of all the study's tokens."""
    by = selection.by
    if measure.is_between_levels and not (by.levels and selection.varies_within_speakers(by.values)):
        raise ArtiscopeError(
            f"`{name}` is between two levels that each speaker has, and {by.column} has none. Put the contrast in "
            f"`by`, as in `by: phone`, and {by.column} in `interaction`."
        )
    if not measure.is_between_levels:
        selection = replace(selection, keys=selection.keys._replace(cell=0 * selection.keys.cell), cells=[""])
    for pair in by.pairs if measure.is_between_levels else [NO_PAIR]:
        rows = np.flatnonzero(selection.is_chosen & (pair == NO_PAIR or ~np.isnan(by.contrast(pair))))
        tokens = Tokens(study, selection, rows, _sets(selection, rows), positions.to_numpy()[rows], list(positions))
        material = measure.material(tokens)
        table, notes = _measured(material, selection, pair, seed)
        columns = [Column(name, channel, measure.unit) for channel in material.channels]
        own = _of_pieces(selection, ~np.isnan(table).all(axis=1), pair)
        what = name + (f" between {pair[0]} and {pair[1]}" if pair != NO_PAIR else "")
        notes += _on_left_out(tokens, own.is_chosen, material, pair)
        designs = _designs(own, study, pair)
        if measure.is_between_levels and not selection.interaction:
            notes.append("It is given for each speaker. To test it, name a group or a condition in `interaction`.")
        pieces = Pieces(own, designs, [f"For {what}: {' '.join(notes)}"], pair[1])
        yield Values(columns, table, np.zeros((len(selection.speakers), len(columns))), measure.source, pieces=pieces)


def _sets(selection: Selection, rows: np.ndarray, terms: list[Term] | None = None) -> Groups:
    """The rows that agree in their speaker, their cell and the terms, which are by default all that are tested."""
    keys = selection.keys.of(rows)
    terms = selection.terms if terms is None else terms
    return Groups(keys.speaker, keys.cell, *(np.unique(term.values[rows], return_inverse=True)[1] for term in terms))


def _samples(selection: Selection, rows: np.ndarray, pair: Pair) -> Groups:
    """The rows that give one value: a set, or the two sets of a pair."""
    return _sets(selection, rows, selection.terms[pair != NO_PAIR :])


def _measured(material: Material, selection: Selection, pair: Pair, seed: int) -> tuple[np.ndarray, list[str]]:
    """(the study's tokens, columns), with a value for each token that stands for a piece; and how that was done."""
    table = np.full((len(selection.is_chosen), len(material.channels)), np.nan)
    material = _usable(material, selection, pair)
    rows = material.rows
    if not len(rows):
        return table, []
    sets = _sets(selection, rows)
    kind, quotas = _common_quotas(material, sets, selection.keys.cell[rows])
    sizes = subsample_sizes(sets, quotas)
    is_used = (quotas.sizes > 0) & (sizes >= material.fewest)
    # The two levels of a pair each have the whole quota.
    quotas = quotas._replace(strata=Groups(sets.codes, quotas.strata).codes)
    for sample in _samples(selection, rows, pair).rows():
        if not len(own := sample[is_used[sample]]):
            continue
        own = own[np.lexsort([rows[own], selection.keys.unit[rows[own]]])]
        values = material.values[own]
        random = random_for(seed, selection.speakers[selection.keys.speaker[rows[own[0]]]], "subsamples")
        value = mean_of_subsamples(material.formula, values, Quotas(*(each[own] for each in quotas)), random)
        of_first_level = rows[own][sets.codes[own] == sets.codes[own].min()]
        pieces = pieces_of(selection.keys.unit[rows[own]], len(of_first_level))
        middles = (np.arange(pieces.max() + 1) + 0.5) / (pieces.max() + 1)
        standing_in = of_first_level[(middles * len(of_first_level)).astype(int)]
        table[standing_in] = value + departures(material.formula, values, pieces)
    if not is_used.any():
        return table, [f"No {kind} is there often enough in every speaker and level."]
    least, most = sizes[is_used].min(), sizes[is_used].max()
    size = f"{least:,} to " * int(least < most) + counted(most, material.row_name)
    note = f"Each value is a mean over subsamples of {size} from each level, since all speakers have as many."
    if kind:
        note += f" They have equally many of each {kind}."
    if unshared := (quotas.sizes == 0).sum():
        note += f" Left out are {counted(unshared, material.row_name)} whose {kind} some speaker or level lacks."
    if not kind and len(np.unique(material.strata["phone"])) > len(np.unique(selection.keys.cell[rows])):
        note += " They share too few phones for those to be kept alike, so a difference may come from what was said."
    return table, [note]


def _usable(material: Material, selection: Selection, pair: Pair) -> Material:
    """Without the rows that lack a value which their speaker has elsewhere, and then without the samples too small."""

    def only(material: Material, is_kept: np.ndarray) -> Material:
        strata = {kind: codes[is_kept] for kind, codes in material.strata.items()}
        return material._replace(rows=material.rows[is_kept], values=material.values[is_kept], strata=strata)

    is_known = ~np.isnan(material.values)
    speakers = Groups(selection.keys.speaker[material.rows])
    is_whole = (is_known == (speakers.sums(is_known) > 0)[speakers.codes]).all(axis=1)
    material = only(material, is_whole & is_known.any(axis=1))
    sets, samples = _sets(selection, material.rows), _samples(selection, material.rows, pair)
    large_sets = np.bincount(samples.codes[sets.firsts], sets.sizes >= material.fewest)
    return only(material, large_sets[samples.codes] == (1 if pair == NO_PAIR else 2))


def _common_quotas(material: Material, sets: Groups, cells: np.ndarray) -> tuple[str, Quotas]:
    """Those of the finest strata that leave enough."""
    (kind, quotas), *finer = ((kind, quotas_of(sets, cells, codes)) for kind, codes in material.strata.items())
    for other_kind, other in finer:
        sizes = subsample_sizes(sets, other)
        least = _LEAST_KEPT_BY_WORDS * subsample_sizes(sets, quotas) * (other_kind == "word")
        is_finer = other.strata.max() > quotas.strata.max()
        if is_finer and (sizes >= np.maximum(least, material.fewest)).all():
            kind, quotas = other_kind, other
    return kind, quotas


def _of_pieces(selection: Selection, is_standing_in: np.ndarray, pair: Pair) -> Selection:
    """The selection of the tokens that stand for pieces. Each is a unit of its own, and none has a word or a phone."""
    keys = selection.keys
    in_time = np.argsort(keys.unit, kind="stable").argsort()
    covariates = []
    for term in selection.covariates:
        if not selection.varies_within_speakers(term.values):
            covariates.append(term)
        elif not term.levels and pair == NO_PAIR:
            # Those who speak faster may move less, so a speaker's mean counts between speakers.
            speakers = Groups(keys.speaker)
            means = speakers.means(np.where(selection.is_chosen, term.values, np.nan))
            covariates.append(term._replace(values=means[speakers.codes]))
    own_keys = Keys(keys.speaker, keys.cell, keys.cell, keys.cell, in_time, in_time)
    return replace(selection, is_chosen=is_standing_in, keys=own_keys, covariates=covariates)


def _designs(selection: Selection, study: Study, pair: Pair) -> list[Design]:
    """None unless every level has values. A measure between two levels is tested by the interaction's term alone."""
    terms = selection.terms[pair != NO_PAIR :]
    counts = [len(np.unique(term.values[selection.is_chosen])) for term in terms]
    if not terms or any(count < max(len(term.levels), 2) for term, count in zip(terms, counts, strict=True)):
        return []
    if pair == NO_PAIR:
        return designs_of(selection, study)
    designs = []
    for design in designs_of(replace(selection, by=terms[0], interaction=None), study):
        term, level, other, *_ = design.contrast.names.values()
        names = dict(zip(NAME_COLUMNS, [f"{selection.by.column}:{term}", *pair, level, other], strict=True))
        designs.append(design._replace(contrast=replace(design.contrast, names=names, is_interaction=True)))
    return designs


def _on_left_out(tokens: Tokens, is_standing_in: np.ndarray, material: Material, pair: Pair) -> list[str]:
    selection = tokens.selection
    samples = _samples(selection, tokens.rows, pair)
    lacking = tokens.rows[samples.firsts[samples.sums(is_standing_in[tokens.rows]) == 0]]
    labels = [np.array(selection.speakers)[selection.keys.speaker], np.array(selection.cells)[selection.keys.cell]]
    labels += [term.labels for term in selection.terms[pair != NO_PAIR :]]
    names = dict.fromkeys(
        " ".join(filter(None, parts)) for parts in zip(*(each[lacking] for each in labels), strict=True)
    )
    present = set(labels[0][tokens.rows])
    names |= dict.fromkeys(name for name in selection.speakers if name not in present)
    need = f"{counted(material.fewest, material.row_name)} in a level"
    return [f"It takes {need}, with every channel, so there is no value for {listing(names, 20)}."] * bool(names)
