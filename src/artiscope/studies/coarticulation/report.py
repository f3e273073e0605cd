"""What the report says of coarticulation."""

from collections.abc import Iterator, Mapping

import pandas as pd

from artiscope.config import Config, Speaker
from artiscope.distributions.resampling import INTERVAL_PERCENT, RESAMPLES
from artiscope.ema.report import in_symbols, symbols_of
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, table
from artiscope.page.part import About, Part
from artiscope.studies.coarticulation.analysis import COARTICULATION, COARTICULATION_FIGURES, VOWEL_COARTICULATION
from artiscope.studies.coarticulation.slopes import (
    MEASURES,
    NEIGHBOUR_SLOPES,
    SLOPE_INTERVALS,
    VOWEL_MEASURES,
    VOWEL_SLOPES,
)
from artiscope.support.results import Results

_MOST_RESISTANT = 10


def _findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    symbols = symbols_of(results, [speaker])
    rows = in_symbols(results.table(COARTICULATION), symbols)
    blocks: list[Block] = [
        Paragraph(
            "Carryover and anticipation say how far a token moves with the usual position of its previous and its next "
            "phone: 0 is full resistance, and 1 is all the way. Every value is in "
            f"{results.name(COARTICULATION)}, with its interval."
        )
    ]
    for note, own in rows[rows.note != ""].groupby("note"):
        blocks.append(Paragraph(f"Slopes are missing for [{' '.join(own.phone.unique())}]: {note}."))
    blocks += picture_files(results, COARTICULATION_FIGURES)
    tightest = rows.nsmallest(_MOST_RESISTANT, "spread_ratio")
    measures = {name: _with_intervals(tightest, name) for name in MEASURES}
    blocks += table(
        f"The phones and channels that vary least, with {INTERVAL_PERCENT}% intervals",
        tightest[["phone", "channel", "tokens"]].assign(**measures),
    )
    blocks += _by_vowels(results, rows, symbols)
    return [Section("Coarticulation: how far each phone gives way to its neighbours", blocks, folded=True)]


def _by_vowels(results: Results, with_all: pd.DataFrame, symbols: Mapping[str, str]) -> list[Block]:
    rows = in_symbols(results.table(VOWEL_COARTICULATION), symbols)
    if rows.empty:
        return [Paragraph("No phone has enough tokens between two vowels to measure their pull alone.")]
    tightest = with_all.sort_values("spread_ratio")[["phone", "channel"]].merge(rows).drop_duplicates("phone")
    measures = {name: _with_intervals(tightest, name) for name in VOWEL_MEASURES}
    text = (
        "Those slopes pool vowels and consonants as neighbours. The literature's resistance is to vowels alone. "
        "Symmetric is the sum of the two slopes, and all that a design such as [iti] and [ata] can show. Every value "
        f"is in {results.name(VOWEL_COARTICULATION)}."
    )
    caption = "Between two vowels: each phone on the channel where it varies least"
    return [Paragraph(text), *table(caption, tightest[["phone", "channel", "tokens"]].assign(**measures))]


def _with_intervals(rows: pd.DataFrame, measure: str) -> list[str]:
    cells = []
    for value, low, high in rows[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy(float):
        interval = f" ({low:z.2f} to {high:z.2f})" if pd.notna(low) else ""
        cells.append(f"{value:z.2f}{interval}" if pd.notna(value) else "")
    return cells


def _methods(results: Results, config: Config) -> Iterator[str]:
    if not results.took(NEIGHBOUR_SLOPES):
        return
    text = (
        "A token's neighbours were the labelled segments that touch it. For coarticulation, each phone's position "
        "was regressed on the mean positions of its previous and next phones"
    )
    if results.took(VOWEL_SLOPES):
        text += ", and again for the tokens between two vowels"
    if results.took(SLOPE_INTERVALS):
        text += f", with {INTERVAL_PERCENT}% percentile intervals from {RESAMPLES:,} resamples of utterances"
    yield f"{text}."


REPORT = Part(speaker=About(findings=_findings), methods=_methods)
