"""Kernel rows for the blocked solver, kept in a fixed block of memory once computed."""

import numpy as np

from artiscope.svm import loops
from artiscope.svm.kernel import TILE_ROWS, Points, Workers, as_rows, block

# A coefficient that has sat at a bound for this many rounds rarely moves again.
_SETTLED_ROUNDS = 6
_STRIPE_COLUMNS = 4096
_GATHER_ROWS = 128
# Picking fewer than one in so many values from a cached row takes longer than computing them.
_SPARSEST_GATHER = 10


class KernelRows:
    """The kernel matrix of `points`, offered as the two products that the solver needs."""

    def __init__(self, points: Points, memory: np.ndarray, workers: Workers) -> None:
        self.points = points
        self.memory = memory
        self.workers = workers
        self.capacity = min(len(memory) // len(points), len(points))  # in rows
        self.values = memory[: self.capacity * len(points)].reshape(self.capacity, len(points))
        self.slot_of = np.full(len(points), -1)
        self.owner = np.full(self.capacity, -1)
        self.last_used = np.zeros(self.capacity)
        self.round = 0

    def is_cached(self) -> np.ndarray:
        """True for each point whose row is kept."""
        return self.slot_of >= 0

    def square(self, chosen: np.ndarray) -> np.ndarray:
        """The kernel among the chosen points, as float32."""
        square = np.empty((len(chosen), len(chosen)), np.float32)
        slots = self.slot_of[chosen]
        if len(self.points) > _SPARSEST_GATHER * len(chosen):
            slots = np.full(len(chosen), -1)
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
        self._subtract_computed(residuals, as_rows(self.points, missing), weights, slots)

    def restricted(self, chosen: np.ndarray, rows_wanted: int) -> "KernelRows":
        """The kernel among a subset, in memory taken from the end of this cache until it is next used."""
        size = min(len(chosen) * min(rows_wanted, len(chosen)), len(self.memory))
        kept = (len(self.memory) - size) // len(self.points)
        self._evict(np.arange(kept, self.capacity))
        inner = KernelRows(self.points[chosen], self.memory[len(self.memory) - size :], self.workers)
        inherited = np.flatnonzero(self.is_cached()[chosen])[: inner.capacity]
        inner.slot_of[inherited] = np.arange(len(inherited))
        inner.owner[: len(inherited)] = inherited
        self._gather(inner.values, inner.slot_of[inherited], self.slot_of[chosen[inherited]], chosen)
        return inner

    def _subtract_computed(self, residuals: np.ndarray, rows: Points, weights: np.ndarray, slots: np.ndarray) -> None:
        """Also keeps each row whose slot is not -1."""
        if not len(rows):
            return
        numbers = np.array_split(np.arange(len(rows)), -(-len(rows) // TILE_ROWS))
        parts = [(rows[own[0] : own[-1] + 1], own - own[0], weights[own], slots[own]) for own in numbers]

        def compute(tile: slice) -> None:
            columns = self.points[tile]
            for part, order, own_weights, own_slots in parts:
                values = block(part, columns)
                loops.subtract_rows(residuals[tile], values, order, own_weights, 0)
                loops.store_rows(self.values, own_slots, tile.start, values)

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
