"""What was found, for each speaker and corpus."""

import pandas as pd

from artiscope.continuum.paper_tables import SYSTEM_NAMES, paper_tables
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.findings import MODEL_NAMES, matched_finding, role_findings
from artiscope.report.results import Tables, corpus_tables, ema_tables, role_tables
from artiscope.roles.comparisons import critical_lists
from artiscope.study.plan import Study

_PAPER_THRESHOLDS = {1: 1.7, 2: 2.3, 3: 2.3}


def headline_threshold(study: Study, dimension: int) -> float:
    """The configured threshold that is nearest the paper's; the others are folded away."""
    return min(study.config.roles.thresholds, key=lambda threshold: abs(threshold - _PAPER_THRESHOLDS[dimension]))


def role_results(study: Study, name: str, dimension: int) -> Section:
    tables, folder = role_tables(study.results, name, dimension), f"roles/{name}/{dimension}d"
    headline = headline_threshold(study, dimension)
    blocks: list[Block] = [
        Section(
            f"Threshold {threshold}",
            [
                Paragraph(" ".join(role_findings(tables, threshold))),
                *pictures(study.results, f"{folder}/{threshold}"),
                *_fit_tables(tables, threshold),
                Section(
                    "Each phone's list, and how sure it is",
                    _phone_table(tables, ema_tables(study.results, name)["phones"], threshold),
                    folded=True,
                ),
            ],
            folded=threshold != headline,
        )
        for threshold in sorted(study.config.roles.thresholds, key=lambda threshold: (threshold != headline, threshold))
    ]
    overall: list[Block] = [Paragraph(" ".join(matched))] if (matched := matched_finding(tables)) else []
    overall += pictures(study.results, f"{folder}/searches")
    overall += table(
        "DFS against ES, in percent of phones; overlap is of the articulators that either finds", tables["agreement"], 0
    )
    overall += table(
        "Parameter counts by the formulas of section 6.1; saving in percent", _named(tables["parameters"]), 1
    )
    return Section(f"Roles in {dimension}D", [*blocks, Section("Over all thresholds", overall)])


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(method=rows.method.map(MODEL_NAMES))


def _fit_tables(tables: Tables, threshold: float) -> list[Block]:
    comparison = tables["ipa_comparison"]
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
        _named(tables[f"held_out-{threshold}"]),
    )
    return [
        *table("Fit to the phones' full distributions; reduction and overlap in percent", _named(comparison), 1),
        *(held_out or [Paragraph("There are too few utterances or tokens for a held-out fit.")]),
    ]


def _phone_table(tables: Tables, phones: pd.DataFrame, threshold: float) -> list[Block]:
    stability, es = (
        tables[f"stability-{threshold}"].drop_duplicates("phone").set_index("phone"),
        tables[f"es-{threshold}"],
    )
    exhaustive = critical_lists(es).replace("", "none")
    exhaustive[es.phone[es.converged.eq(False)].unique()] += " (not converged)"
    rows = (
        phones.set_index("phone")[["ipa", "tokens"]]
        .rename(columns={"ipa": "symbol"})
        .assign(
            DFS=critical_lists(tables[f"dfs-{threshold}"]).replace("", "none"),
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


def continuum_results(study: Study, name: str) -> Section:
    tables = corpus_tables(study.results, name)
    blocks = pictures(study.results, f"continuum/{name}", only=("accuracy",))
    for feature in study.features[name]:
        blocks += _accuracy_table(feature, tables["accuracy"][tables["accuracy"].feature == feature])
    for title, content in paper_tables(tables["accuracy"], tables["models"]).items():
        blocks += table(title, content)
    blocks += pictures(study.results, f"continuum/{name}", only=("geometry", "scores", "confusion"))
    blocks.append(
        Section(
            "The fits",
            table("Engines and support vectors; share in percent", tables["models"].astype({"gamma": str, "c": str})),
            folded=True,
        )
    )
    return Section("Continuums", blocks)


def _accuracy_table(feature: str, accuracy: pd.DataFrame) -> list[Block]:
    def with_interval(row: pd.Series, columns: tuple[str, str, str], sign: str) -> str:
        value, low, high = (f"{row[column]:{sign}z.1f}" if pd.notna(row[column]) else "" for column in columns)
        return f"{value} ({low} to {high})".replace(" ", "\u00a0") if low else value

    shown = accuracy[(accuracy.protocol == "held_out") | accuracy.system.isin(["extr", "regr"])]
    rows = []
    for (system, protocol), own in shown.groupby(["system", "protocol"], sort=False):
        row = {"system": SYSTEM_NAMES[system], "cuts": protocol.replace("_", " ") if system in ("extr", "regr") else ""}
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
