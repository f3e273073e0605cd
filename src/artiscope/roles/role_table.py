"""Each phone's roles at one threshold."""

import pandas as pd

from artiscope.roles.greedy import greedy_orders, greedy_search
from artiscope.roles.model import Orders, Phone, PhoneModel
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
    directions = shifts[shifts.direction != "none"].groupby(["phone", "articulator"]).direction.agg(" ".join).to_dict()
    rows: list[tuple[object, ...]] = []
    for name, count in zip(statistics.phones, statistics.counts.astype(int), strict=True):
        if name not in orders:
            rows += [(name, count, each, "too_few_tokens", None, None, None, None) for each in statistics.articulators]
            continue
        model = answer(statistics.phone(name), orders[name], threshold)
        for index, articulator in enumerate(statistics.articulators):
            if index in model.critical:
                position = model.critical.index(index)
                role: tuple[object, ...] = ("critical", position + 1, model.chosen_at[position])
            else:
                role = ("dependent" if model.dependent[index] else "redundant", None, model.divergences[index])
            direction = directions.get((name, articulator), "none")
            rows.append((name, count, articulator, *role, direction, model.max_divergence <= threshold))
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"rank": "Int64"})


def greedy_roles(statistics: Statistics, threshold: float) -> pd.DataFrame:
    """The role table by DFS, in one step."""
    return role_table(statistics, greedy_orders(statistics.frequent(), threshold), threshold, shift_table(statistics))


def greedy_lists(statistics: Statistics, threshold: float) -> pd.Series:
    """Only the critical articulators of that table: in order and space-separated, by phone."""
    lists = {}
    for name, phone in statistics.frequent().items():
        lists[name] = " ".join(statistics.articulators[index] for index in greedy_search(phone, threshold).critical)
    return pd.Series(lists, dtype=str)
