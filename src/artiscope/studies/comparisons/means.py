"""Each level's mean and number of tokens, as they are: without the adjustments that the tests make."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from artiscope.studies.comparisons.differences import flattened
from artiscope.studies.comparisons.measures import SPREAD
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.values import Values

MEAN_COLUMNS = [
    *("speaker", "level", "interaction_level", "phone", "channel", "measure", "mean", "low", "high"),
    *("unit", "at", "centre", "other"),
]
_CONFIDENCE = 0.95
_STRETCHES_OF_A_SLOPE = 6


def mean_table(selection: Selection, measures: Iterable[Values]) -> pd.DataFrame:
    """A speaker's interval is over their units. The group's mean is of the speakers' means less their centres.

    For a slope, a speaker has a mean for each stretch of the term, `at` its mean value, and the group has one.
    """
    tables = []
    for values in measures:
        pieces = values.pieces
        own = pieces.selection if pieces else selection
        if own.is_chosen.any():
            tables += [table.assign(other=pieces.other if pieces else "") for table in _means(own, values)]
    return pd.concat(tables, ignore_index=True)[MEAN_COLUMNS] if tables else pd.DataFrame(columns=MEAN_COLUMNS)


def _means(selection: Selection, values: Values) -> Iterator[pd.DataFrame]:
    """The speakers' rows, and then the group's."""
    rows = np.flatnonzero(selection.is_chosen)
    keys = selection.keys.of(rows)
    by = selection.by
    levels = [term.values[rows].astype(int) for term in selection.terms if term.levels]
    stretches = [] if by.levels else [_stretches(by.values[rows])]
    sets = Groups(keys.speaker, keys.cell, *levels, *stretches)
    firsts = sets.firsts
    speakers = keys.speaker[firsts]
    numbers = [term.values[rows] for term in selection.terms if not term.levels]
    at = sets.means(numbers[0]) if numbers else np.full(len(sets), np.nan)
    labels = {
        "speaker": np.array(selection.speakers, object)[speakers],
        "level": by.labels[rows[firsts]],
        "interaction_level": selection.interaction.labels[rows[firsts]]
        if selection.interaction
        else np.full(len(sets), "", object),
        "phone": np.array(selection.cells, object)[keys.cell[firsts]],
        "at": at,
    }
    of_group = Groups(keys.cell[firsts], *(level[firsts] for level in levels))
    group_labels = {name: label[of_group.firsts] for name, label in labels.items()} | {"speaker": ""}
    group_labels["at"] = of_group.means(at)

    columns = [each._replace(unit="log variance") if each.measure == SPREAD else each for each in values.columns]
    own = _with_interval(values.table[rows], sets, keys.unit)
    centres = values.centres[speakers]
    yield flattened(labels, columns, own | {"centre": centres})
    if len(np.unique(speakers)) > 1:
        group = _with_interval(own["mean"] - centres, of_group, speakers)
        yield flattened(group_labels, columns, group | {"centre": np.zeros(1)})


def count_table(phones: pd.Series, selection: Selection) -> pd.DataFrame:
    """With a row for every level of each phone that a speaker has in any."""
    tokens = pd.DataFrame({"speaker": selection.keys.speaker, "level": selection.by.labels, "phone": phones})
    rows = []
    for speaker, own in tokens[selection.is_chosen].groupby("speaker"):
        counts = own.groupby(["level", "phone"]).size().to_dict()
        cells = product(selection.by.levels or [""], own.phone.unique())
        rows += [(selection.speakers[speaker], *cell, counts.get(cell, 0)) for cell in cells]
    return pd.DataFrame(rows, columns=["speaker", "level", "phone", "tokens"])


def _stretches(numbers: np.ndarray) -> np.ndarray:
    distinct = np.unique(numbers)
    if len(distinct) <= _STRETCHES_OF_A_SLOPE:
        return np.searchsorted(distinct, numbers)
    return np.searchsorted(np.quantile(numbers, np.linspace(0, 1, _STRETCHES_OF_A_SLOPE + 1)[1:-1]), numbers)


def _with_interval(values: np.ndarray, sets: Groups, clusters: np.ndarray) -> dict[str, np.ndarray]:
    """Each set's mean, with Student's interval. The values of one cluster count as one piece of evidence."""
    is_known = ~np.isnan(values)
    means = sets.means(values)
    pieces = Groups(sets.codes, clusters)
    of_piece = Groups(sets.codes[pieces.firsts])
    counts = of_piece.sums(pieces.sums(is_known) > 0)
    scatter = of_piece.sums(pieces.sums(np.nan_to_num(values - means[sets.codes])) ** 2)
    error = ratio(np.sqrt(scatter * ratio(counts, counts - 1)), sets.sums(is_known))
    distinct, places = np.unique(counts, return_inverse=True)
    margin = error * stdtrit((distinct - 1).clip(1), (1 + _CONFIDENCE) / 2)[places].reshape(counts.shape)
    return {"mean": means, "low": means - margin, "high": means + margin}
