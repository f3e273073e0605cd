"""The report's sections on one speaker's searches and baselines."""

from collections.abc import Mapping

import pandas as pd

from artiscope.config import Config
from artiscope.ema.analysis import PHONES
from artiscope.ema.report import in_symbols
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, pictures, table
from artiscope.papers.analysis import HELD_OUT, IPA_COMPARISON, PARAMETERS, SEARCH_AGREEMENT, SEARCH_FIGURES
from artiscope.papers.findings import MODEL_NAMES, matched_finding, role_findings
from artiscope.roles.analysis import ROLE_FIGURES, ROLES, SPLIT_HALF, STABILITY
from artiscope.roles.lists import critical_lists
from artiscope.support.results import Results


def role_results(results: Results, config: Config, dimension: int, symbols: Mapping[str, str]) -> Section:
    """One dimension's searches and fits: for each threshold, and over them all."""
    headline = config.roles.headline_threshold(dimension)
    blocks: list[Block] = [
        Section(
            f"Threshold {threshold}",
            [
                Paragraph(" ".join(role_findings(results, threshold, symbols))),
                *picture_files(results.within(threshold=threshold), ROLE_FIGURES, only=("roles", "ipa", "steps")),
                *_fit_tables(results, threshold),
                Section(
                    "Each phone's list, and how sure it is",
                    _phone_table(results, threshold, symbols),
                    folded=True,
                    is_printed=False,
                ),
            ],
            folded=threshold != headline,
            is_printed=threshold == headline,
        )
        for threshold in sorted(config.roles.thresholds, key=lambda threshold: (threshold != headline, threshold))
    ]
    overall: list[Block] = [Paragraph(" ".join(matched))] if (matched := matched_finding(results)) else []
    overall += (pictures if dimension == config.roles.dimensions[0] else picture_files)(results, SEARCH_FIGURES)
    halves = {each: results.table(SPLIT_HALF, threshold=each).same_set[0] for each in config.roles.thresholds}
    overall += table(
        "DFS against ES, in percent of phones; overlap is of the articulators that either finds. Split half is the "
        "same set by DFS in two random halves of the recordings",
        results.table(SEARCH_AGREEMENT).assign(split_half=lambda rows: rows.threshold.map(halves)),
        0,
    )
    overall += table(
        "Parameter counts by the formulas of section 6.1; saving in percent",
        _named(results.table(PARAMETERS)),
        1,
    )
    return Section(f"Roles in {dimension}D", [*blocks, Section("Over all thresholds", overall)])


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(method=rows.method.map(MODEL_NAMES))


def _fit_tables(results: Results, threshold: float) -> list[Block]:
    comparison = results.table(IPA_COMPARISON)
    columns = [
        "subset",
        "method",
        "critical_dimensions",
        "evaluation_divergence",
        "median_evaluation_divergence",
        "reduction",
        "overlap_with_ipa",
    ]
    comparison = comparison.loc[comparison.threshold.isna() | (comparison.threshold == threshold), columns]
    held_out = table(
        "Cross-validated log-likelihood a token, and its gain over the grand model",
        _named(results.table(HELD_OUT, threshold=threshold)),
    )
    return [
        *table("Fit to the phones' full distributions; reduction and overlap in percent", _named(comparison), 1),
        *(held_out or [Paragraph("There are too few utterances or tokens for a held-out fit.")]),
    ]


def _phone_table(results: Results, threshold: float, symbols: Mapping[str, str]) -> list[Block]:
    stability = results.table(STABILITY, threshold=threshold).drop_duplicates("phone").set_index("phone")
    es = results.table(ROLES, method="es", threshold=threshold)
    exhaustive = critical_lists(es).replace("", "none")
    exhaustive[es.phone[es.converged.eq(False)].unique()] += " (not converged)"
    rows = (
        results.table(PHONES)
        .set_index("phone")[["tokens"]]
        .assign(
            DFS=critical_lists(results.table(ROLES, method="dfs", threshold=threshold)).replace("", "none"),
            ES=exhaustive,
            holds_from=stability.threshold_low,
            holds_below=stability.threshold_high,
            chance=stability.chance,
        )
    )
    return table(
        "The DFS list is the same over the given range of thresholds. Chance is how often as many tokens drawn at "
        "random get any critical articulator.",
        in_symbols(rows.fillna({"DFS": "too few tokens"}).reset_index(), symbols),
    )
