"""Figures 1 and 2 of the 2007 paper."""

from collections.abc import Iterator, Mapping
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from artiscope.continuum.systems import SCORING, TITLES
from artiscope.drawing import style
from artiscope.drawing.style import COLOURS, GREY, LINES, CaptionedFigure


def geometry_figures(geometry: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """One figure, with a panel of class means for each feature."""
    figure, axes = style.grid(geometry.feature.nunique(), 3, 2.6)
    for panel, (feature, rows) in zip(axes, geometry.groupby("feature", sort=False), strict=True):
        first = rows.iloc[0]
        last = rows.iloc[-1]
        handles = []
        panel.plot([0, last.along], [0, 0], color="black", linewidth=1)
        for row, colour, marker in zip(rows.itertuples(), cycle(COLOURS), cycle("os^Dv")):
            panel.plot([0, row.along, last.along], [0, row.off, 0], ":", color=GREY, linewidth=0.7)
            handles += panel.plot(row.along, row.off, marker, color=colour, zorder=3)
        labels = [
            style.text(row.value) + ("" if row.value in (first.value, last.value) else f" ({row.off:.1f} off)")
            for row in rows.itertuples()
        ]
        panel.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.3), fontsize=style.scaled(7))
        panel.set(
            title=f"{style.text(feature)} (ends {last.along:.1f} apart)", xlabel="Along the line", ylabel="Off the line"
        )
        panel.set_aspect("equal", adjustable="datalim")
        panel.margins(0.1)
    yield CaptionedFigure(
        "geometry",
        figure,
        "Class means in the space of the front end's unscaled values (the paper's Fig. 1), against the straight line "
        "between the two end values. Each mean is turned about that line into the plane of the page.",
    )


def score_figures(histograms: pd.DataFrame, roc: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For each feature, the histograms of its scores beside their ROC curves."""
    for number, (feature, of_feature) in enumerate(histograms.groupby("feature", sort=False), 1):
        figure, axes = style.panels(len(SCORING), 2, 4.8, width_ratios=[1.6, 1])
        values = list(of_feature.value.unique())
        strokes = {
            value: {"color": colour, "linestyle": line}
            for value, colour, line in zip(values, cycle(COLOURS), cycle(LINES))
        }
        # The order of the paper's figure.
        for (left, right), system in zip(axes, reversed(SCORING), strict=True):
            for value, rows in of_feature[of_feature.system == system].groupby("value", sort=False):
                left.plot(rows.score, rows.frames, **strokes[value])
            left.set(title=f"{style.text(feature)}: {TITLES[system]}", xlabel="Score", ylabel="Test frames")
            _roc_curves(right, roc[(roc.feature == feature) & (roc.system == system)], strokes)
        names = [style.text(value) for value in values]
        handles = [Line2D([], [], **stroke) for stroke in strokes.values()]  # type: ignore[arg-type]
        figure.legend(handles, names, loc="outside upper center", ncols=min(len(names), 5))
        yield CaptionedFigure(
            f"scores-{number}",
            figure,
            f"Test scores for {feature}, and ROC curves for neighbouring values, with the area under each (the "
            "paper's Fig. 2).",
        )


def _roc_curves(axes: Axes, curves: pd.DataFrame, strokes: Mapping[str, dict]) -> None:
    handles = []
    labels = []
    for (below, above), curve in curves.groupby(["below", "above"], sort=False):
        handles += axes.plot(curve.below_correct, curve.above_correct, **strokes[below])
        labels.append(f"{style.text(below)} / {style.text(above)}: {curve.area.iloc[0]:.2f}")
    axes.plot([0, 100], [100, 0], color=GREY, linewidth=0.4)
    axes.set(xlabel="Earlier value correct (%)", ylabel="Later value correct (%)", aspect="equal")
    axes.legend(handles, labels, loc="center left", bbox_to_anchor=(1, 0.5), fontsize=style.scaled(6.5))
