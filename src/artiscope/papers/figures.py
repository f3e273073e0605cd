"""Correlations and convergence: Figures 3, 7, 8 and 10 of the 2009 paper."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from artiscope.drawing import style
from artiscope.drawing.stamps import Stamps
from artiscope.drawing.style import BLUE, GREEN, GREY, VERMILION, CaptionedFigure
from artiscope.roles.stages import Stages

_MOST_NUMBERED = 24
_PAIRS_SHOWN = 3


def search_figures(
    stages: Stages, correlations: pd.DataFrame, convergence: pd.DataFrame, thresholds: list[float]
) -> Iterator[CaptionedFigure]:
    """Those of the figures that the speaker has enough articulators and tokens for."""
    if len(stages.articulators) > 1:
        yield _correlations(stages, correlations)
        if stages.dimension > 1 and correlations.correlation.any():
            yield _canonical_directions(stages, correlations)
    if convergence.evaluation_divergence.notna().any():
        yield _convergence(convergence, thresholds)
        yield _dfs_against_es(convergence)


def _correlations(stages: Stages, correlations: pd.DataFrame) -> CaptionedFigure:
    names = stages.articulators
    dimension = stages.dimension
    figure, (axes,) = style.panels(1, dimension, 5.6 / dimension + 0.3, 6.4 if dimension == 1 else style.PAGE_WIDTH)
    colours, lowest = ("RdBu_r", -1) if dimension == 1 else ("Reds", 0)
    for panel, (component, rows) in zip(axes, correlations.groupby("component"), strict=True):
        matrix = rows.pivot(index="articulator", columns="other", values="correlation").loc[names, names].to_numpy()
        edges = np.arange(len(names) + 1) - 0.5
        image = panel.pcolormesh(edges, edges, np.ma.masked_equal(matrix, 0), cmap=colours, vmin=lowest, vmax=1)
        panel.set(aspect="equal", xlim=edges[[0, -1]], ylim=edges[[-1, 0]])
        panel.plot([-0.5, len(names) - 0.5], [-0.5, len(names) - 0.5], color=GREY, linewidth=0.5)
        size = min(8, 250 / len(names) / dimension)
        panel.set_xticks(range(len(names)), map(style.text, names), rotation=90, fontsize=style.scaled(size))
        panel.set_yticks(range(len(names)), map(style.text, names), fontsize=style.scaled(size))
        panel.set_title("" if dimension == 1 else f"Canonical correlation {component}")
        numbers = Stamps()
        panel.add_artist(numbers)
        number_size = style.scaled(min(7, 95 / len(names) / dimension))
        for row, column in np.argwhere(np.nan_to_num(matrix)) if len(names) * dimension <= _MOST_NUMBERED else ():
            value = matrix[row, column]
            label = f"{value:.2f}".replace("0.", ".").replace("-", "−")
            colour = "white" if abs(value) > 0.6 else "black"
            numbers.add(column, row, label, ha="center", va="center", color=colour, size=number_size)
    figure.colorbar(image, ax=axes, shrink=0.7, label="Correlation")
    return CaptionedFigure(
        "correlations",
        figure,
        "Grand correlations after pruning (the paper's Fig. 3). Blank cells are weak or not significant.",
    )


def _canonical_directions(stages: Stages, correlations: pd.DataFrame) -> CaptionedFigure:
    """The strongest links of the tree that joins all articulators, so that the same group is not shown thrice."""
    names = stages.articulators
    means, covariances = stages.grand
    group = {name: {name} for name in names}
    pairs = []
    strongest = correlations[(correlations.component == 1) & (correlations.correlation > 0)]
    for row in strongest.sort_values("correlation", ascending=False, kind="stable").itertuples():
        if row.other not in group[row.articulator]:
            joined = group[row.articulator] | group[row.other]
            group |= dict.fromkeys(joined, joined)
            pairs.append((row.articulator, row.other))
    figure, axes = style.grid(min(len(pairs), 2 * _PAIRS_SHOWN), _PAIRS_SHOWN, 2.0)
    for panel, pair in zip(axes, pairs, strict=False):
        for own, other in (pair, pair[::-1]):
            mean = means[names.index(own)]
            rows = correlations[(correlations.articulator == own) & (correlations.other == other)]
            style.draw_ellipse(panel, mean, covariances[names.index(own)], color=GREY)
            for row, colour, width in zip(rows.itertuples(), (VERMILION, BLUE, GREEN), (2.2, 1, 0.6), strict=False):
                reach = 2 * row.correlation * np.array([row.x, row.y])
                panel.plot(
                    *np.array([mean - reach, mean + reach]).T, color=colour, linewidth=width, solid_capstyle="butt"
                )
        values = ", ".join(f"{value:.2f}" for value in rows.correlation)
        ordered = sorted(pair, key=lambda name: means[names.index(name), 0])
        panel.set_title(f"{'–'.join(map(style.text, ordered))}: {values}")
    style.label_midsagittal(figure, axes)
    for panel in axes:
        panel.set_adjustable("datalim")
    handles = [Line2D([], [], color=c, linewidth=w) for c, w in ((VERMILION, 2.2), (BLUE, 1), (GREEN, 0.6))]
    figure.legend(
        handles[: stages.dimension],
        ["First", "Second", "Third"][: stages.dimension],
        loc="outside upper center",
        ncols=3,
    )
    return CaptionedFigure(
        "canonical",
        figure,
        "Directions of the canonical correlations of the most closely linked sensors, named front to back, inside "
        "their grand ellipses (the paper's Fig. 7). A line that reaches its ellipse is a correlation of 1.",
    )


def _sweep_panels() -> tuple[Figure, dict[str, Axes]]:
    figure, (axes,) = style.panels(1, 2, 3.1, sharex=True)
    for panel, kind in zip(axes, ("Mean", "Median"), strict=True):
        panel.set(xlabel="Critical dimensions per phone", ylabel=f"{kind} evaluation divergence")
    return figure, dict(zip(("evaluation_divergence", "median_evaluation_divergence"), axes, strict=True))


def _convergence(convergence: pd.DataFrame, thresholds: list[float]) -> CaptionedFigure:
    figure, axes = _sweep_panels()
    marks = {"dfs": ("DFS", ".-", BLUE), "grand": ("Grand", "s", "black"), "ipa": ("IPA", "^", VERMILION)}
    marks["ipa_dependent"] = ("IPA with dependents", "o", GREEN)
    for column, panel in axes.items():
        for method, (label, marker, colour) in marks.items():
            if len(rows := convergence[convergence.method == method]):
                panel.plot(
                    rows.critical_dimensions,
                    rows[column],
                    marker,
                    color=colour,
                    label=label,
                    markersize=5 - 2 * (method == "dfs"),
                )
        # The sweep has a point at every tenth, and a chosen threshold may lie between two.
        sweep = convergence[convergence.method == "dfs"]
        for threshold in (each for each in thresholds if each <= sweep.threshold.max()):
            x, y = (np.interp(threshold, sweep.threshold, sweep[key]) for key in ("critical_dimensions", column))
            panel.plot(x, y, "o", color="black", fillstyle="none", markersize=7)
            panel.annotate(f"threshold {threshold}", (x, y), (5, 5), textcoords="offset points")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return CaptionedFigure(
        "convergence",
        figure,
        "Fit against complexity as the threshold falls from 5.0 (the paper's Fig. 8); lower is better, and a ring is "
        "a threshold of this study. Rare phones can dominate the mean, so the median is shown too.",
    )


def _dfs_against_es(convergence: pd.DataFrame) -> CaptionedFigure:
    figure, axes = _sweep_panels()
    for column, panel in axes.items():
        for method, line, colour in (("dfs", "-", BLUE), ("es", "--", VERMILION)):
            rows = convergence[convergence.method == method]
            panel.plot(rows.critical_dimensions, rows[column], line, color=colour, label=method.upper())
        if len(cut := rows[rows.unconverged > 0]):
            panel.plot(cut.critical_dimensions, cut[column], "x", color=VERMILION, label="ES stopped early")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return CaptionedFigure(
        "dfs-against-es",
        figure,
        "The greedy search against the exhaustive one, over the same thresholds (the paper's Fig. 10).",
    )
