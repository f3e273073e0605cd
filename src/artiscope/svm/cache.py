"""Kernel rows for the blocked solver, kept in a fixed block of memory once computed."""

import numpy as np

from artiscope.svm import loops
from artiscope.svm.kernel import TILE_ROWS, Points, Workers, as_rows, block

# A coefficient that has sat at a bound for this many rounds rarely moves again.
_SETTLED_ROUNDS = 6
_STRIPE_COLUMNS = 4096
_GATHER_ROWS = 128


class KernelRows:
    """The kernel matrix of `points`, offered as the two products that the solver needs."""

    def __init__(self, points: Points, memory: np.ndarray, workers: Workers) -> None:
        self.points = points
        self.memory = memory
        self.workers = workers
        slots = min(len(memory) // len(points), len(points))
        self.values = memory[: slots * len(points)].reshape(slots, len(points))
        self.slot_of = np.full(len(points), -1)
        self.owner = np.full(slots, -1)
        self.last_used = np.zeros(slots)
        self.round = 0

    def square(self, chosen: np.ndarray) -> np.ndarray:
        """The kernel among the chosen points, as float32."""
        square = np.empty((len(chosen), len(chosen)), np.float32)
        slots = self.slot_of[chosen]
        self._gather(square, np.flatnonzero(slots >= 0), slots[slots >= 0], chosen)
        if len(missing := np.flatnonzero(slots < 0)):
            rows = as_rows(self.points, chosen[missing])
            columns = self.points[chosen]

            def compute(tile: slice) -> None:
                loops.store_rows(square, missing, tile.start, block(rows, columns[tile]))

            self.workers.spread(compute, len(chosen), 256)
        return square

    def subtract(self, residuals: np.ndarray, moved: np.ndarray, amounts: np.ndarray, free: np.ndarray) -> None:
        """residuals -= amounts @ kernel[moved]. `free` marks the points whose rows are most worth keeping."""
        self.round += 1
        cached = self.slot_of[moved] >= 0
        slots = self.slot_of[moved[cached]]
        weights = amounts[cached]
        self.last_used[slots] = self.round

        def from_cache(stripe: slice) -> None:
            loops.subtract_rows(residuals[stripe], self.values, slots, weights, stripe.start)

        self.workers.spread(from_cache, len(residuals), min(_STRIPE_COLUMNS, len(residuals) // 2 + 1))
        missing = moved[~cached]
        weights = amounts[~cached]
        slots = self._admit(missing, free)
        for start in range(0, len(missing), 4 * TILE_ROWS):
            part = slice(start, start + 4 * TILE_ROWS)
            self._subtract_computed(residuals, missing[part], weights[part], slots[part])

    def restricted(self, chosen: np.ndarray, rows_wanted: int) -> "KernelRows":
        """The kernel among a subset, in memory taken from the end of this cache until it is next used."""
        size = min(len(chosen) * min(rows_wanted, len(chosen)), len(self.memory))
        kept = (len(self.memory) - size) // len(self.points)
        self._evict(np.arange(kept, len(self.owner)))
        inner = KernelRows(self.points[chosen], self.memory[len(self.memory) - size :], self.workers)
        inherited = np.flatnonzero(self.slot_of[chosen] >= 0)[: len(inner.owner)]
        inner.slot_of[inherited] = np.arange(len(inherited))
        inner.owner[: len(inherited)] = inherited
        self._gather(inner.values, inner.slot_of[inherited], self.slot_of[chosen[inherited]], chosen)
        return inner

    def _subtract_computed(
        self, residuals: np.ndarray, moved: np.ndarray, weights: np.ndarray, slots: np.ndarray
    ) -> None:
        rows = as_rows(self.points, moved)
        parts = np.array_split(np.arange(len(moved)), -(-len(moved) // TILE_ROWS))

        def compute(tile: slice) -> None:
            for part in parts:
                values = block(rows[part[0] : part[-1] + 1], self.points[tile])
                loops.subtract_rows(residuals[tile], values, part - part[0], weights[part], 0)
                loops.store_rows(self.values, slots[part], tile.start, values)

        self.workers.spread(compute, len(residuals))

    def _gather(self, target: np.ndarray, target_rows: np.ndarray, slots: np.ndarray, columns: np.ndarray) -> None:
        def copy(part: slice) -> None:
            loops.gather(target, target_rows[part], self.values, slots[part], columns)

        self.workers.spread(copy, len(slots), _GATHER_ROWS)

    def _admit(self, points: np.ndarray, free: np.ndarray) -> np.ndarray:
        """A slot for each point, or -1. If there are too few slots, the free points get them."""
        taken = self._slots_to_reuse(free)[: len(points)]
        self._evict(taken)
        free_first = points[np.argsort(~free[points], kind="stable")]
        admitted = free_first[: len(taken)]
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
