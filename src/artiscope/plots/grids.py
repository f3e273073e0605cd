"""Charts with a row for each phone, in one or more panels of cells."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PatchCollection
from matplotlib.colors import Normalize, to_hex, to_rgb
from matplotlib.patches import Patch, Rectangle

from artiscope.plots import style
from artiscope.plots.style import GREY, CaptionedFigure

LIGHT_GREY = "#DDDDDD"
_PHONES_PER_PAGE = 64
_ROW_INCHES = 0.17
_MARGIN_INCHES = 1.3
_LETTER_INCHES = 0.08


class Cell(NamedTuple):
    fill: str = "white"
    label: str = ""
    is_boxed: bool = False
    is_hatched: bool = False


class Scale(NamedTuple):
    """Colours for a range of numbers."""

    label: str
    colours: str
    low: float
    high: float

    @property
    def mapping(self) -> ScalarMappable:
        return ScalarMappable(Normalize(self.low, self.high, clip=True), self.colours)

    def fills(self, values: pd.Series) -> list[str]:
        colours = self.mapping.to_rgba(values.to_numpy(float))
        return [LIGHT_GREY if np.isnan(value) else to_hex(rgba) for value, rgba in zip(values, colours, strict=True)]


class Panel(NamedTuple):
    cells: Mapping[tuple[str, str], Cell]  # by phone and column; one that is missing is grey
    title: str = ""
    scale: Scale | None = None
    has_side_column: bool = False  # the last column is of another kind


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
    shown = phones[phones.phone.isin({phone for panel in panels for phone, _ in panel.cells})]
    class_of, symbols = dict(zip(shown.phone, shown["class"], strict=True)), style.symbols(shown)
    classes = list(dict.fromkeys(class_of.values()))
    in_order = sorted(class_of, key=lambda phone: classes.index(class_of[phone]))
    has_scales = any(panel.scale for panel in panels)
    for stem, page in style.pages(name, in_order, _PHONES_PER_PAGE):
        width = max(column_inches * len(columns) * len(panels) + _MARGIN_INCHES, 5.4)
        height = _ROW_INCHES * len(page) + 0.9 + 0.3 * bool(title) + 0.2 * (len(panels) > 1) + 0.7 * has_scales
        figure, (row_of_axes,) = style.panels(1, len(panels), height, width)
        for axes, panel in zip(row_of_axes, panels, strict=True):
            _draw_cells(axes, panel, page, columns, 6.5 if column_inches > 0.3 else 5)
            _head_columns(axes, panel, columns, (width - _MARGIN_INCHES) / len(panels) / len(columns))
            _divide_classes(axes, [class_of[phone] for phone in page], is_named=axes is row_of_axes[-1])
            if panel.scale:
                pad = 0.1 / height
                figure.colorbar(panel.scale.mapping, ax=axes, location="bottom", label=panel.scale.label, pad=pad)
        row_of_axes[0].set_yticks(np.arange(len(page)) + 0.5, [symbols[phone] for phone in page])
        if title:
            figure.suptitle(title, fontsize=9)
        if legend:
            handles = list(map(_key, legend.values()))
            figure.legend(handles, list(legend), loc="outside lower center", ncols=len(legend))
        yield CaptionedFigure(stem, figure, caption)


def _draw_cells(axes: Axes, panel: Panel, phones: Sequence[str], columns: list[str], font_size: float) -> None:
    table = [[panel.cells.get((phone, column), Cell(LIGHT_GREY)) for column in columns] for phone in phones]
    fills = np.array([[to_rgb(cell.fill) for cell in row] for row in table])
    axes.pcolormesh(fills, edgecolors=to_hex("0.9"), linewidth=0.4)
    boxed, hatched = [], []
    for y, row in enumerate(table):
        for x, cell in enumerate(row):
            boxed += [Rectangle((x, y), 1, 1)] * cell.is_boxed
            hatched += [Rectangle((x, y), 1, 1)] * cell.is_hatched
            if cell.label:
                is_dark = fills[y, x] @ [0.3, 0.59, 0.11] < 0.45
                label = axes.text(x + 0.5, y + 0.55, cell.label, ha="center", va="center", fontsize=font_size)
                label.set(color="white" if is_dark else "black", in_layout=False)
    axes.add_collection(PatchCollection(hatched, facecolor="none", edgecolor=GREY, linewidth=0, hatch="//////"))
    axes.add_collection(PatchCollection(boxed, facecolor="none", edgecolor="black", linewidth=0.8))
    axes.set(xlim=(0, len(columns)), ylim=(len(phones), 0), yticks=[])
    axes.spines[:].set_visible(True)


def _head_columns(axes: Axes, panel: Panel, columns: list[str], inches: float) -> None:
    """Columns too narrow for a heading get none: the caption then says what they are."""
    if inches > _LETTER_INCHES:
        headings = [textwrap.fill(style.text(column), 11, break_long_words=False) for column in columns]
        lines = "\n".join(headings[:-1] if panel.has_side_column else headings).splitlines()
        upright = max(map(len, lines)) * _LETTER_INCHES > inches
        size = min(8, 60 * inches)
        axes.set_xticks(np.arange(len(columns)) + 0.5, headings, rotation=90 * upright, fontsize=size)
    else:
        axes.set_xticks([])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    if panel.title:
        axes.set_xlabel(panel.title)
        axes.xaxis.set_label_position("top")
    if panel.has_side_column:
        axes.axvline(len(columns) - 1, color="black", linewidth=0.6)


def _divide_classes(axes: Axes, classes: list[str], *, is_named: bool) -> None:
    top = 0
    for phone_class, members in groupby(classes):
        size = len(list(members))
        axes.axhline(top, color="black", linewidth=0.6)
        if is_named:
            place = (axes.get_xlim()[1], top + size / 2)
            axes.annotate(style.text(phone_class), place, (4, 0), textcoords="offset points", va="center", color=GREY)
        top += size


def _key(cell: Cell) -> Patch:
    edge, width = ("black", 1.0) if cell.is_boxed else (GREY, 0.5)
    return Patch(facecolor=cell.fill, edgecolor=edge, linewidth=width, hatch="//////" * cell.is_hatched)
