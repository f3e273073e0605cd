"""Charts with a row for each phone, in one or more panels of cells."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_rgb

from artiscope.drawing import style
from artiscope.drawing.sheet import Sheet, em, text_width
from artiscope.drawing.style import GREY, CaptionedFigure

LIGHT_GREY = "#DDDDDD"
_PHONES_PER_PAGE = 64
_ROW_EMS = 1.5
_BAR_STEPS = 50


class Cell(NamedTuple):
    fill: str = "white"
    label: str = ""
    border: str = ""  # its colour
    is_hatched: bool = False
    angle: float = math.nan  # of an arrow, in degrees anticlockwise from the right


class Scale(NamedTuple):
    """Colours for a range of numbers."""

    label: str
    colours: str
    low: float
    high: float

    def fills(self, values: pd.Series | np.ndarray) -> list[str]:
        """Each value's colour; grey for NaN."""
        shares = ((np.asarray(values, float) - self.low) / (self.high - self.low)).clip(0, 1)
        colours = colormaps[self.colours](shares, bytes=True)[:, :3]
        return [
            LIGHT_GREY if np.isnan(share) else f"#{rgb.tobytes().hex()}"
            for share, rgb in zip(shares, colours, strict=True)
        ]


class Panel(NamedTuple):
    cells: Mapping[tuple[str, str], Cell]  # by phone and column; one that is missing is grey
    title: str = ""
    scale: Scale | None = None
    side_columns: int = 0  # the last so many are of another kind


def phone_charts(
    name: str,
    panels: Sequence[Panel],
    phones: pd.DataFrame,
    legend: Mapping[str, Cell],
    caption: str,
    *,
    title: str = "",
    column_inches: float = 0.42,
) -> Iterator[CaptionedFigure]:
    """The phones are grouped by class, and go on further pages if they are many."""
    columns = list(dict.fromkeys(column for panel in panels for _, column in panel.cells))
    shown = style.shown_phones(phones)
    shown = shown[shown.phone.isin({phone for panel in panels for phone, _ in panel.cells})]
    class_of = dict(zip(shown.phone, shown["class"], strict=True))
    symbols = style.symbols(shown)
    classes = list(dict.fromkeys(class_of.values()))
    in_order = sorted(class_of, key=lambda phone: classes.index(class_of[phone]))
    for stem, page in style.pages(name, in_order, _PHONES_PER_PAGE):
        sheet = Sheet(style.width_for(max(column_inches * len(columns) * len(panels) + 1.3, 5.4)))
        grid = _Grid(sheet, page, columns, len(panels), list(map(symbols.get, page)), list(map(class_of.get, page)))
        if title:
            sheet.text(sheet.width / 2, 2 * em(), title, min(1.1, 0.98 * sheet.width / text_width(title)))
        top = grid.draw_headings(panels, (3 if title else 1.2) * em())
        bottom = grid.draw_rows(panels, top) + 0.7 * em()
        for index, panel in enumerate(panels):
            if panel.scale:
                _draw_scale(sheet, panel.scale, grid.left_of(index), bottom, grid.panel_width)
        bottom += 4.2 * em() * any(panel.scale for panel in panels)
        bottom = sheet.legend(bottom, {label: partial(_draw_key, sheet, cell) for label, cell in legend.items()})
        yield CaptionedFigure(stem, sheet.finished(bottom + 0.3 * em()), caption)


