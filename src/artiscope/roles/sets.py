"""Every set of critical articulators, level by level, with what all phones share about it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from artiscope.distributions.divergence import divergence
from artiscope.roles.model import Phone, channels_of, regression_weights

_CHUNK_VALUES = 400_000
# Up to here a set's number and a mask fit in one 64-bit key, for as many sets as any memory holds.
_WIDEST_INT_MASK = 36


def chunks(length: int, width: int) -> Iterator[slice]:
    """Slices that keep temporary arrays of `width` values a row small."""
    size = max(_CHUNK_VALUES // width, 1)
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


@dataclass
class Level:
    masks: np.ndarray  # (sets,), ascending; bit i is articulator i
    members: np.ndarray  # (sets, level)
    reached_from: np.ndarray  # (sets of the level before, articulators): the set with one more, or -1
    weights: np.ndarray | None = None


class Sets:
    def __init__(self, grand_covariance: np.ndarray, dimension: int, cache_bytes: float) -> None:
        self._covariance = grand_covariance
        self._dimension = dimension
        self._cache_bytes = cache_bytes
        self.size = len(grand_covariance) // dimension
        self.bits = np.array([1 << i for i in range(self.size)], np.int64 if self.size <= _WIDEST_INT_MASK else object)
        self._levels = [Level(np.zeros(1, self.bits.dtype), np.empty((1, 0), np.int16), np.empty((0, 0), np.int32))]

    def level(self, level: int) -> Level:
        """All sets of that many articulators. Levels are built when they are first needed."""
        while len(self._levels) <= level:
            self._levels.append(self._grow(self._levels[-1]))
        return self._levels[level]

    def mask(self, flags: np.ndarray) -> np.ndarray:
        """Boolean rows (rows, articulators) as bit masks."""
        return np.concatenate([flags[part] @ self.bits for part in chunks(*flags.shape)])

    def flags(self, masks: np.ndarray) -> np.ndarray:
        """Bit masks as Boolean rows (rows, articulators)."""
        return (masks[:, None] & self.bits) != 0

    def divergences(self, phone: Phone, level: int) -> np.ndarray:
        """(sets, articulators): the divergence after conditioning on each set; -inf for its members."""
        sets = self.level(level)
        table = np.empty((len(sets.masks), self.size))
        for part in chunks(len(table), len(self._covariance) * level * self._dimension):
            columns = channels_of(sets.members[part], self._dimension)
            weights = regression_weights(self._covariance, columns) if sets.weights is None else sets.weights[part]
            table[part] = divergence(phone.conditional(columns, weights), phone.target)
            np.put_along_axis(table[part], sets.members[part], -np.inf, axis=1)
        return table

    def _grow(self, before: Level) -> Level:
        # Adding each articulator to the sets that lie wholly below it keeps the masks ascending.
        below = np.searchsorted(before.masks, self.bits)
        masks = np.concatenate([before.masks[:count] | bit for bit, count in zip(self.bits, below, strict=True)])
        last = np.repeat(np.arange(self.size, dtype=np.int16), below)
        members = np.column_stack([np.concatenate([before.members[:count] for count in below]), last])
        reached_from = np.empty((len(before.masks), self.size), np.int32)
        for articulator, bit in enumerate(self.bits):
            reached_from[:, articulator] = np.where(before.masks & bit, -1, np.searchsorted(masks, before.masks | bit))
        return Level(masks, members, reached_from, self._weights_if_room(members))

    def _weights_if_room(self, members: np.ndarray) -> np.ndarray | None:
        shape = (len(members), len(self._covariance), members.shape[1] * self._dimension)
        if (size := 8 * np.prod(shape)) > self._cache_bytes:
            return None
        self._cache_bytes -= size
        weights = np.empty(shape)
        for part in chunks(len(members), shape[1] * shape[2]):
            weights[part] = regression_weights(self._covariance, channels_of(members[part], self._dimension))
        return weights
