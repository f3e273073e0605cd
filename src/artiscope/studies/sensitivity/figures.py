"""How far the roles give way to other settings."""

from collections.abc import Iterator

import pandas as pd

from artiscope.drawing import style
from artiscope.drawing.grids import Cell, Panel, phone_charts
from artiscope.drawing.style import ORANGE, CaptionedFigure
from artiscope.roles.lists import critical_lists

_MOST_NAMED = 2


def sensitivity_charts(
    sensitivity: pd.DataFrame, roles: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    """The articulators that each phone gains or loses under each change."""
    usual = critical_lists(roles)
    cells = {}
    for row in sensitivity.dropna(subset="same").itertuples():
        before = usual[row.phone].split()
        after = row.critical.split()
        changes = [f"+{style.text(name)}" for name in after if name not in before]
        changes += [f"−{style.text(name)}" for name in before if name not in after]
        gained = len(set(after) - set(before))
        counts = [f"{count} {word}" for count, word in ((gained, "gained"), (len(changes) - gained, "lost")) if count]
        label = " ".join(changes) if len(changes) <= _MOST_NAMED else ", ".join(counts)
        cells[row.phone, row.change] = Cell() if row.same else Cell(ORANGE, label)
    legend = {"The same critical set": Cell(), "Articulators gained (+) or lost (−)": Cell(ORANGE)}
    caption = (
        "Each phone's critical set after one change of the settings. A role that survives them all is robust. Where "
        "many articulators change, they are counted."
    )
    yield from phone_charts("sensitivity", [Panel(cells)], phones, legend, caption, column_inches=0.92)
