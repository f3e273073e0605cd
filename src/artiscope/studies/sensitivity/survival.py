"""Which critical sets survive another threshold, and each of the other changes."""

from collections.abc import Iterator

import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.roles.estimation import estimate
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.settings import RoleSettings
from artiscope.roles.statistics import Statistics

THRESHOLD_FACTORS = (0.8, 1.2)


def sensitivity_table(
    statistics: Statistics, others: Iterator[tuple[str, Samples]], method: RoleSettings, threshold: float
) -> pd.DataFrame:
    """Each phone's critical list after each change, and whether the set is the same. Empty if tokens get too few."""
    changed = {}
    for factor in THRESHOLD_FACTORS:
        if (other := factor * threshold) >= method.dependence_threshold:
            changed[f"threshold {other:.4g}"] = greedy_lists(statistics, other)
    for change, samples in others:
        changed[change] = greedy_lists(estimate(samples, statistics.dimension, method), threshold)
    usual = greedy_lists(statistics, threshold)
    rows = []
    for change, lists in changed.items():
        for phone, critical in usual.items():
            same = set(lists[phone].split()) == set(critical.split()) if phone in lists else None
            rows.append((change, phone, lists.get(phone), same))
    return pd.DataFrame(rows, columns=["change", "phone", "critical", "same"])
