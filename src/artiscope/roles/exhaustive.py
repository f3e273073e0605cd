"""The exact exhaustive search (ES): at each level, the ordered list with the smallest maximum divergence.

Order matters in one way only. An articulator whose divergence has fallen to the dependence threshold is frozen,
and stays under it; the divergence of any other depends on the critical set alone. So all orders that reach the
same *state*, a critical set with a frozen set, have the same future, and the search keeps one of them: the first in
order of preference, which takes the larger divergence first.

A set of articulators is held as a *mask*: a whole number whose bit i is 1 if articulator i is a member.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.roles import search_cost
from artiscope.roles.model import Orders, Phone, greedy_search
from artiscope.roles.sets import Sets, chunks
from artiscope.roles.settings import SearchLimits

# Maxima that are equal on paper can differ by rounding.
_TIE = 1 + 1e-9


class _States(NamedTuple):
    """The states of one level, in order of preference."""

    orders: np.ndarray  # (states, level)
    sets: np.ndarray  # (states,), the number of each one's critical set
    settled: np.ndarray  # (states,), masks of the articulators that are critical or frozen
    divergences: np.ndarray  # (states, articulators); -inf for the critical ones


class _NextLevel(NamedTuple):
    """The critical sets with one more articulator."""

    reached: np.ndarray  # (sets of this level, articulators): the set that adding one leads to; -1 for a member
    divergences: np.ndarray  # (sets of the next level, articulators), for articulators that are not frozen


class _Steps(NamedTuple):
    """Steps from states of one level to states of the next."""

    keys: np.ndarray  # one number for each new state; see _state_keys
    parents: np.ndarray
    articulators: np.ndarray


def search_depth(phones: Mapping[str, Phone], threshold: float, limits: SearchLimits) -> int:
    """The deepest level to search. ES converges no later than DFS, but may be allowed less."""
    needed = max(len(greedy_search(phone, threshold).critical) for phone in phones.values())
    example = next(iter(phones.values()))
    return search_cost.allowed_depth(example.size, example.dimension, needed, limits)


def exhaustive_orders(
    phones: Mapping[str, Phone], threshold: float, limits: SearchLimits, *, share: int = 1, shares: int = 1
) -> Orders:
    """Each phone's best list at every level, until one reaches `threshold` or `limits` allow no deeper one.

    Jobs that divide the phones among them each take one `share`, counted from 1.
    """
    depth = search_depth(phones, threshold, limits)
    example = next(iter(phones.values()))
    cache_bytes = search_cost.WEIGHTS_SHARE * limits.memory_mb * 1e6
    sets = Sets(example.grand.covariance, example.dimension, cache_bytes)
    own_phones = list(phones)[share - 1 :: shares]
    return {name: _search(phones[name], sets, threshold, depth, limits.memory_mb) for name in own_phones}


def _search(phone: Phone, sets: Sets, threshold: float, depth: int, memory_mb: int) -> list[list[int]]:
    floor = phone.dependence_threshold
    divergences = phone.initial.divergences[None]
    states = _States(
        orders=np.empty((1, 0), np.int16),
        sets=np.zeros(1, int),
        settled=sets.mask(divergences <= floor),
        divergences=divergences,
    )
    orders: list[list[int]] = [[]]
    if divergences.max() <= threshold:
        return orders
    spare_bytes = memory_mb * 1e6 - search_cost.table_bytes(phone.size, phone.dimension, depth, memory_mb)
    for level in range(1, depth + 1):
        next_level = _NextLevel(sets.level(level).reached_from, sets.divergences(phone, level))
        order, maximum = _best_step(states, sets, next_level, floor)
        orders.append(order)
        if maximum <= threshold or level == depth:
            break
        room = spare_bytes / search_cost.state_bytes(phone.size, level) - len(states.sets)
        steps = _distinct_steps(states, sets, next_level, floor, room)
        if steps is None:
            break
        states = _states_after(steps, states, sets, next_level)
    return orders


def _best_step(states: _States, sets: Sets, next_level: _NextLevel, floor: float) -> tuple[list[int], float]:
    """The preferred order among those with the smallest maximum, one step on from `states`."""

    def maxima_after(parents: np.ndarray, articulators: np.ndarray) -> np.ndarray:
        new_sets = next_level.reached[states.sets[parents], articulators]
        unsettled = ~sets.flags(states.settled[parents])
        return next_level.divergences[new_sets].max(axis=1, where=unsettled, initial=floor)

    def steps_from(parent: int) -> tuple[np.ndarray, np.ndarray]:
        articulators = _by_preference(states.divergences[parent], level=states.orders.shape[1])
        return articulators, maxima_after(np.full(len(articulators), parent), articulators)

    # The best state so far gives a bound. A step that leaves an unsettled articulator above it cannot win.
    best_state = int(states.divergences.max(axis=1).argmin())
    _, maxima = steps_from(best_state)
    above_bound = sets.mask(next_level.divergences > maxima.min() * _TIE)

    smallest = np.full(len(states.sets), np.inf)
    for part in chunks(len(states.sets), 4 * sets.size):
        new_sets = next_level.reached[states.sets[part]]
        unsettled_above_bound = above_bound[new_sets] & ~states.settled[part, None]
        may_win = (new_sets >= 0) & (unsettled_above_bound == 0)
        parents, articulators = np.nonzero(may_win)
        parents += part.start
        np.minimum.at(smallest, parents, maxima_after(parents, articulators))

    # States and steps are in order of preference, so the first that ties with the smallest is the answer.
    limit = smallest.min() * _TIE
    parent = int(np.argmax(smallest <= limit))
    articulators, maxima = steps_from(parent)
    choice = np.argmax(maxima <= limit)
    order = [*states.orders[parent].tolist(), int(articulators[choice])]
    return order, float(maxima[choice])


def _distinct_steps(states: _States, sets: Sets, next_level: _NextLevel, floor: float, room: float) -> _Steps | None:
    """The preferred step to each state of the next level, or None if there are more states than `room`."""
    level = states.orders.shape[1]
    settled_by_set = sets.mask(next_level.divergences <= floor)
    batches: list[_Steps] = []
    for part in chunks(len(states.sets), sets.size):
        articulators = _by_preference(states.divergences[part], level).ravel().astype(np.int16)
        parents = np.repeat(np.arange(part.start, part.stop, dtype=np.int32), sets.size - level)
        new_sets = next_level.reached[states.sets[parents], articulators]
        settled = states.settled[parents] | settled_by_set[new_sets]
        steps = _Steps(_state_keys(new_sets, settled, sets), parents, articulators)
        batches.append(_first_to_each_state([steps]))

        is_last = part.stop == len(states.sets)
        if is_last or sum(len(batch.keys) for batch in batches) > 2 * room:
            batches = [_first_to_each_state(batches)]
            if len(batches[0].keys) > room:
                return None
    return batches[0]


def _states_after(steps: _Steps, before: _States, sets: Sets, next_level: _NextLevel) -> _States:
    new_sets, settled = _split_keys(steps.keys, sets)
    divergences = next_level.divergences[new_sets]
    for part in chunks(len(steps.keys), sets.size):
        parents = steps.parents[part]
        not_critical = divergences[part] > -np.inf
        frozen = sets.flags(before.settled[parents]) & not_critical
        np.copyto(divergences[part], before.divergences[parents], where=frozen)
    orders = np.column_stack([before.orders[steps.parents], steps.articulators])
    return _States(orders, new_sets, settled, divergences)


def _state_keys(set_numbers: np.ndarray, settled: np.ndarray, sets: Sets) -> np.ndarray:
    """One number for each state: its settled mask in the low bits, and the number of its critical set above them."""
    high_bits = set_numbers.astype(sets.bits.dtype) << sets.size
    return high_bits | settled


def _split_keys(keys: np.ndarray, sets: Sets) -> tuple[np.ndarray, np.ndarray]:
    every_articulator = (1 << sets.size) - 1
    set_numbers = (keys >> sets.size).astype(np.int32)
    return set_numbers, keys & every_articulator


def _by_preference(divergences: np.ndarray, level: int) -> np.ndarray:
    """The articulators that are not yet critical, the largest divergence first."""
    largest_first = np.argsort(-divergences, axis=-1, kind="stable")
    return largest_first[..., : divergences.shape[-1] - level]


def _first_to_each_state(batches: list[_Steps]) -> _Steps:
    joined = _Steps(*(np.concatenate(column) for column in zip(*batches, strict=True)))
    first = ~pd.Index(joined.keys, dtype=joined.keys.dtype, copy=False).duplicated()
    return _Steps(*(column[first] for column in joined))
