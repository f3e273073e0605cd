"""A speaker's phones in context and in time, and how robust their roles are."""

import pandas as pd

from artiscope import layout
from artiscope.errors import listing
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.findings import split_half_finding
from artiscope.results import Results

_MOST_RESISTANT = 10


def time_section(results: Results) -> Section:
    points = results.table(layout.POINTS)
    searched = points[points.role != "too_few_tokens"]
    by_point = searched.groupby("point").apply(lambda rows: (rows.role == "critical").sum() / rows.phone.nunique())
    means = ", ".join(f"{mean:.2f} at {point:.0%}" for point, mean in by_point.items())
    text = (
        f"Critical articulators a phone, by how far through the phone it is read: {means}. The numbers are in "
        f"{results.name(layout.POINTS)}, {results.name(layout.TIME_COURSE)} and {results.name(layout.ACTIVATIONS)}."
    )
    figures = pictures(results, layout.ROLE_FIGURES, only=("points", "scores"))
    return Section("In time: roles at five points, and gestural scores", [Paragraph(text), *figures], folded=True)


def sensitivity_finding(results: Results) -> str:
    sensitivity = results.table(layout.SENSITIVITY)
    survives = sensitivity.same.eq(True).groupby(sensitivity.phone).all()
    return (
        f"For {survives.sum()} of {len(survives)} phones the set survives every change of threshold, sampling point, "
        "filter and drift correction that was tried."
    )


def sensitivity_section(results: Results) -> Section:
    sensitivity = results.table(layout.SENSITIVITY)
    changed = sensitivity.same.eq(False).groupby(sensitivity.change, sort=False).agg(phones="size", changed_sets="sum")
    needed = results.table(layout.TOKENS_NEEDED)
    blocks: list[Block] = [Paragraph(f"{sensitivity_finding(results)} {split_half_finding(results)}")]
    blocks += table(f"Critical sets that change ({results.name(layout.SENSITIVITY)})", changed.reset_index())
    blocks += pictures(results, layout.ROLE_FIGURES, only=("sensitivity",))
    blocks += table(
        "How many tokens are enough? How often so many tokens of a phone give the same set as all of them, in percent, "
        "among the phones that have at least twice as many",
        needed,
        0,
    ) or [Paragraph("No phone has enough tokens to see how a smaller sample would do.")]
    return Section("Sensitivity: other settings, and fewer tokens", blocks, folded=True)


def coarticulation_section(results: Results) -> Section:
    rows = results.table(layout.COARTICULATION)
    blocks: list[Block] = [
        Paragraph(
            "Carryover and anticipation say how far a token moves with the usual position of its previous and its next "
            "phone: 0 is full resistance, and 1 is all the way. Every value is in "
            f"{results.name(layout.COARTICULATION)}, with its interval."
        )
    ]
    for note, own in rows[rows.note != ""].groupby("note"):
        blocks.append(Paragraph(f"Slopes are missing for {listing(own.phone.unique())}: {note}."))
    blocks += pictures(results, layout.COARTICULATION_FIGURES)
    tightest = rows.nsmallest(_MOST_RESISTANT, "spread_ratio")
    measures = {name: _with_intervals(tightest, name) for name in ("spread_ratio", "carryover", "anticipation")}
    blocks += table(
        "The phones and channels that vary least, with 95% intervals",
        tightest[["phone", "channel", "tokens"]].assign(**measures),
    )
    return Section("Coarticulation: how far each phone gives way to its neighbours", blocks, folded=True)


def _with_intervals(rows: pd.DataFrame, measure: str) -> list[str]:
    cells = []
    for value, low, high in rows[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy(float):
        interval = f" ({low:z.2f} to {high:z.2f})" if pd.notna(low) else ""
        cells.append(f"{value:z.2f}{interval}" if pd.notna(value) else "")
    return cells
