"""Permutation tests over speakers. Positions differ from mouth to mouth, so each speaker gives an effect instead."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.family import Tests, can_succeed
from artiscope.studies.comparisons.moments import Moments, welch
from artiscope.studies.comparisons.settings import Comparison

CELL = ["phone", "channel", "measure"]
# The share of the speakers by which one order of the blocks may outnumber the other, and still be counterbalanced.
_MOST_IMBALANCE = 1 / 3
_CELLS_AT_ONCE = 1000
_CAUTION = 1.25
_LIKELY_LOG_RATIO = 0.5  # of two groups' standard deviations


def fewest_speakers(significance: float) -> int:
    """For a factor within speakers. The smallest p of n speakers is 2 in 2 to the power n."""
    return math.ceil(math.log2(2 / significance))


def paired_tests(effects: pd.DataFrame, comparison: Comparison, random: np.random.Generator) -> Iterator[Tests]:
    """For a factor within speakers: is the mean of their effects zero? The null comes from flipping their signs."""
    values = _by_speaker(effects, "effect")
    signs = np.vstack([np.ones(len(values)), random.choice([-1, 1], (comparison.shuffles, len(values)))])
    orders = _by_speaker(effects.assign(order=effects.earlier * effects.confounded), "order")
    for part in _parts(values):
        own = values.iloc[:, part]
        count = own.count().to_numpy()
        known = own.fillna(0).to_numpy()
        moments = Moments.of(count, signs @ known, (known**2).sum(axis=0))
        errors = np.sqrt(moments.variance / count)

        # Drift cancels out if the blocks came in one order about as often as in the other.
        is_confounded = orders.iloc[:, part].sum().abs().to_numpy() > _MOST_IMBALANCE * count
        cells = own.columns.to_frame(False).assign(n=count, other_n=count, confounded=is_confounded, shuffled="sign")
        is_testable = count >= fewest_speakers(comparison.significance)
        yield Tests.of(cells, moments.mean, np.where(errors > 0, errors, np.nan), (count - 1).clip(1), is_testable)


def unpaired_tests(
    effects: pd.DataFrame, level: str, comparison: Comparison, random: np.random.Generator
) -> Iterator[Tests]:
    """For a factor between speakers: do those of `level` differ from the others? The null comes from shuffling them."""
    values = _by_speaker(effects, "effect")
    real = (effects.groupby("speaker")["level"].first()[values.index] == level).to_numpy()
    values = values.loc[:, values[real].notna().any() & values[~real].notna().any()]
    in_first = np.vstack([real, random.permuted(np.tile(real, (comparison.shuffles, 1)), axis=1)])
    ratios = _scatter_ratio(values, real)
    for part in _parts(values):
        yield _shuffled_speakers(values.iloc[:, part], in_first, ratios[part], comparison)


def _shuffled_speakers(values: pd.DataFrame, in_first: np.ndarray, ratio: np.ndarray, comparison: Comparison) -> Tests:
    """Speakers of groups that scatter unequally can change places only if they take on the other group's scatter."""
    is_known = values.notna().to_numpy(float)
    scales = np.where(in_first[0, :, None], ratio, 1)
    weights = is_known / scales**2
    centre = (weights * values.fillna(0).to_numpy()).sum(axis=0) / weights.sum(axis=0)
    scaled = ((values - centre) / scales).fillna(0).to_numpy()
    first = Moments.of(in_first @ is_known, ratio * (in_first @ scaled), ratio**2 * (in_first @ scaled**2))
    second = Moments.of(~in_first @ is_known, ~in_first @ scaled, ~in_first @ scaled**2)

    counts = first.n[0].astype(int), second.n[0].astype(int)
    cells = values.columns.to_frame(False).assign(n=counts[0], other_n=counts[1], confounded=False, shuffled="speaker")
    is_testable = np.array([can_succeed(*pair, comparison.significance) for pair in zip(*counts, strict=True)], bool)
    # Rescaled, the long tails of a small group that scatters much would no longer raise the bar.
    return Tests.of(cells, *welch(first, second), (counts[0] + counts[1] - 2).clip(1), is_testable, rescale=False)


def _scatter_ratio(values: pd.DataFrame, is_first: np.ndarray) -> np.ndarray:
    """For each cell: the first group's standard deviation over the second's, from all phones on that channel."""
    variances = pd.DataFrame({"first": values[is_first].var(), "second": values[~is_first].var()})
    by_channel = variances.where(variances.notna().all(axis=1)).groupby(["channel", "measure"])
    pooled = by_channel.transform("mean")
    logs = np.log((pooled["first"] / pooled["second"]).replace([0, np.inf], np.nan).fillna(1)) / 2
    # A few phones say little, so their ratio is drawn towards 1.
    freedoms = np.maximum([is_first.sum() - 1, (~is_first).sum() - 1], 1)
    uncertainty = (0.5 / freedoms).sum() / by_channel["first"].transform("count").clip(1)
    # The ratio differs from phone to phone, and false findings come from where the smaller group's is largest.
    logs = logs.mask(logs * (freedoms[1] - freedoms[0]) >= 0, _CAUTION * logs)
    return np.exp(logs * _LIKELY_LOG_RATIO**2 / (_LIKELY_LOG_RATIO**2 + uncertainty)).to_numpy()


def _parts(values: pd.DataFrame) -> list[slice]:
    """Of the cells, so that whole trajectories fit in memory."""
    return [slice(first, first + _CELLS_AT_ONCE) for first in range(0, values.shape[1], _CELLS_AT_ONCE)]


def _by_speaker(effects: pd.DataFrame, column: str) -> pd.DataFrame:
    """(speakers, cells), with the cells in the order in which they first occur."""
    cells = pd.MultiIndex.from_frame(effects[CELL].drop_duplicates())
    return effects.pivot(index="speaker", columns=CELL, values=column).reindex(columns=cells).astype(float)
