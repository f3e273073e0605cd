"""Permutation tests of position and spread between two levels, for one speaker's phones and channels."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.distributions.resampling import sums_by_block
from artiscope.studies.comparisons.confounding import earlier_level, lies_in_blocks
from artiscope.studies.comparisons.family import Tests, can_succeed
from artiscope.studies.comparisons.moments import Moments, log_variance_ratio, welch
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.words import word_blocks, words_differ

MEASURES = ("position", "spread")
# With this many recordings in each level, they are shuffled whole even if they are long.
_ENOUGH_RECORDINGS = 6
_SHUFFLES_AT_ONCE = 250


def speaker_tests(
    tokens: pd.DataFrame, positions: pd.DataFrame, comparison: Comparison, min_tokens: int, random: np.random.Generator
) -> Iterator[Tests]:
    """For each phone with enough tokens in both levels.

    `tokens` are those of the two levels in the order of recording, with `phone`, `word`, `utterance`, `unit` and
    `is_first`. `positions` has the same index, and a column for each channel.
    """
    common = _common_blocks(tokens)
    shared = _Shuffles(tokens.is_first, common, comparison, random) if common is not None else None
    for phone, own in tokens.groupby("phone", sort=False):
        counts = own.is_first.sum(), (~own.is_first).sum()
        if min(counts) < min_tokens:
            continue
        in_order = _levels_in_order(own.is_first, _blocks_of_phone(own)) if shared is None else shared.real
        if words_differ(own):
            shuffles = _Shuffles(own.is_first, word_blocks(own), comparison, random)
        else:
            shuffles = shared or _Shuffles(own.is_first, _blocks_of_phone(own), comparison, random)
        differences, errors = _differences(positions.loc[own.index].to_numpy(), own.is_first, shuffles)
        cells = pd.MultiIndex.from_product([MEASURES, positions.columns], names=["measure", "channel"]).to_frame(False)
        cells = cells.assign(phone=phone, n=counts[0], other_n=counts[1], shuffled=shuffles.kind)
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


def _differences(positions: np.ndarray, is_first: pd.Series, shuffles: _Shuffles) -> tuple[np.ndarray, np.ndarray]:
    """Differences and their standard errors, as (1 + shuffles, cells): each channel's position, then its spread."""
    centred = positions - positions.mean(axis=0)
    # A shift between the levels would pass for spread once they are mixed.
    residuals = centred - pd.DataFrame(centred).groupby(is_first.to_numpy()).transform("mean").to_numpy()
    values = np.column_stack([np.ones(len(positions)), centred, centred**2, residuals, residuals**2])
    for_position = []
    for_spread = []
    for sums in shuffles.sums(values, is_first.index):
        count = sums[:, :1]
        total, squares, residual_total, residual_squares = np.hsplit(sums[:, 1:], 4)
        for_position.append(Moments.of(count, total, squares))
        for_spread.append(Moments.of(count, residual_total, residual_squares))
    differences, errors = zip(welch(*for_position), log_variance_ratio(*for_spread), strict=True)
    return np.hstack(differences), np.hstack(errors)
