"""Which critical sets survive another threshold, each of the other changes, and a smaller sample of tokens."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.roles.agreement import agreement
from artiscope.roles.estimation import estimate, of_subset
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.settings import RoleSettings
from artiscope.roles.stability import DRAWS
from artiscope.roles.statistics import Statistics
from artiscope.support.provenance import Step

THRESHOLD_FACTORS = (0.8, 1.2)
SIZES = (15, 30, 60, 120)
SMALLER_SAMPLES = Step("roles from fewer tokens")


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


def tokens_needed(samples: Samples, statistics: Statistics, threshold: float, seed: int) -> pd.DataFrame:
    """How often so many tokens of a phone give the critical set of them all, in percent.

    Only phones with at least twice that many count: a sample that is most of the tokens would agree for that reason.
    """
    random = np.random.default_rng(seed)
    whole = greedy_lists(statistics, threshold)
    sizes = sorted({statistics.min_tokens, *(size for size in SIZES if size > statistics.min_tokens)})
    rows = []
    for size in sizes:
        phones = np.flatnonzero(statistics.distinct_counts >= 2 * size).tolist()
        distinct = [np.unique(samples.originals[samples.span(phone)]) for phone in phones]
        shares = []
        for _ in range(DRAWS if phones else 0):
            chosen = np.zeros(len(samples.positions), bool)
            for tokens in distinct:
                chosen[random.choice(tokens, size, replace=False)] = True
            shares.append(agreement(whole, greedy_lists(of_subset(statistics, samples, chosen), threshold))["same_set"])
        if shares:
            SMALLER_SAMPLES.take()
            rows.append((size, len(phones), np.mean(shares)))
    return pd.DataFrame(rows, columns=["tokens", "phones", "same_set"])
