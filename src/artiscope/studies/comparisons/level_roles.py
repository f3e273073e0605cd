"""Roles in each level of a comparison, against the speaker's one grand distribution."""

from itertools import combinations

import numpy as np
import pandas as pd

from artiscope.roles.agreement import Analysis, agreement
from artiscope.roles.estimation import of_subset
from artiscope.roles.lists import critical_lists
from artiscope.roles.role_table import greedy_roles
from artiscope.roles.statistics import Statistics
from artiscope.studies.comparisons.comparison import Divided
from artiscope.studies.comparisons.speakers import SpeakerTokens

_ANALYSIS = ["speaker", "dimension", "threshold"]


def level_roles(
    speaker: SpeakerTokens, divided: Divided, statistics: Statistics, threshold: float
) -> list[pd.DataFrame]:
    """A role table by DFS for each level that the speaker has, without the phones that are not in it."""
    tables = []
    for level in divided.names:
        chosen = (divided.levels[speaker.name] == level).to_numpy() & ~np.isin(speaker.samples.tokens, speaker.spare)
        if chosen.any():
            roles = greedy_roles(of_subset(statistics, speaker.samples, chosen), threshold).query("tokens > 0")
            keys = {"speaker": speaker.name, "level": level, "dimension": statistics.dimension, "threshold": threshold}
            tables.append(pd.DataFrame(keys, roles.index).join(roles))
    return tables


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
