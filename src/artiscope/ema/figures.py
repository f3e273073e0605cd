"""A speaker's recordings: Figures 2 and 4 of the 2009 paper, and sensor drift."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from artiscope.drawing import style
from artiscope.drawing.multiples import Multiples
from artiscope.drawing.sheet import Sheet, em
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.ema.contour_figures import phone_contours
from artiscope.ema.outline import outline
from artiscope.ema.portrait import Portrait
from artiscope.phonetics.channels import Channel, sensors_of

_PHONES_PER_SHEET = 23
_MOST_DOTS = 5000


def recording_figures(
    portrait: Portrait,
    phones: pd.DataFrame,
    contours: pd.DataFrame,
    sensor_means: pd.DataFrame,
    examples: Sequence[str],
) -> Iterator[CaptionedFigure]:
    """The outlines of the mouth and one channel's distributions, if there are sensors; and the drift."""
    symbols = style.symbols(phones)
    if len(contours):
        yield from phone_contours(contours, phones)
    elif portrait.channels:
        for name, sheet in style.pages("outlines", list(style.shown_phones(phones).phone), _PHONES_PER_SHEET):
            yield _outlines(name, portrait, {phone: symbols[phone] for phone in sheet})
    if portrait.channels:
        chosen, channel = _contrast(portrait, examples)
        yield _scatter(portrait, {phone: symbols[phone] for phone in chosen}, channel)
    for name, channels in style.pages("drift", list(sensor_means.channel.unique()), 24):
        yield _drift(name, sensor_means, channels)


def _outlines(name: str, portrait: Portrait, symbols: dict[str, str]) -> CaptionedFigure:
    sensors = sensors_of(portrait.channels)
    grand = portrait.grand.marginals(2)
    shapes = {"Grand": grand} | {
        f"[{symbol}]  n = {len(portrait.tokens_of(phone))}": portrait.distribution_of(phone).marginals(2)
        for phone, symbol in symbols.items()
    }
    strokes = {title: outline(sensors, portrait.tongue, shape) for title, shape in shapes.items()}
    points = np.vstack([stroke for own in strokes.values() for stroke in own])
    low = points.min(axis=0) - [2, 6]
    high = points.max(axis=0) + 2
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    panels = Multiples(sheet, len(shapes), 4 if len(shapes) > 9 else 3)
    panels.height = panels.width * (high[1] - low[1]) / (high[0] - low[0])
    for index, (title, own) in enumerate(strokes.items()):
        plot = panels.plot(index, (low[0], high[0]), (low[1], high[1]))
        plot.frame(title, names_x=panels.is_at_bottom(index), names_y=panels.is_at_left(index))
        sheet.line(plot.place(portrait.roof), "0.8", 2)
        for stroke in strokes["Grand"]:
            sheet.line(plot.place(stroke), GREY, 0.5)
        for stroke in own if index else ():
            sheet.line(plot.place(stroke), BLUE, 0.9)
        for sensor, mean, covariance in zip(sensors, grand.mean, grand.covariance, strict=True) if not index else ():
            x, y = plot.place(mean - [0, 2 * np.sqrt(covariance[1, 1])])
            sheet.text(x, y + 0.6 * em(), style.text(sensor), 0.75)
    return CaptionedFigure(
        name,
        panels.finished("x (mm, front to back)", "y (mm, upwards)"),
        "The mouth from the side (the paper's Fig. 2): each phone in blue over all speech in grey, as ellipses of two "
        "standard deviations. Lips and tongue are sketched through the means of sensors with the usual names; the "
        "broad line is the highest that the tongue sensors reach.",
    )


def _contrast(portrait: Portrait, examples: Sequence[str]) -> tuple[list[str], int]:
    """Two phones and the first one's most telling channel: the examples, or the phones that differ most on it."""
    counts = np.diff(portrait.bounds)
    eligible = (counts >= np.median(counts)) | np.isin(portrait.phones, examples)
    divergences = pd.DataFrame(portrait.divergences, index=portrait.phones)[eligible]
    chosen = [phone for phone in examples if phone in divergences.index][:2] or [divergences.max(axis=1).idxmax()]
    channel = int(divergences.loc[chosen[0]].idxmax())
    return list(dict.fromkeys([*chosen, divergences[channel].idxmin()]))[:2], channel


