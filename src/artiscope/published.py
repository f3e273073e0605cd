"""The papers' values, kept as data, beside the same quantities from our tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from artiscope import layout
from artiscope.continuum.systems import SYSTEMS
from artiscope.resources import shipped
from artiscope.results import Results
from artiscope.roles.comparisons import agreement, ipa_comparison, parameter_counts
from artiscope.roles.statistics import Statistics
from artiscope.roles.sweep import answers, grand_rows
from artiscope.tables import read_table

_COLUMNS = ["name", "quantity", "dimension", "method", "threshold", "feature", "system", "item", "description"]
_COLUMNS += ["published", "measured", "section", "reason"]


def published_table(
    results: Results, speakers: Mapping[str, str | None], corpora: Mapping[str, str | None], dimensions: Sequence[int]
) -> pd.DataFrame:
    """`speakers` and `corpora` give the published subject that each entry claims to be."""
    roles, continuum = (read_table(shipped("published")[name]) for name in ("roles", "continuum"))
    rows = []
    for name, subject in speakers.items():
        for row in roles[(roles.subject == subject) & roles.dimension.isin(dimensions)].itertuples():
            own = results.within(speaker=name, dimension=row.dimension)
            rows.append(_row(name, row, *_role_quantity(row, own)))
    for name, subject in corpora.items():
        rows += [
            _row(name, row, *_continuum_quantity(row, results.within(corpus=name)))
            for row in continuum[continuum.subject == subject].itertuples()
        ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _row(name: str, published: Any, description: str, found: pd.Series) -> dict[str, Any]:
    """`found` is empty if this study lacks the quantity, as when a sensor is left out."""
    value = found.dropna().iloc[0] if found.notna().any() else ""
    measured = value if isinstance(value, str) else f"{value:.{2 if abs(value) < 10 else 1}f}"
    return {**published._asdict(), "name": name, "description": description, "measured": measured}


def _role_quantity(row: Any, results: Results) -> tuple[str, pd.Series]:
    levels = results.table(layout.LEVELS)
    item = row.item.split()
    at = f"{row.dimension}D, {row.method.upper()} at {row.threshold}"
    match row.quantity:
        case "canonical_correlation":
            indexed = results.table(layout.CORRELATIONS).set_index(["articulator", "other", "component"]).correlation
            return f"Canonical correlation {item[2]} of {item[0]} and {item[1]}", indexed[
                indexed.index.isin([(*item[:2], int(item[2]))])
            ]
        case "divergence_from_grand":
            statistics = Statistics.load(results.path(layout.STATISTICS))
            known = item[0] in statistics.phones
            values = pd.Series(
                statistics.phone(item[0]).initial().divergences if known else None, statistics.articulators
            )
            return f"Divergence of {item[1]} from the grand model for [{item[0]}]", values.reindex([item[1]])
        case "critical_dimensions":
            return f"Critical dimensions a phone ({at})", pd.Series(
                row.dimension * answers(levels, row.method, row.threshold).level.mean()
            )
        case "critical_list":
            return f"Critical for [{row.item}] ({at})", answers(levels, row.method, row.threshold).critical.replace(
                "", "none"
            ).reindex([row.item])
        case "evaluation_divergence":
            return f"Evaluation divergence of the grand model ({row.dimension}D)", pd.Series(
                grand_rows(levels).evaluation_divergence.mean()
            )
        case "reduction":
            table = ipa_comparison(
                levels, results.table(layout.IPA), results.table(layout.PHONES), row.dimension, [row.threshold]
            )
            model = at if row.method == "dfs" else f"{row.dimension}D, IPA with dependents"
            subset = "all phones" if row.item == "all" else row.item
            return f"Reduction of that divergence, % ({model}; {subset})", table.reduction[
                (table.method == row.method) & (table.subset == row.item)
            ]
        case "matched_threshold":
            table = results.table(layout.MATCHED_THRESHOLD)
            return f"Threshold that matches the IPA table ({row.dimension}D)", table.threshold[
                table.method == row.method
            ]
        case "parameter_saving":
            articulators = results.table(layout.SHIFTS).articulator.nunique()
            table = parameter_counts(levels, articulators, row.dimension, [row.threshold])
            return f"Parameters saved, % ({at})", table.saving[table.method == row.method]
        case "same_set":
            dfs = answers(levels, "dfs", float(row.item))
            es = answers(levels, "es", row.threshold)
            same = agreement(dfs.critical, es.critical[es.converged])["same_set"]
            return f"Phones with the same set as DFS at {row.item}, % ({at})", pd.Series(same)
    raise ValueError(f"Unknown quantity {row.quantity}")


def _continuum_quantity(row: Any, results: Results) -> tuple[str, pd.Series]:
    system = SYSTEMS[row.system].title if SYSTEMS[row.system].gives_scores else row.system
    table = results.table(layout.ACCURACY if row.quantity == "accuracy" else layout.MODELS)
    table = table[(table.feature == row.feature) & (table.system == row.system)]
    if row.quantity != "accuracy":
        return f"{row.feature}, {system}: support vectors, %", table.support_vector_share
    found = table.accuracy[(table.protocol == "paper") & (table.value == row.item)]
    return f"{row.feature}, {system}: accuracy, % ({row.item.replace('_', ' ')})", found
