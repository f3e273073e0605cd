"""The searches level by level, and what they answer over a range of thresholds."""

import pandas as pd

from artiscope.roles.lists import SEARCHES
from artiscope.roles.model import Orders, Phone, PhoneModel
from artiscope.roles.statistics import Statistics

SWEEP = [tenths / 10 for tenths in range(1, 51)]


def level_table(statistics: Statistics, searches: dict[str, Orders]) -> pd.DataFrame:
    """A row for each phone, search and level, with its list and how well that fits."""
    rows = []
    for name, phone in statistics.searched().items():
        known: dict[tuple[int, ...], PhoneModel] = {(): phone.initial}
        for method, orders in searches.items():
            for level, order in enumerate(orders[name]):
                model = _model_of(phone, tuple(order), known)
                critical = " ".join(statistics.articulators[index] for index in order)
                rows.append((name, method, level, critical, model.max_divergence, phone.evaluation_divergence(model)))
    return pd.DataFrame(
        rows, columns=["phone", "method", "level", "critical", "max_divergence", "evaluation_divergence"]
    )


def _model_of(phone: Phone, order: tuple[int, ...], known: dict[tuple[int, ...], PhoneModel]) -> PhoneModel:
    """Most orders begin as an earlier one did."""
    if order not in known:
        known[order] = phone.step(_model_of(phone, order[:-1], known), order[-1])
    return known[order]


def answers(levels: pd.DataFrame, method: str, threshold: float) -> pd.DataFrame:
    """Each phone's first level at or under the threshold, or else its last, indexed by phone."""
    own = levels[levels.method == method].assign(converged=lambda rows: rows.max_divergence <= threshold)
    candidates = own[own.converged | ~own.phone.duplicated(keep="last")]
    return candidates.drop_duplicates("phone").set_index("phone")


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
    models += [(method, t, answers(levels, method, t)) for method in SEARCHES for t in SWEEP if t >= lowest]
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