def _scatter(portrait: Portrait, symbols: dict[str, str], channel: int) -> CaptionedFigure:
    figure, ((cloud, bars),) = style.panels(1, 2, 3.2)
    everything = portrait.grand_positions
    sensor = style.text(portrait.channels[channel].sensor)
    pair = slice(channel - channel % 2, channel - channel % 2 + 2)
    across, up = (style.text(coordinate.name) for coordinate in portrait.channels[pair])
    groups: list[tuple[Any, ...]] = [("Grand", everything, portrait.grand, GREY, ".", "-")]
    for (phone, symbol), look in zip(symbols.items(), ((BLUE, "+", "--"), (VERMILION, "x", "-.")), strict=False):
        groups.append((f"[{symbol}]", portrait.tokens_of(phone), portrait.distribution_of(phone), *look))
    lowest, highest = np.quantile(everything[:, channel], [0.0005, 0.9995])
    edges = np.linspace(lowest, highest, 41)
    for index, (_, own, gaussian, colour, marker, line) in enumerate(groups):
        if index < 2:
            dots = own[:: len(own) // _MOST_DOTS + 1, pair]
            cloud.plot(*dots.T, marker, color=colour, markersize=2 + index, alpha=0.25 + 0.4 * index, rasterized=True)
            style.draw_ellipse(
                cloud, gaussian.mean[pair], gaussian.covariance[pair, pair], color="black", linestyle=line, zorder=3
            )
        bars.stairs(
            np.histogram(own[:, channel], edges)[0] / len(own) / np.diff(edges),
            edges,
            color=colour,
            fill=True,
            alpha=0.3,
        )
        if (spread := np.sqrt(gaussian.covariance[channel, channel])) > 0:
            x = np.linspace(edges[0], edges[-1], 200)
            density = np.exp(-(((x - gaussian.mean[channel]) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
            bars.plot(x, density, color=colour, linestyle=line)
    cloud.set(xlabel=f"{across} (mm)", ylabel=f"{up} (mm)")
    cloud.set_aspect("equal", adjustable="datalim")
    bars.set(xlabel=f"{style.text(portrait.channels[channel].name)} (mm)", ylabel="Density (1/mm)")
    handles = [Line2D([], [], color=colour, linestyle=line, marker=marker) for *_, colour, marker, line in groups]
    figure.legend(handles, [group[0] for group in groups], loc="outside upper center", ncols=3)
    return CaptionedFigure(
        "distributions",
        figure,
        f"Tokens of {sensor} (the paper's Fig. 4), with ellipses of two standard deviations, and histograms with the "
        "fitted Gaussians.",
    )


def _drift(name: str, sensor_means: pd.DataFrame, channels: Sequence[str]) -> CaptionedFigure:
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    panels = Multiples(sheet, len(channels), 3 if any(Channel.named(c).axis == "z" for c in channels) else 4, gap=3.2)
    panels.height = 7 * em()
    for index, channel in enumerate(channels):
        rows = sensor_means[sensor_means.channel == channel].dropna(subset="mean")
        margin = 0.05 * np.ptp(rows["mean"]) or 1
        plot = panels.plot(
            index, (0, sensor_means.order.max() + 1), (rows["mean"].min() - margin, rows["mean"].max() + margin)
        )
        plot.frame(style.text(channel), names_x=panels.is_at_bottom(index))
        sheet.dots(plot.place(rows[["order", "mean"]]), "0.6", 2)
        sheet.line(plot.place(rows[["order", "trend"]]), VERMILION, 1.2)
    return CaptionedFigure(
        name,
        panels.finished("Utterance, or piece of a long one, in the order of recording", "Mean (mm, for a sensor)"),
        "Each channel's mean in each utterance before any drift correction, with the drift and steps that were found "
        "once the phones were allowed for. A step suggests that a sensor, or the probe, was put on again.",
    )
