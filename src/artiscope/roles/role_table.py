"""Each phone's roles at one threshold."""

from collections import defaultdict
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from artiscope.roles.batch import greedy_ranks
from artiscope.roles.model import Orders, Phone, PhoneModel, greedy_orders
from artiscope.roles.shifts import shift_table
from artiscope.roles.statistics import Statistics

_COLUMNS = ["phone", "tokens", "articulator", "role", "rank", "divergence", "direction", "converged"]


def answer(phone: Phone, orders: list[list[int]], threshold: float) -> PhoneModel:
    """The model of the first level at or under the threshold, or else of the last level searched."""
    for order in orders:
        if (model := phone.follow(order)).max_divergence <= threshold:
            break
    return model


def role_table(statistics: Statistics, orders: Orders, threshold: float, shifts: pd.DataFrame) -> pd.DataFrame:
    """A row for each phone and articulator. A phone that was not searched has too few tokens."""
    directions = defaultdict(list)
    for shift in shifts[shifts.direction != "none"].itertuples():
        directions[shift.phone, shift.articulator].append(shift.direction)
    rows: list[tuple[object, ...]] = []
    for name, count in zip(statistics.phones, statistics.counts.astype(int), strict=True):
        if name not in orders:
            rows += [(name, count, each, "too_few_tokens", None, None, None, None) for each in statistics.articulators]
            continue
        model = answer(statistics.phone(name), orders[name], threshold)
        for index, articulator in enumerate(statistics.articulators):
            role = _role(model, index)
            direction = " ".join(directions[name, articulator]) or "none"
            rows.append((name, count, articulator, *role, direction, model.max_divergence <= threshold))
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"rank": "Int64"})


def ladder(statistics: Statistics, orders: Orders) -> dict[str, list[dict[str, Any]]]:
    """For the report's slider: each phone's roles and divergences at each level of DFS."""
    rungs: dict[str, list[dict[str, Any]]] = {}
    for name, phone in statistics.searched().items():
        models = accumulate(orders[name][-1], phone.step, initial=phone.initial)
        rungs[name] = []
        for model in models:
            roles, _, divergences = zip(*(_role(model, index) for index in range(phone.size)), strict=True)
            rungs[name].append(
                {"largest": model.max_divergence, "roles": roles, "divergences": list(map(float, divergences))}
            )
    return rungs


def _role(model: PhoneModel, articulator: int) -> tuple[str, int | None, float]:
    """With the rank and the divergence."""
    if articulator in model.critical:
        position = model.critical.index(articulator)
        return "critical", position + 1, model.chosen_at[position]
    return "dependent" if model.dependent[articulator] else "redundant", None, model.divergences[articulator]


def greedy_roles(statistics: Statistics, threshold: float) -> pd.DataFrame:
    """The role table by DFS, in one step."""
    return role_table(statistics, greedy_orders(statistics.frequent(), threshold), threshold, shift_table(statistics))


def greedy_lists(statistics: Statistics, threshold: float) -> pd.Series:
    """Only the critical articulators of that table: in order and space-separated, by phone."""
    [ranks] = greedy_ranks([statistics], statistics.is_frequent[None], threshold)
    lists = {}
    for index in np.flatnonzero(statistics.is_frequent):
        ranked = sorted(zip(ranks[index].tolist(), statistics.articulators, strict=True))
        lists[statistics.phones[index]] = " ".join(articulator for rank, articulator in ranked if rank)
    return pd.Series(lists, dtype=str)
