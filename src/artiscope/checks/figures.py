"""One figure for each session check, from the evidence in its verdict."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from artiscope.checks.verdicts import Verdict
from artiscope.drawing import style
from artiscope.drawing.multiples import Multiples
from artiscope.drawing.sheet import Sheet, em
from artiscope.drawing.style import BLUE, COLOURS, GREY, PALE, VERMILION, CaptionedFigure
from artiscope.phonetics.channels import AXES

Evidence = dict[str, Any]

_ORDER = "Recording, or piece of a long one, in the order of recording"
_MOST_SENSORS = 12
_MOST_NAMED_LABELS = 6


def check_figures(verdicts: list[Verdict]) -> Iterator[CaptionedFigure]:
    """One for each verdict that has evidence."""
    for verdict in verdicts:
        if verdict.evidence:
            yield _DRAWERS[verdict.check](verdict.evidence)


def _timing(evidence: Evidence) -> CaptionedFigure:
    figure, ((whole, blocks, takes),) = style.panels(1, 3, 2.2)
    band = 1000 * evidence["least_lag"]
    whole.axvspan(-band, band, color=PALE)
    whole.plot(1000 * np.array(evidence["lags"]), 100 * np.array(evidence["explained"]), color=BLUE)
    whole.set(title="Whole session", xlabel="Labels moved later by (ms)", ylabel="Variance explained (%)")

    lags = 1000 * np.array(evidence["block_lags"])
    reach = 1.1 * max(np.abs(lags).max(), 2 * band)
    blocks.axhspan(-band, band, color=PALE)
    blocks.plot(np.array(evidence["block_middles"]) + 1, lags, ".", color=BLUE, markersize=3)
    blocks.set(title="Blocks of recordings", xlabel="Recording", ylabel="Best shift (ms)", ylim=(-reach, reach))

    takes.axhline(100 * evidence["least_fit"], color=VERMILION, linestyle="--", linewidth=0.8)
    takes.plot(np.array(evidence["stretches"]) + 1, 100 * np.array(evidence["fits"]), ".", color=BLUE, markersize=2)
    takes.set(title="Single recordings", xlabel="Recording", ylabel="Fit (% of the usual)")
    caption = (
        "Are the labels in time? Left: how much of the variance the phones explain when all labels are moved; the peak "
        "should lie in the band. Middle: the best shift of each block against the rest. Right: a recording clearly "
        "below the dashed line has another's labels. A long recording counts once for each 5 s."
    )
    return CaptionedFigure("check-timing", figure, caption)


def _placement(evidence: Evidence) -> CaptionedFigure:
    order = np.array(evidence["places"]) + 1
    measured = np.array(evidence["measured"])
    trend = np.array(evidence["trend"])
    ranges = np.linalg.norm(np.ptp(trend, axis=0), axis=1)
    shown = np.sort(np.argsort(-ranges, kind="stable")[:_MOST_SENSORS])
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    colours = dict(zip(AXES[: measured.shape[2]], COLOURS, strict=False))
    top = sheet.legend(1.2 * em(), {axis: partial(sheet.box, fill=colour) for axis, colour in colours.items()})
    panels = Multiples(sheet, len(shown), 4, top)
    panels.height = 7.5 * em()
    reach = 1.1 * max(np.abs(measured[:, shown]).max(), np.abs(trend[:, shown]).max(), 1)
    for index, sensor in enumerate(shown):
        plot = panels.plot(index, (0, order.max() + 1), (-reach, reach))
        title = f"{style.text(evidence['sensors'][sensor])}: {ranges[sensor]:.1f} mm"
        plot.frame(title, names_x=panels.is_at_bottom(index), names_y=panels.is_at_left(index))
        for axis, colour in enumerate(colours.values()):
            sheet.dots(plot.place(np.column_stack([order, measured[:, sensor, axis]])), style.paler(colour, 0.5), 1.5)
            sheet.line(plot.place(np.column_stack([order, trend[:, sensor, axis]])), colour, 1)
    caption = (
        "Where did the sensors sit? Each point is a sensor's place in one recording, allowing for what was said in it. "
        "The lines are the drift and steps that `drift_correction` removes, and each title gives their range."
    )
    return CaptionedFigure("check-placement", panels.finished(_ORDER, "From its usual place (mm)"), caption)


def _following(evidence: Evidence) -> CaptionedFigure:
    fits = 100 * np.array(evidence["fits"])
    middles = (np.arange(len(fits)) + 0.5) * evidence["stretches"] / len(fits)
    shown = np.sort(np.argsort(fits.min(axis=0), kind="stable")[:_MOST_SENSORS])
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    panels = Multiples(sheet, len(shown), 4)
    panels.height = 5 * em()
    for index, sensor in enumerate(shown):
        plot = panels.plot(index, (0, evidence["stretches"]), (min(fits.min(), 0) - 10, max(fits.max(), 100) + 10))
        title = style.text(evidence["sensors"][sensor])
        plot.frame(title, names_x=panels.is_at_bottom(index), names_y=panels.is_at_left(index))
        sheet.line(plot.place([(0, 0), (evidence["stretches"], 0)]), GREY, 0.5, "--")
        sheet.line(plot.place(np.column_stack([middles, fits[:, sensor]])), BLUE, 1)
    caption = (
        "Does each sensor follow the speech? The line shows how far its tokens lie towards their phones' usual "
        "positions. It falls to the dashed line where a sensor has come off."
    )
    return CaptionedFigure("check-sensors", panels.finished(_ORDER, "Fit (% of the average)"), caption)


def _axes(evidence: Evidence) -> CaptionedFigure:
    centres = np.array(evidence["centres"])
    spreads = np.array(evidence["spreads"])
    views = [("From the side", 1, "y (mm, upwards)"), ("From below", 2, "z (mm, to the left)")]
    views = views[: centres.shape[1] - 1]
    figure, (panels,) = style.panels(1, len(views), 2.3, 3.5 * len(views))
    for panel, (title, axis, label) in zip(panels, views, strict=True):
        x = centres[:, 0]
        y = centres[:, axis]
        panel.errorbar(x, y, spreads[:, axis], spreads[:, 0], "o", color=BLUE, markersize=3, linewidth=0.8)
        for sensor, place in zip(evidence["sensors"], zip(x, y, strict=True), strict=True):
            panel.annotate(style.text(sensor), place, (3, 3), textcoords="offset points", fontsize=style.scaled(7))
        panel.set(title=title, xlabel="x (mm, front to back)", ylabel=label)
        panel.set_aspect("equal", adjustable="datalim")
        panel.margins(0.12)
    caption = (
        "Do the axes fit a mouth? Each sensor's usual place, with how far it moves. From the side, the front of the "
        "mouth should be on the left, and its roof on top."
    )
    return CaptionedFigure("check-axes", figure, caption)


def _pauses(evidence: Evidence) -> CaptionedFigure:
    lengths = np.array(evidence["length"])
    is_pause = np.array(evidence["is_pause"])
    at_edges = 100 * np.maximum(evidence["opens"], evidence["closes"])
    measures = [(at_edges, "Recordings that it opens or closes (%)")]
    if np.isfinite(evidence["from_rest"]).any():
        measures.append((np.array(evidence["from_rest"]), "From the posture in pauses (SD)"))
    figure, (panels,) = style.panels(1, len(measures), 2.3, 3.5 * len(measures))
    longest = [index for index in np.argsort(-lengths)[:_MOST_NAMED_LABELS] if lengths[index] >= evidence["long"]]
    for panel, (heights, label) in zip(panels, measures, strict=True):
        panel.axvline(evidence["long"], color=GREY, linestyle="--", linewidth=0.8)
        panel.plot(lengths[~is_pause], heights[~is_pause], ".", color=BLUE, markersize=4)
        panel.plot(lengths[is_pause], heights[is_pause], "x", color=VERMILION)
        for index in {*longest, *np.flatnonzero(is_pause)}:
            name = style.text(evidence["labels"][index])
            panel.annotate(
                name, (lengths[index], heights[index]), (3, 3), textcoords="offset points", fontsize=style.scaled(7)
            )
        panel.set(xlabel="Duration (times the usual phone's)", ylabel=label)
        panel.update_datalim([(0, 0), (1.5 * evidence["long"], 0)])
        panel.margins(0.1)
    panels[0].set_ylim(-5, 110)
    caption = (
        "Is a pause taken for a phone? Each point is a label. A pause is long, and opens or closes recordings, or has "
        "the posture of the known pauses; a cross marks a label that does."
    )
    return CaptionedFigure("check-pauses", figure, caption)


_DRAWERS: dict[str, Callable[[Evidence], CaptionedFigure]] = {
    "axes": _axes,
    "placement": _placement,
    "sensors": _following,
    "pauses": _pauses,
    "timing": _timing,
}
