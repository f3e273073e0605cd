"""The searches level by level, and what they answer over a range of thresholds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.roles.lists import SEARCHES
from artiscope.roles.model import Orders
from artiscope.roles.statistics import Statistics

SWEEP = [tenths / 10 for tenths in range(1, 51)]


def level_table(statistics: Statistics, searches: dict[str, Orders]) -> pd.DataFrame:
    """A row for each phone, search and level, with its list and how well that fits."""
    rows = []
    for name, phone in statistics.searched().items():
        for method, orders in searches.items():
            for level, order in enumerate(orders[name]):
                model = phone.follow(order)
                critical = " ".join(statistics.articulators[index] for index in order)
                rows.append((name, method, level, critical, model.max_divergence, phone.evaluation_divergence(model)))
    return pd.DataFrame(
        rows, columns=["phone", "method", "level", "critical", "max_divergence", "evaluation_divergence"]
    )


def answers(levels: pd.DataFrame, method: str, threshold: float) -> pd.DataFrame:
    """Each phone's first level at or under the threshold, or else its last, indexed by phone."""
    return next(_answers_at(levels, method, [threshold]))


def _answers_at(levels: pd.DataFrame, method: str, thresholds: list[float]) -> Iterator[pd.DataFrame]:
    own = levels[levels.method == method].set_index("phone")
    phones = pd.factorize(own.index)[0]
    is_last = ~own.index.duplicated(keep="last")
    for threshold in thresholds:
        converged = own.max_divergence.to_numpy() <= threshold
        candidates = np.flatnonzero(converged | is_last)
        chosen = candidates[np.unique(phones[candidates], return_index=True)[1]]
        yield own.take(chosen).assign(converged=converged[chosen])


def grand_rows(levels: pd.DataFrame) -> pd.DataFrame:
    """Each phone's row before any articulator is critical, indexed by phone."""
    return levels[(levels.method == "dfs") & (levels.level == 0)].set_index("phone")


def fit_summary(rows: pd.DataFrame, dimension: int) -> dict[str, float]:
    """The mean complexity and fit of some phones' models."""
    return {
        "critical_dimensions": dimension * rows.level.mean(),
        "evaluation_divergence": rows.evaluation_divergence.mean(),
        "median_evaluation_divergence": rows.evaluation_divergence.dropna().median(),
        "phones": len(rows),
        "phones_evaluated": rows.evaluation_divergence.count(),
        "unconverged": int((~rows.converged).sum()) if "converged" in rows else 0,
    }


def convergence_table(levels: pd.DataFrame, ipa: pd.DataFrame, dimension: int, lowest: float) -> pd.DataFrame:
    """The grand model, both searches at each threshold from `lowest` up, and the IPA baselines."""
    models: list[tuple[str, float | None, pd.DataFrame]] = [("grand", None, grand_rows(levels))]
    swept = [threshold for threshold in SWEEP if threshold >= lowest]
    for search in SEARCHES:
        models += [(search, t, rows) for t, rows in zip(swept, _answers_at(levels, search, swept), strict=True)]
    models += [(method, None, rows) for method, rows in ipa.groupby("method")]
    return pd.DataFrame(
        {"method": method, "threshold": t, **fit_summary(rows, dimension)} for method, t, rows in models
    )


def matched_thresholds(convergence: pd.DataFrame) -> pd.DataFrame:
    """For each search, the swept threshold whose complexity is nearest the IPA table's; the higher of two as near."""
    target = convergence.critical_dimensions[convergence.method == "ipa"].mean()
    swept = convergence[convergence.method.isin(SEARCHES)].assign(ipa_critical_dimensions=target)
    distance = (swept.critical_dimensions - target).abs().round(9).dropna()
    nearest = swept.loc[distance[::-1].sort_values(kind="stable").index].drop_duplicates("method").sort_values("method")
    return nearest[["method", "threshold", "critical_dimensions", "ipa_critical_dimensions", "evaluation_divergence"]]
