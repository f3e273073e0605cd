"""Permutation tests between two levels, for one speaker's phones, measures and channels."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.distributions.resampling import sums_by_block
from artiscope.studies.comparisons.confounding import earlier_level, lies_in_blocks
from artiscope.studies.comparisons.family import Tests, can_succeed
from artiscope.studies.comparisons.moments import Moments, log_variance_ratio, welch
from artiscope.studies.comparisons.quantities import SPREAD
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.words import word_blocks, words_differ

# With this many recordings in each level, they are shuffled whole even if they are long.
_ENOUGH_RECORDINGS = 6
_SHUFFLES_AT_ONCE = 250


def speaker_tests(
    tokens: pd.DataFrame, values: pd.DataFrame, comparison: Comparison, min_tokens: int, random: np.random.Generator
) -> Iterator[Tests]:
    """For each phone's cells that have enough values in both levels.

    `tokens` are those of the two levels in the order of recording, with `phone`, `word`, `utterance`, `unit` and
    `is_first`. `values` has the same index, and columns (measure, channel).
    """
    common = _common_blocks(tokens)
    shared = _Shuffles(tokens.is_first, common, comparison, random) if common is not None else None
    for phone, own in tokens.groupby("phone", sort=False):
        own_values = values.loc[own.index]
        counts = np.array([own_values[side].count() for side in (own.is_first, ~own.is_first)])
        is_enough = counts.min(axis=0) >= min_tokens
        if not is_enough.any():
            continue
        own_values = own_values.loc[:, is_enough]
        in_order = _levels_in_order(own.is_first, _blocks_of_phone(own)) if shared is None else shared.real
        if words_differ(own):
            shuffles = _Shuffles(own.is_first, word_blocks(own), comparison, random)
        else:
            shuffles = shared or _Shuffles(own.is_first, _blocks_of_phone(own), comparison, random)
        differences, errors = _differences(own_values, own.is_first, shuffles)
        first_counts, other_counts = counts[:, is_enough]
        cells = own_values.columns.to_frame(False)
        cells = cells.assign(phone=phone, n=first_counts, other_n=other_counts, shuffled=shuffles.kind)
        cells = cells.assign(confounded=lies_in_blocks(in_order), earlier=earlier_level(in_order))
        yield Tests.of(cells, differences, errors, np.inf, shuffles.is_testable)


def _is_constant_within(tokens: pd.DataFrame, column: str) -> bool:
    return bool(tokens.groupby(column).is_first.nunique().max() == 1)


def _common_blocks(tokens: pd.DataFrame) -> pd.Series | None:
    """Tokens of one recording are alike, so they keep together wherever the level allows it."""
    recordings = tokens.groupby("is_first").utterance.nunique()
    has_whole_units = tokens.unit.nunique() == tokens.utterance.nunique()
    if _is_constant_within(tokens, "utterance") and (recordings.min() >= _ENOUGH_RECORDINGS or has_whole_units):
        return tokens.utterance
    return tokens.unit if _is_constant_within(tokens, "unit") else None


def _blocks_of_phone(tokens: pd.DataFrame) -> pd.Series:
    return tokens.unit if _is_constant_within(tokens, "unit") else tokens.index.to_series(name="token")


def _levels_in_order(is_first: pd.Series, blocks: pd.Series) -> np.ndarray:
    return is_first.groupby(blocks, sort=False).first().to_numpy()


class _Shuffles:
    """The levels dealt out to blocks of tokens: as they really are, and then at random."""

    def __init__(
        self, is_first: pd.Series, blocks: pd.Series, comparison: Comparison, random: np.random.Generator
    ) -> None:
        self.kind = blocks.name
        # Numbered in the order of recording.
        self._blocks = pd.Series(pd.factorize(blocks)[0], blocks.index)
        self.real = real = _levels_in_order(is_first, blocks)
        self._in_first = np.vstack([real, random.permuted(np.tile(real, (comparison.shuffles, 1)), axis=1)])
        self.is_testable = can_succeed(int(real.sum()), int((~real).sum()), comparison.significance)

    def sums(self, values: np.ndarray, tokens: pd.Index) -> tuple[np.ndarray, np.ndarray]:
        """For each level, the sum of the tokens' values in each deal."""
        present, by_block = sums_by_block(values, self._blocks[tokens].to_numpy())
        portions = np.array_split(self._in_first, len(self._in_first) // _SHUFFLES_AT_ONCE + 1)
        first = np.vstack([portion.take(present, axis=1).astype(float) @ by_block for portion in portions])
        return first, by_block.sum(axis=0) - first


def _differences(values: pd.DataFrame, is_first: pd.Series, shuffles: _Shuffles) -> tuple[np.ndarray, np.ndarray]:
    """Differences and their standard errors, as (1 + shuffles, cells)."""
    is_spread = values.columns.get_level_values("measure") == SPREAD
    centred = (values - values.mean()).to_numpy(copy=True)
    # A shift between the levels would pass for spread once they are mixed.
    of_spread = pd.DataFrame(centred[:, is_spread])
    centred[:, is_spread] = of_spread - of_spread.groupby(is_first.to_numpy()).transform("mean")
    is_known = np.isfinite(centred)
    known = np.where(is_known, centred, 0)
    sides = shuffles.sums(np.hstack([is_known, known, known**2]), is_first.index)
    first, second = (Moments.of(*np.hsplit(sums, 3)) for sums in sides)
    differences, errors = welch(first, second)
    spreads = [Moments(*(each[:, is_spread] for each in side)) for side in (first, second)]
    differences[:, is_spread], errors[:, is_spread] = log_variance_ratio(*spreads)
    return differences, errors
