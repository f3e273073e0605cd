"""Kernel rows for the blocked solver, kept in a fixed block of memory once computed."""

import numpy as np

from artiscope.svm import loops
from artiscope.svm.kernel import TILE_ROWS, Points, Workers, as_columns, as_rows, block

# A coefficient that has sat at a bound for this many rounds rarely moves again.
_SETTLED_ROUNDS = 6
_STRIPE_COLUMNS = 4096
_GATHER_ROWS = 128
# Picking fewer than one in so many values from a cached row takes longer than computing them.
_SPARSEST_GATHER = 10


class KernelRows:
    """The kernel matrix of the `members` of `points`, offered as the products that the solver needs."""

    def __init__(self, points: Points, members: np.ndarray, memory: np.ndarray, workers: Workers) -> None:
        self.points = points
        self.members = members
        self.memory = memory
        self.workers = workers
        self.capacity = min(len(memory) // len(members), len(members))  # in rows
        self.values = memory[: self.capacity * len(members)].reshape(self.capacity, len(members))
        self.slot_of = np.full(len(members), -1)
        self.owner = np.full(self.capacity, -1)
        self.last_used = np.zeros(self.capacity)
        self.round = 0
        self._tiles: dict[int, Points] = {}  # the members as columns, by the first of each tile
        # Squares take turns in two places, since fresh memory is slow to get.
        self._room_for_squares = np.empty((2, loops.MOST_POINTS**2), np.float32)
        self._square = np.empty((0, 0), np.float32)
        self._place_in_square = np.full(len(members), -1)

    def is_cached(self) -> np.ndarray:
        """True for each point whose row is kept."""
        return self.slot_of >= 0

    def square(self, chosen: np.ndarray) -> np.ndarray:
        """The kernel among the chosen points, as float32. It is valid until the next call.

        Leading points that the last square had cost little.
        """
        self._room_for_squares = self._room_for_squares[::-1]
        square = self._room_for_squares[0, : len(chosen) ** 2].reshape(len(chosen), len(chosen))
        places = self._place_in_square[chosen]
        stayed = int(np.cumprod(places >= 0).sum())
        self._gather(square, np.arange(stayed), self._square, places[:stayed], places[:stayed])
        self._square = square
        self._place_in_square[:] = -1
        self._place_in_square[chosen] = np.arange(len(chosen))
        self._fill(square[stayed:], chosen[stayed:], chosen)
        self.workers.spread(lambda part: loops.mirror(square, part.start, part.stop, stayed), stayed, _GATHER_ROWS)
        return square

    def subtract(self, residuals: np.ndarray, moved: np.ndarray, amounts: np.ndarray, free: np.ndarray) -> None:
        """residuals -= amounts @ kernel[moved]. `free` marks the points whose rows are worth keeping."""
        missing, weights = self._subtract_cached(residuals, moved, amounts)
        slots = self._admit(missing, free)
        parts = self._in_parts(missing)

        def compute(tile: slice) -> None:
            if tile.start not in self._tiles:
                self._tiles[tile.start] = as_columns(self.points, self.members[tile])
            for own, rows in parts:
                values = block(rows, self._tiles[tile.start])
                loops.subtract_rows(residuals[tile], values, np.arange(len(own)), weights[own], 0)
                loops.store_rows(self.values, slots[own], tile.start, values)

        self.workers.spread(compute, len(residuals) if parts else 0)

    def subtract_at(self, wanted: np.ndarray, residuals: np.ndarray, moved: np.ndarray, amounts: np.ndarray) -> None:
        """As `subtract`, but only the `wanted` residuals come out right, and no rows are kept."""
        missing, weights = self._subtract_cached(residuals, moved, amounts)
        parts = self._in_parts(missing)

        def compute(tile: slice) -> None:
            columns = as_columns(self.points, self.members[wanted[tile]])
            left = residuals[wanted[tile]]
            for own, rows in parts:
                loops.subtract_rows(left, block(rows, columns), np.arange(len(own)), weights[own], 0)
            residuals[wanted[tile]] = left

        self.workers.spread(compute, len(wanted) if parts else 0)

    def restricted(self, chosen: np.ndarray, rows_wanted: int) -> "KernelRows":
        """The kernel among a subset, in memory taken from the end of this cache until it is next used."""
        size = min(len(chosen) * min(rows_wanted, len(chosen)), len(self.memory))
        kept = (len(self.memory) - size) // len(self.members)
        self._evict(np.arange(kept, self.capacity))
        self._tiles.clear()
        inner = KernelRows(self.points, self.members[chosen], self.memory[len(self.memory) - size :], self.workers)
        inner._room_for_squares = self._room_for_squares
        self._place_in_square[:] = -1
        inherited = np.flatnonzero(self.is_cached()[chosen])[: inner.capacity]
        inner.slot_of[inherited] = np.arange(len(inherited))
        inner.owner[: len(inherited)] = inherited
        self._gather(inner.values, inner.slot_of[inherited], self.values, self.slot_of[chosen[inherited]], chosen)
        return inner

    def _subtract_cached(
        self, residuals: np.ndarray, moved: np.ndarray, amounts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Gives the points whose rows are not kept, and their amounts."""
        self.round += 1
        cached = self.slot_of[moved] >= 0
        slots = self.slot_of[moved[cached]]
        weights = amounts[cached]
        self.last_used[slots] = self.round

        def from_cache(stripe: slice) -> None:
            loops.subtract_rows(residuals[stripe], self.values, slots, weights, stripe.start)

        self.workers.spread(from_cache, len(residuals), min(_STRIPE_COLUMNS, len(residuals) // 2 + 1))
        return moved[~cached], amounts[~cached]

    def _in_parts(self, chosen: np.ndarray) -> list[tuple[np.ndarray, Points]]:
        """The chosen points as the rows of tiles, each with its places in `chosen`."""
        if not len(chosen):
            return []
        places = np.array_split(np.arange(len(chosen)), -(-len(chosen) // TILE_ROWS))
        return [(own, as_rows(self.points, self.members[chosen[own]])) for own in places]

    def _fill(self, target: np.ndarray, row_points: np.ndarray, column_points: np.ndarray) -> None:
        """With the kernel between those points."""
        slots = self.slot_of[row_points]
        if len(self.members) > _SPARSEST_GATHER * len(column_points):
            slots = np.full(len(row_points), -1)
        self._gather(target, np.flatnonzero(slots >= 0), self.values, slots[slots >= 0], column_points)
        missing = np.flatnonzero(slots < 0)
        rows = as_rows(self.points, self.members[row_points[missing]])

        def compute(tile: slice) -> None:
            columns = self.points[self.members[column_points[tile]]]
            loops.store_rows(target, missing, tile.start, block(rows, columns))

        self.workers.spread(compute, len(column_points) if len(missing) else 0, 256)

    def _gather(
        self, target: np.ndarray, target_rows: np.ndarray, source: np.ndarray, rows: np.ndarray, columns: np.ndarray
    ) -> None:
        def copy(part: slice) -> None:
            loops.gather(target, target_rows[part], source, rows[part], columns)

        self.workers.spread(copy, len(rows), _GATHER_ROWS)

    def _admit(self, points: np.ndarray, free: np.ndarray) -> np.ndarray:
        """A slot for each point, or -1. Few that have come to a bound move again, so only free points get one."""
        wanted = points[free[points]]
        taken = self._slots_to_reuse(free)[: len(wanted)]
        self._evict(taken)
        admitted = wanted[: len(taken)]
        self.slot_of[admitted] = taken
        self.owner[taken] = admitted
        self.last_used[taken] = self.round
        return self.slot_of[points]

    def _slots_to_reuse(self, free: np.ndarray) -> np.ndarray:
        """All slots, the least valuable first. Settled rows go before empty slots: untouched memory costs nothing."""
        empty = self.owner < 0
        holds_free = ~empty & free[self.owner]
        holds_bound = ~empty & ~holds_free
        settled = holds_bound & (self.last_used < self.round - _SETTLED_ROUNDS)
        worth = np.select([settled, empty, holds_bound, holds_free], [0, 1, 2, 3])
        last_used = np.where(empty, 0, self.last_used)
        return np.lexsort((last_used, worth))

    def _evict(self, slots: np.ndarray) -> None:
        owners = self.owner[slots]
        self.slot_of[owners[owners >= 0]] = -1
        self.owner[slots] = -1
