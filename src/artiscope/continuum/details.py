"""The 2007 paper's analysis in the report: the three systems, sentence by sentence and table by table."""

import pandas as pd

from artiscope.continuum.analysis import ACCURACY, CONTINUUM_FIGURES, MODELS, SCORE_SUMMARY
from artiscope.continuum.paper_tables import paper_tables
from artiscope.continuum.systems import BASELINE, MAJORITY, RESTRICTED, SCORING, TITLES
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, pictures, table
from artiscope.support.results import Results


def continuum_findings(results: Results, feature: str) -> list[str]:
    """Sentences that set each system against the restricted baseline, for one feature."""
    rows = (
        results.table(ACCURACY)
        .query("feature == @feature and protocol == 'held_out' and value == 'no_nil'")
        .set_index("system")
    )
    sentences = [
        f"The restricted baseline classifies {rows.accuracy[RESTRICTED]:.1f}% of the frames correctly, the "
        f"baseline that may also answer nil {rows.accuracy[BASELINE.name]:.1f}%, and the majority class "
        f"{rows.accuracy[MAJORITY]:.1f}%."
    ]
    balanced = (
        results.table(ACCURACY)
        .query("feature == @feature and protocol == 'held_out' and value == 'balanced'")
        .set_index("system")
    )
    for system in SCORING:
        means = (
            results.table(SCORE_SUMMARY)
            .query("feature == @feature and system == @system")
            .set_index("value")["mean"]
            .dropna()
        )
        order = (
            "in order" if means.is_monotonic_increasing else f"out of order ({', '.join(means.sort_values().index)})"
        )
        sentences.append(
            f"{TITLES[system]} reaches {rows.accuracy[system]:.1f}%, {_difference(rows.loc[system])}, or "
            f"{balanced.difference[system]:+z.1f} in balanced accuracy; its mean scores put the values {order}."
        )
    return sentences


def _difference(row: pd.Series) -> str:
    difference = f"{row.difference:+z.1f} points against the restricted baseline"
    if pd.isna(row.difference_low):
        return f"{difference} (too few test speakers for an interval)"
    verdict = "better" if row.difference_low > 0 else "worse" if row.difference_high < 0 else "no clear difference"
    return f"{difference} (95% interval {row.difference_low:+z.1f} to {row.difference_high:+z.1f}: {verdict})"


def continuum_results(results: Results, features: list[str]) -> Section:
    """The accuracies, the paper's tables and figures, and the fits."""
    accuracy = results.table(ACCURACY)
    blocks = pictures(results, CONTINUUM_FIGURES, only=("accuracy",))
    for feature in features:
        blocks += _accuracy_table(feature, accuracy[accuracy.feature == feature])
    for title, content in paper_tables(accuracy, results.table(MODELS)).items():
        blocks += table(title, content)
    blocks += pictures(results, CONTINUUM_FIGURES, only=("scores",))
    blocks += picture_files(results, CONTINUUM_FIGURES, only=("geometry", "confusion"))
    blocks.append(
        Section(
            "The fits",
            table(
                "Engines and support vectors; share in percent",
                results.table(MODELS).astype({"gamma": str, "c": str}),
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
