"""What each comparison found, and what it could not test."""

from typing import Any

import pandas as pd

from artiscope import layout
from artiscope.config import Comparison
from artiscope.errors import listing
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.results import Results

_MOST_NAMED = 5
_MOST_LISTED = 60
_DRIFT = "the levels were recorded in blocks, so they cannot be told from the sensors' drift"
_SHUFFLED = {
    "utterance": "whole utterances",
    "unit": "utterances, or pieces of long ones",
    "token": "each phone's tokens",
    "sign": "the signs of the speakers' effects",
    "speaker": "the speakers",
}


def comparison_summary(results: Results) -> list[Block]:
    """A paragraph for the group and one for the speakers, or else why there is none."""
    differences = results.table(layout.DIFFERENCES, text=["level"])
    lead = f"Comparison {results.keys['comparison']},"
    if differences.empty:
        return [Paragraph(" ".join(results.json(layout.COMPARISON_NOTES)), f"{lead} not tested.", warning=True)]
    blocks: list[Block] = []
    for scope, rows in differences.groupby(differences.speaker != ""):
        text = _findings(rows, is_group=not scope)
        blocks.append(
            Paragraph(text, f"{lead} {'in each speaker' if scope else 'across speakers'}.", rows.confounded.any())
        )
    return blocks


def _findings(rows: pd.DataFrame, *, is_group: bool) -> str:
    tested = rows[rows.p_corrected.notna()]
    found = tested[tested.significant & ~tested.confounded].sort_values("p_corrected", kind="stable")
    confounded = rows[rows.confounded]
    if tested.empty:
        sentences = [f"There are too few {'speakers' if is_group else 'recordings'} for a test; the effects are given."]
    elif not tested.significant.any():
        sentences = [f"None of the {len(tested):,} differences is significant. That does not show that there is none."]
    else:
        sentences = [f"Significant: {tested.significant.sum():,} of {len(tested):,} differences."]
    if len(found) > _MOST_NAMED:
        found = found.assign(size=found.difference.abs()).nlargest(_MOST_NAMED, "size")
        sentences.append("The largest follow.")
    sentences += [_sentence(row) for row in found.itertuples()]
    if len(confounded):
        who = "" if is_group else f" for {listing(confounded.speaker.unique())}"
        sentences.append(
            f"{len(confounded):,} differences, {confounded.significant.sum():,} of them significant, are confounded"
            f"{who}: {_DRIFT}."
        )
    return " ".join(sentences)


def _sentence(row: Any) -> str:
    interval = f"{row.low:+.2f} to {row.high:+.2f}; " if pd.notna(row.low) else ""
    return (
        f"{f'For {row.speaker}, the' if row.speaker else 'The'} {row.measure} of {row.channel} in [{row.phone}], "
        f"{row.level} minus {row.other}, is {row.difference:+.2f} {row.unit} ({interval}p = {row.p_corrected:.2g})."
    )


def comparison_section(results: Results, comparison: Comparison) -> Section:
    differences = results.table(layout.DIFFERENCES, text=["level"])
    blocks = comparison_summary(results) if len(differences) else []
    blocks += [Paragraph(note) for note in results.json(layout.COMPARISON_NOTES)]
    counts = results.table(layout.LEVEL_COUNTS, text=["level"]).groupby(["speaker", "level"], sort=False).tokens.sum()
    blocks += table(
        f"The levels of {comparison.by} ({results.name(layout.LEVEL_COUNTS)})", counts[counts > 0].reset_index()
    )
    blocks += pictures(results, layout.COMPARISON_FIGURES, only=("group", "differences"))
    found = differences[differences.significant.astype(bool)].sort_values(["confounded", "p_corrected"], kind="stable")
    shown = found.head(_MOST_LISTED)
    shown = shown.assign(
        speaker=shown.speaker.replace("", "all speakers"),
        p_corrected=shown.p_corrected.map("{:.2g}".format),
        confounded=shown.confounded.map({True: "yes", False: ""}),
    )
    columns = ["speaker", "level", "other", "phone", "channel", "measure", "difference", "low", "high", "unit"]
    blocks += table(
        f"Significant, as level minus other: {len(shown)} of {len(found)} ({results.name(layout.DIFFERENCES)})",
        shown[[*columns, "p_corrected", "confounded"]],
    )
    roles: list[Block] = [Paragraph(f"The roles of every level are in {results.name(layout.LEVEL_ROLES)}.")]
    roles += table(
        "Percent of phones with the same list and set in two levels. Split half is the same set in two random halves "
        "of the speaker: levels that agree about as well show no difference",
        results.table(layout.LEVEL_AGREEMENT, text=["level"]),
        0,
    )
    roles += pictures(results, layout.COMPARISON_FIGURES, only=("roles",))
    return Section(f"Comparison {comparison.name}", [*blocks, Section("Roles in each level", roles, folded=True)])


def comparison_method(results: Results, comparison: Comparison) -> str:
    shuffled = results.table(layout.DIFFERENCES, text=["level"]).shuffled.unique()
    return (
        f"The comparison {comparison.name} is by {comparison.by}, at the {comparison.significance:g} level, with "
        f"{comparison.shuffles:,} shuffles of {' and of '.join(_SHUFFLED[kind] for kind in shuffled) or 'nothing'}."
    )