class _Grid:
    def __init__(
        self, sheet: Sheet, phones: Sequence[str], columns: list[str], panels: int, symbols: list, classes: list
    ) -> None:
        self._sheet = sheet
        self._phones = phones
        self._columns = columns
        self._symbols = symbols
        self._classes = [style.text(name) for name in classes]
        self._left = max(map(text_width, symbols)) + em()
        right = max(text_width(name, 0.9) for name in self._classes) + em()
        self._gap = (0.8 if panels < 5 else 0.4) * em()
        self.panel_width = (sheet.width - self._left - right + self._gap) / panels - self._gap
        self._column_width = self.panel_width / len(columns)
        self._row_height = _ROW_EMS * em()

    def left_of(self, panel: int) -> float:
        return self._left + panel * (self.panel_width + self._gap)

    def draw_headings(self, panels: Sequence[Panel], top: float) -> float:
        """Returns where they end. Columns too narrow for a heading get none: the caption then says what they are."""
        if any(panel.title for panel in panels):
            size = min(1, *((self.panel_width + self._gap) / text_width(f"{panel.title} ") for panel in panels))
            for index, panel in enumerate(panels):
                self._sheet.text(self.left_of(index) + self.panel_width / 2, top + 0.6 * em(), panel.title, size)
            top += 1.5 * em()
        if len(panels) > 3 and self._column_width < 0.9 * em():
            return top
        headings = [textwrap.fill(style.text(column), 11, break_long_words=False) for column in self._columns]
        size = min(1, self._column_width / em())
        main = headings[: len(headings) - panels[0].side_columns]
        is_upright = max(map(text_width, main)) > 0.95 * self._column_width
        if is_upright:
            headings = [heading.replace("\n", " ") for heading in headings]
        lines = max(heading.count("\n") + 1 for heading in headings)
        bottom = top + (max(text_width(each, size) for each in headings) if is_upright else 1.2 * lines * em())
        for index in range(len(panels)):
            for place, heading in enumerate(headings):
                x = self.left_of(index) + (place + 0.5) * self._column_width
                fitting = size if is_upright else min(1, 0.92 * self._column_width / text_width(heading))
                self._sheet.text(x, bottom, heading, fitting, va="bottom", rotation=90 * is_upright)
        return bottom + 0.3 * em()

    def draw_rows(self, panels: Sequence[Panel], top: float) -> float:
        """Returns where they end."""
        sheet = self._sheet
        width = self._column_width
        height = self._row_height
        bottom = top + len(self._phones) * height
        groups = [(name, len(list(members))) for name, members in groupby(self._classes)]
        group_tops = top + height * np.cumsum([0, *(size for _, size in groups)])
        for index, panel in enumerate(panels):
            left = self.left_of(index)
            for row, phone in enumerate(self._phones):
                sheet.line([(left, top + row * height), (left + self.panel_width, top + row * height)], "0.82", 0.4)
                for place, column in enumerate(self._columns):
                    cell = panel.cells.get((phone, column), Cell(LIGHT_GREY))
                    _draw_cell(sheet, cell, left + place * width, top + row * height, width, height)
            for place in range(1, len(self._columns)):
                is_division = place == len(self._columns) - panel.side_columns
                ends = [(left + place * width, top), (left + place * width, bottom)]
                sheet.line(ends, *(("black", 0.6) if is_division else ("0.82", 0.4)))
            for group_top in group_tops:
                sheet.line([(left, group_top), (left + self.panel_width, group_top)])
            sheet.outline(left, top, self.panel_width, bottom - top)
        for row, symbol in enumerate(self._symbols):
            sheet.text(self._left - 0.4 * em(), top + (row + 0.5) * height, symbol, ha="right")
        for (name, size), group_top in zip(groups, group_tops, strict=False):
            sheet.text(
                left + self.panel_width + 0.4 * em(), group_top + size * height / 2, name, 0.9, ha="left", color=GREY
            )
        return bottom


def _draw_cell(sheet: Sheet, cell: Cell, left: float, top: float, width: float, height: float) -> None:
    if cell.fill != "white":
        sheet.box(left, top, width, height, cell.fill)
    if cell.is_hatched:
        for start in (0, 0.5):
            sheet.line([(left + start * width, top + height), (left + (start + 0.5) * width, top)], GREY, 0.5)
    if cell.border:
        inset = 0.06 * em()
        sheet.outline(left + inset, top + inset, width - 2 * inset, height - 2 * inset, cell.border, 1.1)
    arrow = 0 if math.isnan(cell.angle) else min(0.75 * height, 0.8 * width)
    size = min(0.8, (0.88 * width - arrow) / text_width(cell.label)) if cell.label else 0
    # Where the arrow leaves no room for text that could be read, it goes alone.
    label = cell.label if size > 0.45 or not arrow else ""
    used = arrow + (text_width(label, size) if label else 0)
    if arrow:
        sheet.arrow(left + (width - used + arrow) / 2, top + height / 2, arrow * 0.9, cell.angle, _ink(cell.fill))
    if label:
        sheet.text(left + (width + arrow) / 2, top + height / 2, label, size, color=_ink(cell.fill))


@cache
def _ink(fill: str) -> str:
    return "white" if np.dot(to_rgb(fill), [0.3, 0.59, 0.11]) < 0.5 else "black"


def _draw_key(sheet: Sheet, cell: Cell, left: float, top: float, width: float, height: float) -> None:
    _draw_cell(sheet, cell, left, top, width, height)
    if not cell.border:
        sheet.outline(left, top, width, height, GREY, 0.4)


def _draw_scale(sheet: Sheet, scale: Scale, left: float, top: float, width: float) -> None:
    left = left + 0.1 * width
    width = 0.8 * width
    height = 0.8 * em()
    for step, fill in enumerate(scale.fills(np.linspace(scale.low, scale.high, _BAR_STEPS))):
        sheet.box(left + step * width / _BAR_STEPS, top, width / _BAR_STEPS, height, fill)
    sheet.outline(left, top, width, height, GREY, 0.4)
    for share in (0, 0.5, 1):
        value = scale.low + share * (scale.high - scale.low)
        sheet.text(left + share * width, top + 1.6 * em(), f"{value:z.3g}".replace("-", "−"), 0.85)
    sheet.text(left + width / 2, top + 2.9 * em(), scale.label, min(0.9, 1.2 * width / text_width(scale.label)))
