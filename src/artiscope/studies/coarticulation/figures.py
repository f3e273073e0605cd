"""The chart of how far phones give way to their neighbours."""

from collections.abc import Iterator

import pandas as pd

from artiscope.distributions.resampling import INTERVAL_PERCENT
from artiscope.drawing.grids import LIGHT_GREY, Cell, Panel, Scale, phone_charts
from artiscope.drawing.style import CaptionedFigure

_SLOPE = Scale("Slope: 0 resists, 1 follows", "YlGnBu", 0, 1)
_MEASURES = {
    "carryover": ("Carryover, from the previous phone", _SLOPE),
    "anticipation": ("Anticipation of the next phone", _SLOPE),
    "spread_ratio": ("Spread", Scale("SD over the grand SD", "YlGnBu", 0, 1.25)),
}
_VOWEL_MEASURES = {
    "carryover": "Carryover, from the previous vowel",
    "anticipation": "Anticipation of the next vowel",
    "symmetric": "Both together",
}
_WIDE_INTERVAL = 0.5


def coarticulation_charts(
    table: pd.DataFrame, by_vowels: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    """One chart with all neighbours, and one with the slopes for vowels alone."""
    legend = {f"Uncertain: the {INTERVAL_PERCENT}% interval is wider than {_WIDE_INTERVAL}": Cell(is_hatched=True)}
    legend["Cannot be measured"] = Cell(LIGHT_GREY)
    caption = (
        "Coarticulation. Pale cells resist: the phone keeps its position on that channel whatever its neighbours are. "
        "Dark cells follow the neighbours, or vary as much as speech does as a whole."
    )
    panels = [_panel(table, measure, title, scale) for measure, (title, scale) in _MEASURES.items()]
    yield from phone_charts("coarticulation", panels, phones, legend, caption, column_inches=0.136)
    if len(by_vowels):
        caption = "Coarticulation between two vowels. Pale cells resist the vowels, and dark ones follow them."
        panels = [_panel(by_vowels, measure, title, _SLOPE) for measure, title in _VOWEL_MEASURES.items()]
        yield from phone_charts("between-vowels", panels, phones, legend, caption, column_inches=0.136)


def _panel(table: pd.DataFrame, measure: str, title: str, scale: Scale) -> Panel:
    is_sure = table[f"{measure}_high"] - table[f"{measure}_low"] <= _WIDE_INTERVAL
    is_vague = ~is_sure & table[measure].notna()
    cells = [Cell(fill, is_hatched=vague) for fill, vague in zip(scale.fills(table[measure]), is_vague, strict=True)]
    return Panel(dict(zip(zip(table.phone, table.channel, strict=True), cells, strict=True)), title, scale)
