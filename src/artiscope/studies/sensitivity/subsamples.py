"""How much of an answer is due to which tokens were recorded: split halves, and smaller samples."""

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.roles.comparisons import agreement
from artiscope.roles.estimation import of_subset
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.statistics import Statistics

DRAWS = 20
SIZES = (15, 30, 60, 120)


def split_half(samples: Samples, statistics: Statistics, threshold: float, seed: int) -> pd.DataFrame:
    """One row: the mean agreement between two random halves of the units. Empty cells if halves are too small."""
    random = np.random.default_rng(seed)
    units = np.unique(samples.units)
    splits = []
    for _ in range(DRAWS):
        in_first = np.isin(samples.units, random.permutation(units)[: len(units) // 2])
        halves = (greedy_lists(of_subset(statistics, samples, half), threshold) for half in (in_first, ~in_first))
        splits.append(agreement(*halves))
    return pd.DataFrame([pd.DataFrame(splits).mean()])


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
            rows.append((size, len(phones), np.mean(shares)))
    return pd.DataFrame(rows, columns=["tokens", "phones", "same_set"])
