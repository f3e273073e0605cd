"""The exact exhaustive search (ES): at each level, the ordered list with the smallest maximum divergence.

Order matters in one way only. An articulator whose divergence has fallen to the dependence threshold is frozen,
and stays under it; the divergence of any other depends on the critical set alone. So all orders that reach the
same (critical set, frozen set) have the same future, and the search keeps one of them: the first in order of
preference, which takes the larger divergence first.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.config import SearchLimits
from artiscope.roles import search_cost
from artiscope.roles.greedy import greedy_search
from artiscope.roles.model import Orders, Phone
from artiscope.roles.sets import Sets, chunks

# Maxima that are equal on paper can differ by rounding.
_TIE = 1 + 1e-9


class _States(NamedTuple):
    """The states of one level, in order of preference."""

    orders: np.ndarray  # (states, level)
    sets: np.ndarray  # (states,), each one's critical set
    settled: np.ndarray  # (states,), masks of the critical and the frozen articulators
    divergences: np.ndarray  # (states, articulators); -inf for the critical ones


def search_depth(phones: Mapping[str, Phone], threshold: float, limits: SearchLimits) -> int:
    """The deepest level that ES can need: it converges no later than DFS. Refuses a depth that cannot fit."""
    depth = max(len(greedy_search(phone, threshold).critical) for phone in phones.values())
    depth = depth if limits.max_level is None else min(depth, limits.max_level)
    example = next(iter(phones.values()))
    search_cost.require_fit(example.size, example.dimension, depth, limits.memory_mb)
    return depth


def exhaustive_orders(phones: Mapping[str, Phone], threshold: float, limits: SearchLimits) -> Orders:
    """Each phone's best list at every level, until one reaches `threshold` or the level is `max_level`."""
    if not phones:
        return {}
    depth = search_depth(phones, threshold, limits)
    example = next(iter(phones.values()))
    sets = Sets(example.grand.covariance, example.dimension, search_cost.WEIGHTS_SHARE * limits.memory_mb * 1e6)
    return {name: _search(phone, sets, threshold, depth, limits.memory_mb) for name, phone in phones.items()}


def _search(phone: Phone, sets: Sets, threshold: float, depth: int, memory_mb: int) -> list[list[int]]:
    floor, divergences = phone.dependence_threshold, phone.initial().divergences[None]
    states = _States(np.empty((1, 0), np.int16), np.zeros(1, int), sets.mask(divergences <= floor), divergences)
    orders: list[list[int]] = [[]]
    if divergences.max() <= threshold:
        return orders
    spare_bytes = memory_mb * 1e6 - search_cost.table_bytes(phone.size, phone.dimension, depth, memory_mb)
    for level in range(1, depth + 1):
        table, reached = sets.divergences(phone, level), sets.level(level).reached_from
        order, maximum = _best(states, sets, table, reached, floor)
        orders.append(order)
        if maximum <= threshold or level == depth:
            break
        room = spare_bytes / search_cost.state_bytes(phone.size, level) - len(states.sets)
        if (advanced := _advance(states, sets, table, reached, floor, room)) is None:
            raise search_cost.refusal(phone.size, phone.dimension, depth, memory_mb, level)
        states = advanced
    return orders


def _best(states: _States, sets: Sets, table: np.ndarray, reached: np.ndarray, floor: float) -> tuple[list[int], float]:
    """The preferred order among those with the smallest maximum, one step on from `states`."""

    def maxima(parents: np.ndarray, articulators: np.ndarray) -> np.ndarray:
        unsettled = ~sets.flags(states.settled[parents])
        return table[reached[states.sets[parents], articulators]].max(axis=1, where=unsettled, initial=floor)

    def steps_from(parent: int) -> tuple[np.ndarray, np.ndarray]:
        articulators = _by_preference(states.divergences[parent], states.orders.shape[1])
        return articulators, maxima(np.full(len(articulators), parent), articulators)

    # The best state so far gives a bound, and bit masks then rule out nearly every other step.
    bound = steps_from(int(states.divergences.max(axis=1).argmin()))[1].min()
    too_large = sets.mask(table > bound * _TIE)
    smallest = np.full(len(states.sets), np.inf)
    for part in chunks(len(states.sets), 4 * sets.size):
        children = reached[states.sets[part]]
        parents, articulators = np.nonzero((children >= 0) & (too_large[children] & ~states.settled[part, None] == 0))
        np.minimum.at(smallest, parents + part.start, maxima(parents + part.start, articulators))
    limit = smallest.min() * _TIE
    parent = int(np.argmax(smallest <= limit))
    articulators, values = steps_from(parent)
    choice = np.argmax(values <= limit)
    return [*states.orders[parent].tolist(), int(articulators[choice])], float(values[choice])


def _advance(
    states: _States, sets: Sets, table: np.ndarray, reached: np.ndarray, floor: float, room: float
) -> _States | None:
    """The distinct states one level on, or None if there would be more than `room`."""
    newly_settled, level = sets.mask(table <= floor), states.orders.shape[1]
    found: list[tuple[np.ndarray, ...]] = []
    for part in chunks(len(states.sets), sets.size):
        articulators = _by_preference(states.divergences[part], level).ravel()
        parents = np.repeat(np.arange(part.start, part.stop, dtype=np.int32), sets.size - level)
        children = reached[states.sets[parents], articulators]
        keys = children.astype(sets.bits.dtype) << sets.size | states.settled[parents] | newly_settled[children]
        found.append(_first_of_each([(keys, parents, articulators.astype(np.int16))]))
        if part.stop == len(states.sets) or sum(len(keys) for keys, *_ in found) > 2 * room:
            found = [_first_of_each(found)]
            if len(found[0][0]) > room:
                return None
    keys, parents, articulators = found[0]
    children = (keys >> sets.size).astype(np.int32)
    divergences = table[children]
    for part in chunks(len(parents), sets.size):
        frozen = sets.flags(states.settled[parents[part]]) & (divergences[part] > -np.inf)
        np.copyto(divergences[part], states.divergences[parents[part]], where=frozen)
    orders = np.column_stack([states.orders[parents], articulators])
    return _States(orders, children, keys & ((1 << sets.size) - 1), divergences)


def _by_preference(divergences: np.ndarray, level: int) -> np.ndarray:
    """The articulators that are not yet critical, the largest divergence first."""
    return np.argsort(-divergences, axis=-1, kind="stable")[..., : divergences.shape[-1] - level]


def _first_of_each(batches: list[tuple[np.ndarray, ...]]) -> tuple[np.ndarray, ...]:
    """Join batches of parallel arrays, keeping the first row for each value of the first array."""
    columns = [np.concatenate(column) for column in zip(*batches, strict=True)]
    first = ~pd.Index(columns[0], dtype=columns[0].dtype, copy=False).duplicated()
    return tuple(column[first] for column in columns)
