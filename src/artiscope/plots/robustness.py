"""How far phones give way to their neighbours, and how far their roles give way to other settings."""

from collections.abc import Iterator

import pandas as pd

from artiscope.plots import style
from artiscope.plots.grids import LIGHT_GREY, Cell, Panel, Scale, phone_charts
from artiscope.plots.style import ORANGE, CaptionedFigure
from artiscope.roles.lists import critical_lists

_SLOPE = Scale("Slope: 0 resists, 1 follows", "YlGnBu", 0, 1)
_MEASURES = {
    "carryover": ("Carryover, from the previous phone", _SLOPE),
    "anticipation": ("Anticipation of the next phone", _SLOPE),
    "spread_ratio": ("Spread", Scale("SD over the grand SD", "YlGnBu", 0, 1.25)),
}
_WIDE_INTERVAL = 0.5
_MOST_NAMED = 2


def coarticulation_charts(table: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    panels = []
    for measure, (title, scale) in _MEASURES.items():
        is_sure = table[f"{measure}_high"] - table[f"{measure}_low"] <= _WIDE_INTERVAL
        is_vague = ~is_sure & table[measure].notna()
        cells = [
            Cell(fill, is_hatched=vague) for fill, vague in zip(scale.fills(table[measure]), is_vague, strict=True)
        ]
        panels.append(Panel(dict(zip(zip(table.phone, table.channel, strict=True), cells, strict=True)), title, scale))
    legend = {f"Uncertain: the 95% interval is wider than {_WIDE_INTERVAL}": Cell(is_hatched=True)}
    legend["Cannot be measured"] = Cell(LIGHT_GREY)
    caption = (
        "Coarticulation. Pale cells resist: the phone keeps its position on that channel whatever its neighbours are. "
        "Dark cells follow the neighbours, or vary as much as speech does as a whole."
    )
    yield from phone_charts("coarticulation", panels, phones, legend, caption, column_inches=0.136)


def sensitivity_charts(
    sensitivity: pd.DataFrame, roles: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    usual = critical_lists(roles)
    cells = {}
    for row in sensitivity.dropna(subset="same").itertuples():
        before = usual[row.phone].split()
        after = row.critical.split()
        changes = [f"+{style.text(name)}" for name in after if name not in before]
        changes += [f"−{style.text(name)}" for name in before if name not in after]
        label = " ".join(changes[:_MOST_NAMED]) + "…" * (len(changes) > _MOST_NAMED)
        cells[row.phone, row.change] = Cell() if row.same else Cell(ORANGE, label)
    legend = {"The same critical set": Cell(), "Articulators gained (+) or lost (−)": Cell(ORANGE)}
    caption = "Each phone's critical set after one change of the settings. A role that survives them all is robust."
    yield from phone_charts("sensitivity", [Panel(cells)], phones, legend, caption, column_inches=0.92)
