"""How far two sets of roles agree, and how far the speakers do."""

import math
from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from artiscope.roles.lists import critical_lists

Analysis = tuple[str, int, float]  # speaker, dimension, threshold


def agreement(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """How alike two sets of critical lists are, in percent, over the phones in both."""
    others = second.to_dict()
    pairs = [(critical.split(), others[phone].split()) for phone, critical in first.items() if phone in others]
    either = sum(len({*a, *b}) for a, b in pairs)
    return {
        "phones": len(pairs),
        "same_list": 100 * sum(a == b for a, b in pairs) / (len(pairs) or math.nan),
        "same_set": 100 * sum(set(a) == set(b) for a, b in pairs) / (len(pairs) or math.nan),
        "overlap": 100 * sum(len({*a} & {*b}) for a, b in pairs) / (either or math.nan),
    }


def speaker_agreement(roles: Mapping[Analysis, pd.DataFrame], split_halves: Mapping[Analysis, float]) -> pd.DataFrame:
    """Each pair of speakers, on the phones and articulators that both have, beside how each agrees with themselves."""
    rows = []
    for first, second in combinations(roles, 2):
        if first[1:] == second[1:]:
            shared = set(roles[first].articulator) & set(roles[second].articulator)
            lists = (critical_lists(roles[key][roles[key].articulator.isin(shared)]) for key in (first, second))
            halves = (split_halves[first], split_halves[second])
            rows.append((*first[1:], first[0], second[0], len(shared), *agreement(*lists).values(), *halves))
    keys = ["dimension", "threshold", "speaker", "other_speaker", "articulators"]
    return pd.DataFrame(
        rows, columns=[*keys, "phones", "same_list", "same_set", "overlap", "split_half", "other_split_half"]
    )


def mean_agreement(pairs: pd.DataFrame) -> pd.DataFrame:
    """Over the pairs of speakers that have something in common, for each dimension and threshold."""
    shared = pairs[(pairs.phones > 0) & (pairs.articulators > 0)]
    shared = shared.assign(split_half=shared[["split_half", "other_split_half"]].astype(float).mean(axis=1))
    means = {"pairs": ("same_set", "size"), "same_set": ("same_set", "mean"), "split_half": ("split_half", "mean")}
    return shared.groupby(["dimension", "threshold"]).agg(**means).reset_index()


def critical_counts(roles: Mapping[Analysis, pd.DataFrame]) -> pd.DataFrame:
    """For each phone and articulator: the speakers who have it, and for how many of them it is critical."""
    rows = []
    for (_, dimension, threshold), table in roles.items():
        for row in table[table.role != "too_few_tokens"].itertuples():
            rows.append((dimension, threshold, row.phone, row.articulator, row.role == "critical"))
    cell = ["dimension", "threshold", "phone", "articulator"]
    cells = pd.DataFrame(rows, columns=[*cell, "is_critical"]).groupby(cell, sort=False)
    return cells.is_critical.agg(speakers="size", critical_for="sum").reset_index()
