"""What was found, for each speaker and corpus."""

import pandas as pd

from artiscope import layout
from artiscope.config import Config
from artiscope.continuum.paper_tables import paper_tables
from artiscope.continuum.systems import SCORING, TITLES
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.findings import MODEL_NAMES, matched_finding, role_findings
from artiscope.results import Results
from artiscope.roles.lists import critical_lists


def role_results(results: Results, config: Config, dimension: int) -> Section:
    headline = config.roles.headline_threshold(dimension)
    blocks: list[Block] = [
        Section(
            f"Threshold {threshold}",
            [
                Paragraph(" ".join(role_findings(results, threshold))),
                *pictures(results.within(threshold=threshold), layout.ROLE_FIGURES, only=("roles", "ipa", "steps")),
                *_fit_tables(results, threshold),
                Section(
                    "Each phone's list, and how sure it is",
                    _phone_table(results, results.table(layout.PHONES), threshold),
                    folded=True,
                ),
            ],
            folded=threshold != headline,
        )
        for threshold in sorted(config.roles.thresholds, key=lambda threshold: (threshold != headline, threshold))
    ]
    overall: list[Block] = [Paragraph(" ".join(matched))] if (matched := matched_finding(results)) else []
    overall += pictures(results, layout.SEARCH_FIGURES)
    halves = {each: results.table(layout.SPLIT_HALF, threshold=each).same_set[0] for each in config.roles.thresholds}
    overall += table(
        "DFS against ES, in percent of phones; overlap is of the articulators that either finds. Split half is the "
        "same set by DFS in two random halves of the recordings",
        results.table(layout.SEARCH_AGREEMENT).assign(split_half=lambda rows: rows.threshold.map(halves)),
        0,
    )
    overall += table(
        "Parameter counts by the formulas of section 6.1; saving in percent",
        _named(results.table(layout.PARAMETERS)),
        1,
    )
    return Section(f"Roles in {dimension}D", [*blocks, Section("Over all thresholds", overall)])


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(method=rows.method.map(MODEL_NAMES))


def _fit_tables(results: Results, threshold: float) -> list[Block]:
    comparison = results.table(layout.IPA_COMPARISON)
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
        _named(results.table(layout.HELD_OUT, threshold=threshold)),
    )
    return [
        *table("Fit to the phones' full distributions; reduction and overlap in percent", _named(comparison), 1),
        *(held_out or [Paragraph("There are too few utterances or tokens for a held-out fit.")]),
    ]


def _phone_table(results: Results, phones: pd.DataFrame, threshold: float) -> list[Block]:
    stability = results.table(layout.STABILITY, threshold=threshold).drop_duplicates("phone").set_index("phone")
    es = results.table(layout.ROLES, method="es", threshold=threshold)
    exhaustive = critical_lists(es).replace("", "none")
    exhaustive[es.phone[es.converged.eq(False)].unique()] += " (not converged)"
    rows = (
        phones.set_index("phone")[["ipa", "tokens"]]
        .rename(columns={"ipa": "symbol"})
        .assign(
            DFS=critical_lists(results.table(layout.ROLES, method="dfs", threshold=threshold)).replace("", "none"),
            ES=exhaustive,
            holds_from=stability.threshold_low,
            holds_below=stability.threshold_high,
            chance=stability.chance,
        )
    )
    return table(
        "The DFS list is the same over the given range of thresholds. Chance is how often as many tokens drawn at "
        "random get any critical articulator.",
        rows.fillna({"DFS": "too few tokens"}).reset_index(),
    )


def continuum_results(results: Results, features: list[str]) -> Section:
    accuracy = results.table(layout.ACCURACY)
    blocks = pictures(results, layout.CONTINUUM_FIGURES, only=("accuracy",))
    for feature in features:
        blocks += _accuracy_table(feature, accuracy[accuracy.feature == feature])
    for title, content in paper_tables(accuracy, results.table(layout.MODELS)).items():
        blocks += table(title, content)
    blocks += pictures(results, layout.CONTINUUM_FIGURES, only=("geometry", "scores", "confusion"))
    blocks.append(
        Section(
            "The fits",
            table(
                "Engines and support vectors; share in percent",
                results.table(layout.MODELS).astype({"gamma": str, "c": str}),
            ),
            folded=True,
        )
    )
    return Section("Continuums", blocks)


def _accuracy_table(feature: str, accuracy: pd.DataFrame) -> list[Block]:
    def with_interval(row: pd.Series, columns: tuple[str, str, str], sign: str) -> str:
        value, low, high = (f"{row[column]:{sign}z.1f}" if pd.notna(row[column]) else "" for column in columns)
        return f"{value} ({low} to {high})".replace(" ", "\u00a0") if low else value

    shown = accuracy[(accuracy.protocol == "held_out") | accuracy.system.isin(SCORING)]
    rows = []
    for (system, protocol), own in shown.groupby(["system", "protocol"], sort=False):
        row = {"system": TITLES[system], "cuts": protocol.replace("_", " ") if system in SCORING else ""}
        for value, title in (("no_nil", "accuracy"), ("balanced", "balanced accuracy")):
            cells = own.set_index("value").loc[value]
            row[title] = with_interval(cells, ("accuracy", "low", "high"), "")
            row[f"{title} − restricted"] = with_interval(
                cells, ("difference", "difference_low", "difference_high"), "+"
            )
        rows.append(row)
    notes = shown.note[shown.value.isin(["no_nil", "balanced"]) & (shown.note != "")].unique()
    caption = (
        f"{feature}: percent of frames on the continuum, with 95% intervals over test speakers where there are enough"
    )
    return [*table(caption, pd.DataFrame(rows)), *map(Paragraph, notes)]


def published_results(published: pd.DataFrame, name: str) -> list[Block]:
    if not len(rows := published[published.name == name]):
        return []
    reasons = list(rows.reason.unique())
    content = rows[["description", "published", "measured", "section"]].assign(
        note=[reasons.index(r) + 1 for r in rows.reason]
    )
    blocks = table(
        "Published and measured values; the notes give the known reasons for differences",
        content.rename(columns={"description": "quantity", "section": "in the paper"}),
    )
    return [
        Section(
            "Comparison with the publication",
            [*blocks, *(Paragraph(f"Note {n}: {reason}") for n, reason in enumerate(reasons, 1))],
        )
    ]
