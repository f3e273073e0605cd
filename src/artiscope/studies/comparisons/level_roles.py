"""Roles in each level of a comparison, against the speaker's one grand distribution."""

from itertools import combinations

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.roles.agreement import Analysis, agreement
from artiscope.roles.estimation import of_subset
from artiscope.roles.lists import critical_lists
from artiscope.roles.role_table import greedy_roles
from artiscope.roles.statistics import Statistics
from artiscope.studies.comparisons.selection import select
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import Study

_ANALYSIS = ["speaker", "dimension", "threshold"]


def level_roles(
    speaker: str, samples: Samples, levels: pd.Series, statistics: Statistics, threshold: float
) -> list[pd.DataFrame]:
    """A role table by DFS for each level that the speaker has, without the phones that are not in it.

    `levels` is categorical, with each token's level or NaN.
    """
    tables = []
    for level in levels.cat.categories:
        if (chosen := (levels == level).to_numpy()).any():
            roles = greedy_roles(of_subset(statistics, samples, chosen), threshold).query("tokens > 0")
            keys = {"speaker": speaker, "level": level, "dimension": statistics.dimension, "threshold": threshold}
            tables.append(pd.DataFrame(keys, roles.index).join(roles))
    return tables


def token_levels(study: Study, comparison: Comparison) -> pd.Series:
    """For `level_roles`. A slope has no levels."""
    selection = select(study, comparison)
    places = np.where(selection.is_chosen & bool(selection.by.levels), selection.by.values, -1)
    return pd.Series(pd.Categorical.from_codes(places.astype(int), selection.by.levels))


def joined_roles(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The levels' role tables as one, which has its columns even if there are none."""
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*_ANALYSIS, "level"])


def level_agreement(roles: pd.DataFrame, split_halves: dict[Analysis, float]) -> pd.DataFrame:
    """For each pair of a speaker's levels, beside the percentage of same sets in two random halves of the speaker."""
    rows = []
    for analysis, own in roles.groupby(_ANALYSIS, sort=False):
        lists = {level: critical_lists(table) for level, table in own.groupby("level", sort=False)}
        for level, other in combinations(lists, 2):
            alike = agreement(lists[level], lists[other])
            rows.append((*analysis, level, other, *alike.values(), split_halves[analysis]))
    measures = ["phones", "same_list", "same_set", "overlap", "split_half"]
    return pd.DataFrame(rows, columns=[*_ANALYSIS, "level", "other", *measures])
