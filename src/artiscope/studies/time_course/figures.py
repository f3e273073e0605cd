"""Phones in time: roles at five points, and when each articulator is active."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from artiscope.drawing import style
from artiscope.drawing.grids import Panel, phone_charts
from artiscope.drawing.multiples import Multiples
from artiscope.drawing.sheet import Plot, Sheet, em, text_width
from artiscope.drawing.style import BLUE, SKY, CaptionedFigure
from artiscope.roles.figures.charts import plain_cell, plain_key

_PHONES_PER_SHEET = 48
_SHADE = "#EBEBEB"
_HALF_STEP_MS = 5
_REACH_MS = 205


def point_charts(points: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """A panel for each articulator, with its role at each point of the phone."""
    panels = []
    for articulator, rows in points.groupby("articulator", sort=False):
        cells = {(row.phone, f"{row.point:.0%}"): plain_cell(row.role) for row in rows.itertuples()}
        panels.append(Panel(cells, style.text(articulator)))
    caption = (
        "Roles through the phone. Each articulator's five cells are, from the left, the phone's start, a quarter, its "
        "middle, three quarters, and its end. A role at the start or end may be the neighbour's."
    )
    yield from phone_charts("points", panels, phones, plain_key(points), caption, column_inches=0.079)


def activation_charts(
    activations: pd.DataFrame, roles: pd.DataFrame, phones: pd.DataFrame, threshold: float
) -> Iterator[CaptionedFigure]:
    """`phones` has each one's median `duration`."""
    durations = dict(zip(phones.phone, phones.duration, strict=True))
    articulators = list(roles.articulator.unique())
    symbols = style.symbols(style.shown_phones(phones))
    searched = [phone for phone in roles.phone[roles.role != "too_few_tokens"].unique() if phone in symbols]
    critical = set(zip(*(roles[roles.role == "critical"][key] for key in ("phone", "articulator")), strict=True))
    names = [style.text(articulator) for articulator in articulators]
    for stem, page in style.pages("activations", searched, _PHONES_PER_SHEET):
        sheet = Sheet(style.width_for(style.PAGE_WIDTH))
        fills = {"Critical": BLUE, "Active, but not critical": SKY, "The phone's median duration": _SHADE}
        top = sheet.legend(1.2 * em(), {label: partial(sheet.box, fill=fill) for label, fill in fills.items()})
        panels = Multiples(sheet, len(page), 6, top, left=max(text_width(name, 0.7) for name in names) / em() + 1)
        panels.height = 0.72 * em() * len(articulators)
        plots = {}
        for index, phone in enumerate(page):
            plot = plots[phone] = panels.plot(index, (-_REACH_MS, _REACH_MS), (len(articulators) - 0.5, -0.5))
            plot.frame(f"[{symbols[phone]}]", x_ticks=(-100, 0, 100), names_x=panels.is_at_bottom(index), y_ticks=False)
            _bar(plot, -500 * durations[phone], 500 * durations[phone], -0.5, len(articulators) - 0.5, _SHADE)
            for row, name in enumerate(names):
                _bar(plot, -_REACH_MS, _REACH_MS, row - 0.03, row + 0.03, "0.8")
                if panels.is_at_left(index):
                    sheet.text(plot.left - 0.3 * em(), plot.place((0, row))[1], name, 0.7, ha="right")
        for bar in activations[activations.phone.isin(page)].itertuples():
            plot = plots[bar.phone]
            row = articulators.index(bar.articulator)
            fill = BLUE if (bar.phone, bar.articulator) in critical else SKY
            _bar(plot, 1000 * bar.start - _HALF_STEP_MS, 1000 * bar.end + _HALF_STEP_MS, row - 0.4, row + 0.4, fill)
            sheet.line(plot.place([(1000 * bar.peak, row - 0.4), (1000 * bar.peak, row + 0.4)]))
        caption = (
            "When a phone's tokens agree. A bar is a stretch in which an articulator diverges from the grand "
            f"distribution by more than {threshold}, and its stroke is the peak. It does not show when a movement "
            "runs; the gestural score does. An articulator may be active only because it moves with a critical one, or "
            "for a frequent neighbour. One that stands out only once the others are known is critical without a bar."
        )
        yield CaptionedFigure(stem, panels.finished("Time from the phone's midpoint (ms)"), caption)


def _bar(plot: Plot, start: float, end: float, top: float, bottom: float, fill: str) -> None:
    first, last = plot.place([(max(start, -_REACH_MS), top), (min(end, _REACH_MS), bottom)])
    plot.sheet.box(first[0], first[1], last[0] - first[0], last[1] - first[1], fill)
