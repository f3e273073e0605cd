"""DFS against ES and against the IPA chart, and the models' sizes."""

from collections.abc import Sequence

import pandas as pd

from artiscope.papers.sweep import answers, fit_summary, grand_rows
from artiscope.phonetics.vowels import VOWEL_CLASSES
from artiscope.roles.agreement import agreement
from artiscope.roles.lists import SEARCHES


def search_agreement(levels: pd.DataFrame, thresholds: Sequence[float]) -> pd.DataFrame:
    """DFS against ES, for the phones whose ES converged."""
    rows = []
    for threshold in thresholds:
        dfs, es = (answers(levels, method, threshold) for method in SEARCHES)
        rows.append({"threshold": threshold, **agreement(dfs.critical, es.critical[es.converged])})
    return pd.DataFrame(rows)


def ipa_comparison(
    levels: pd.DataFrame, ipa: pd.DataFrame, phones: pd.DataFrame, dimension: int, thresholds: Sequence[float]
) -> pd.DataFrame:
    """Each model's fit and its reduction of the grand model's divergence, for all phones and for consonants."""
    grand = grand_rows(levels)
    models: list[tuple[str, float | None, pd.DataFrame]] = [("grand", None, grand)]
    models += [(method, None, rows.set_index("phone")) for method, rows in ipa.groupby("method")]
    models += [(method, t, answers(levels, method, t)) for method in SEARCHES for t in thresholds]
    expected = ipa[ipa.method == "ipa"].set_index("phone").critical
    consonants = phones.phone[~phones["class"].isin(["", *VOWEL_CLASSES])]
    rows = []
    for subset, members in (("all", grand.index), ("consonants", grand.index.intersection(consonants))):
        for method, threshold, table in models if len(members) else ():
            summary = fit_summary(table.loc[members], dimension)
            reduction = 100 * (1 - summary["evaluation_divergence"] / grand.evaluation_divergence[members].mean())
            overlap = agreement(table.critical[members], expected)["overlap"] if threshold else None
            rows.append(
                {"subset": subset, "method": method, "threshold": threshold, **summary}
                | {"reduction": reduction, "overlap_with_ipa": overlap}
            )
    return pd.DataFrame(rows)


def parameter_counts(
    levels: pd.DataFrame, articulators: int, dimension: int, thresholds: Sequence[float]
) -> pd.DataFrame:
    """The formulas of section 6.1."""

    def joint(count: float) -> float:
        return count * (2 * dimension + dimension / 2 * (count * dimension - 1))

    phones = levels.phone.nunique()
    full = articulators * phones * (dimension + dimension * (dimension + 1) // 2)
    rows = []
    for method in SEARCHES:
        for threshold in thresholds:
            critical = answers(levels, method, threshold).level.mean()
            model = joint(articulators) + phones * joint(critical)
            rows.append((method, threshold, critical, full, model, 100 * (1 - model / full)))
    return pd.DataFrame(
        rows, columns=["method", "threshold", "critical_articulators", "full_parameters", "model_parameters", "saving"]
    )
