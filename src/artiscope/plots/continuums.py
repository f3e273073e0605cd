"""Figures 1 and 2 of the 2007 paper."""

from collections.abc import Iterator, Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from artiscope.continuum.systems import Scores
from artiscope.plots import style
from artiscope.plots.style import COLOURS, GREY, LINES, CaptionedFigure


def geometry_figures(geometry: pd.DataFrame) -> Iterator[CaptionedFigure]:
    figure, axes = style.grid(geometry.feature.nunique(), 3, 2.6)
    for panel, (feature, rows) in zip(axes, geometry.groupby("feature", sort=False), strict=True):
        first, last, handles = rows.iloc[0], rows.iloc[-1], []
        panel.plot([0, last.along], [0, 0], color="black", linewidth=1)
        for row, colour, marker in zip(rows.itertuples(), cycle(COLOURS), cycle("os^Dv")):
            panel.plot([0, row.along, last.along], [0, row.off, 0], ":", color=GREY, linewidth=0.7)
            handles += panel.plot(row.along, row.off, marker, color=colour, zorder=3)
        labels = [
            style.text(row.value) + ("" if row.value in (first.value, last.value) else f" ({row.off:.1f} off)")
            for row in rows.itertuples()
        ]
        panel.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.3), fontsize=7)
        panel.set(
            title=f"{style.text(feature)} (ends {last.along:.1f} apart)", xlabel="Along the line", ylabel="Off the line"
        )
        panel.set_aspect("equal", adjustable="datalim")
        panel.margins(0.1)
    yield CaptionedFigure(
        "geometry",
        figure,
        "Class means in the space of the 39 unscaled MFCC values (the paper's Fig. 1), against the straight line "
        "between the two end values. Each mean is turned about that line into the plane of the page.",
    )


def score_figures(
    scores: Mapping[str, Mapping[str, Scores]], values: Mapping[str, list[str]]
) -> Iterator[CaptionedFigure]:
    for number, (feature, systems) in enumerate(scores.items(), 1):
        figure, axes = style.panels(len(systems), 2, 4.8, width_ratios=[1.6, 1])
        names = [style.text(value) for value in values[feature]]
        strokes = [{"color": colour, "linestyle": line} for _, colour, line in zip(names, cycle(COLOURS), cycle(LINES))]
        for (histograms, curves), (system, own) in zip(axes, systems.items(), strict=True):
            edges = np.histogram_bin_edges(own.output, 40)
            groups = [own.output[own.truth == label] for label in range(len(names))]
            for group, stroke in zip(groups, strokes, strict=True):
                histograms.plot((edges[:-1] + edges[1:]) / 2, np.histogram(group, edges)[0], **stroke)
            histograms.set(title=f"{style.text(feature)}: {system.upper()}", xlabel="Score", ylabel="Test frames")
            _roc_curves(curves, groups, names, strokes)
        handles = [Line2D([], [], **stroke) for stroke in strokes]  # type: ignore[arg-type]
        figure.legend(handles, names, loc="outside upper center", ncols=min(len(names), 5))
        yield CaptionedFigure(
            f"scores-{number}",
            figure,
            f"Test scores for {feature}, and ROC curves for neighbouring values, with the area under each (the "
            "paper's Fig. 2).",
        )


def _roc_curves(axes: Axes, groups: list[np.ndarray], names: list[str], strokes: list[dict]) -> None:
    handles, labels = [], []
    for index, stroke in enumerate(strokes[:-1]):
        lower, upper = np.sort(groups[index]), np.sort(groups[index + 1])
        if len(lower) and len(upper):
            cuts = np.r_[np.unique(np.r_[lower, upper]), np.inf]
            below, above = (np.searchsorted(lower, cuts) / len(lower), 1 - np.searchsorted(upper, cuts) / len(upper))
            handles += axes.plot(100 * below, 100 * above, **stroke)
            labels.append(f"{names[index]} / {names[index + 1]}: {np.trapezoid(above, below):.2f}")
    axes.plot([0, 100], [100, 0], color=GREY, linewidth=0.4)
    axes.set(xlabel="Earlier value correct (%)", ylabel="Later value correct (%)", aspect="equal")
    axes.legend(handles, labels, loc="center left", bbox_to_anchor=(1, 0.5), fontsize=6.5)
