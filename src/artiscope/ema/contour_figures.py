"""The tongue's mean outlines in ultrasound."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.interpolate import make_interp_spline

from artiscope.drawing import style
from artiscope.drawing.style import BLUE, GREY, CaptionedFigure
from artiscope.ema.contours import normals

_PANELS_ON_A_PAGE = 20
_MOST_PHONES = 6
_KEY = "The tip is on the left. A band is one standard deviation to each side, across the outline."


def phone_contours(contours: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For one speaker. The rows without a phone are of all their tokens."""
    symbols = style.symbols(phones)
    everything = contours[contours.phone == ""]
    shown = [phone for phone in style.shown_phones(phones).phone if phone in set(contours.phone)]
    for name, some in style.pages("contours", shown, _PANELS_ON_A_PAGE):
        panels = {}
        for phone in some:
            own = contours[contours.phone == phone]
            panels[f"[{symbols[phone]}]  n = {own.tokens.iloc[0]}"] = [(everything.assign(sd=0), GREY), (own, BLUE)]
        caption = f"The tongue's mean outline in each phone, in blue, over that of all phones, in grey. {_KEY}"
        yield CaptionedFigure(name, _figure(panels, {}), caption)


def level_contours(contours: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For a comparison: a panel for each speaker, in a figure for each of the commonest phones, or for them all."""
    if contours.empty:
        return
    symbols = style.symbols(phones)
    levels = list(contours.level.unique())
    colours = {level: style.COLOURS[place % len(style.COLOURS)] for place, level in enumerate(levels)}
    commonest = contours.groupby("phone").tokens.sum().nlargest(_MOST_PHONES).index
    for number, phone in enumerate(commonest, 1):
        by_speaker = list(contours[contours.phone == phone].groupby("speaker", sort=False))
        of_phone = f" [{symbols[phone]}]" if phone else ""
        for name, some in style.pages(f"contours-{number}", by_speaker, _PANELS_ON_A_PAGE):
            panels = {
                style.text(speaker) + of_phone: [(rows, colours[level]) for level, rows in own.groupby("level")]
                for speaker, own in some
            }
            caption = (
                f"The tongue's mean outline in each level, as recorded, where the comparison reads positions. {_KEY}"
            )
            yield CaptionedFigure(name, _figure(panels, colours if any(levels) else {}), caption)


def _figure(panels: dict[str, list[tuple[pd.DataFrame, str]]], legend: dict[str, str]) -> Figure:
    """All panels have one scale, and each is centred on its own outlines, since the probe's origin is arbitrary."""
    figure, axes = style.grid(len(panels), 4, 1.6, min(style.PAGE_WIDTH, 1 + 2.2 * len(panels)))
    places = [pd.concat(rows for rows, _ in lines)[["x", "y"]] for lines in panels.values()]
    reach = np.max([each.max() - each.min() for each in places], axis=0) / 2 + 8
    for panel, (title, lines), own in zip(axes, panels.items(), places, strict=True):
        for rows, colour in lines:
            _draw(panel, rows, colour)
        x, y = (own.max() + own.min()) / 2
        panel.set(title=title, xlim=(x - reach[0], x + reach[0]), ylim=(y - reach[1], y + reach[1]))
    style.label_midsagittal(figure, axes)
    if legend:
        keys = [Line2D([], [], color=colour, label=style.text(level)) for level, colour in legend.items()]
        figure.legend(handles=keys, loc="outside upper center", ncols=min(len(keys), 6))
    return figure


def _draw(axes: Axes, rows: pd.DataFrame, colour: str) -> None:
    steps = np.arange(len(rows))
    smooth = make_interp_spline(steps, rows[["x", "y", "sd"]].to_numpy(float))(np.linspace(0, steps[-1], 60))
    line = smooth[:, :2]
    margin = smooth[:, 2:] * normals(line)
    axes.fill(*np.vstack([line + margin, (line - margin)[::-1]]).T, color=colour, alpha=0.2, linewidth=0)
    axes.plot(*line.T, color=colour, linewidth=1)
