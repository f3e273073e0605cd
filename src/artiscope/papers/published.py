"""The papers' values, kept as data, beside the same quantities from our tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from artiscope.continuum.analysis import ACCURACY, MODELS
from artiscope.continuum.systems import SYSTEMS
from artiscope.ema.analysis import PHONES
from artiscope.papers.analysis import IPA, LEVELS, MATCHED_THRESHOLD
from artiscope.papers.comparisons import ipa_comparison, parameter_counts
from artiscope.papers.sweep import answers, grand_rows
from artiscope.roles.agreement import agreement
from artiscope.roles.analysis import CORRELATIONS, SHIFTS, STATISTICS
from artiscope.roles.statistics import Statistics
from artiscope.support.resources import shipped
from artiscope.support.results import Results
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
    """A description of the published row's quantity, and our value of it."""
    levels = results.table(LEVELS)
    at = f"{row.dimension}D, {row.method.upper()} at {row.threshold}"
    match row.quantity:
        case "canonical_correlation":
            first, second, component = row.item.split()
            description = f"Canonical correlation {component} of {first} and {second}"
            table = results.table(CORRELATIONS)
            is_pair = (table.articulator == first) & (table.other == second)
            found = table.correlation[is_pair & (table.component == int(component))]
        case "divergence_from_grand":
            phone, articulator = row.item.split()
            description = f"Divergence of {articulator} from the grand model for [{phone}]"
            statistics = Statistics.load(results.path(STATISTICS))
            divergences = statistics.phone(phone).initial.divergences if phone in statistics.phones else None
            found = pd.Series(divergences, statistics.articulators).reindex([articulator])
        case "critical_dimensions":
            description = f"Critical dimensions a phone ({at})"
            mean_level = answers(levels, row.method, row.threshold).level.mean()
            found = pd.Series(row.dimension * mean_level)
        case "critical_list":
            description = f"Critical for [{row.item}] ({at})"
            lists = answers(levels, row.method, row.threshold).critical
            found = lists.replace("", "none").reindex([row.item])
        case "evaluation_divergence":
            description = f"Evaluation divergence of the grand model ({row.dimension}D)"
            found = pd.Series(grand_rows(levels).evaluation_divergence.mean())
        case "reduction":
            model = at if row.method == "dfs" else f"{row.dimension}D, IPA with dependents"
            subset = "all phones" if row.item == "all" else row.item
            description = f"Reduction of that divergence, % ({model}; {subset})"
            table = ipa_comparison(levels, results.table(IPA), results.table(PHONES), row.dimension, [row.threshold])
            found = table.reduction[(table.method == row.method) & (table.subset == row.item)]
        case "matched_threshold":
            description = f"Threshold that matches the IPA table ({row.dimension}D)"
            table = results.table(MATCHED_THRESHOLD)
            found = table.threshold[table.method == row.method]
        case "parameter_saving":
            description = f"Parameters saved, % ({at})"
            articulators = results.table(SHIFTS).articulator.nunique()
            table = parameter_counts(levels, articulators, row.dimension, [row.threshold])
            found = table.saving[table.method == row.method]
        case "same_set":
            description = f"Phones with the same set as DFS at {row.item}, % ({at})"
            dfs = answers(levels, "dfs", float(row.item))
            es = answers(levels, "es", row.threshold)
            found = pd.Series(agreement(dfs.critical, es.critical[es.converged])["same_set"])
        case _:
            raise ValueError(f"Unknown quantity {row.quantity}")
    return description, found


def _continuum_quantity(row: Any, results: Results) -> tuple[str, pd.Series]:
    system = SYSTEMS[row.system].title if SYSTEMS[row.system].gives_scores else row.system
    table = results.table(ACCURACY if row.quantity == "accuracy" else MODELS)
    table = table[(table.feature == row.feature) & (table.system == row.system)]
    if row.quantity != "accuracy":
        return f"{row.feature}, {system}: support vectors, %", table.support_vector_share
    found = table.accuracy[(table.protocol == "paper") & (table.value == row.item)]
    return f"{row.feature}, {system}: accuracy, % ({row.item.replace('_', ' ')})", found
