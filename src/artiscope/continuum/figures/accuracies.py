"""Accuracies with their intervals, confusion matrices, and the 2007 paper's tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.continuum.paper_tables import paper_tables
from artiscope.continuum.systems import MAJORITY, RESTRICTED, SCORING, TITLES
from artiscope.drawing import style
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure

_CUTS = {"held_out": "", "balanced": ", balanced cuts", "paper": ", paper's cuts"}
_ROWS = [(system, "held_out") for system in TITLES] + [
    (each, cuts) for cuts in ("balanced", "paper") for each in SCORING
]


def accuracy_figures(
    accuracy: pd.DataFrame, confusion: pd.DataFrame, models: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    """The accuracies, the paper's tables, and each feature's confusions."""
    yield _accuracies(accuracy)
    for number, (title, table) in enumerate(paper_tables(accuracy, models).items(), 1):
        yield _table(f"table-{number}", title, table)
    for number, (feature, rows) in enumerate(
        confusion[confusion.protocol == "held_out"].groupby("feature", sort=False), 1
    ):
        yield _confusions(f"confusion-{number}", feature, rows)


def _accuracies(accuracy: pd.DataFrame) -> CaptionedFigure:
    figure, axes = style.grid(accuracy.feature.nunique(), 3, 2.8, sharex=True, sharey=True)
    for panel, (feature, table) in zip(axes, accuracy.groupby("feature", sort=False), strict=True):
        for value, label, marker, colour, offset in (
            ("no_nil", "All frames on the continuum", "o", BLUE, -0.15),
            ("balanced", "Balanced", "s", VERMILION, 0.15),
        ):
            rows = table[table.value == value].set_index(["system", "protocol"]).loc[_ROWS]
            heights = np.arange(len(rows)) + offset
            panel.axvline(rows.accuracy[RESTRICTED, "held_out"], color=colour, linewidth=0.5, linestyle=":")
            panel.hlines(heights, rows.low, rows.high, color=colour)
            panel.plot(rows.accuracy, heights, marker, color=colour, markersize=4, label=label, clip_on=False)
        panel.set(title=style.text(feature), xlabel="Accuracy (%)", xlim=(0, 100), ylim=(len(_ROWS) - 0.5, -0.5))
        panel.set_yticks(
            range(len(_ROWS)),
            [TITLES[system] + _CUTS[protocol] for system, protocol in _ROWS],
        )
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    bars = (
        "Bars are 95% intervals over test speakers."
        if accuracy.low.notna().any()
        else "There are too few test speakers for intervals."
    )
    return CaptionedFigure(
        "accuracy",
        figure,
        f"Test accuracy, with held-out cut points unless marked. Dotted lines are the restricted baseline's. {bars}",
    )


def _table(name: str, title: str, table: pd.DataFrame) -> CaptionedFigure:
    figure, ((axes,),) = style.panels(1, 1, 0.2 * (len(table) + 2) + 0.35)
    axes.set(xlim=(0, table.shape[1]), ylim=(len(table) + 2, 0))
    axes.set_title(title, loc="left")
    axes.set_axis_off()
    for column, heading in enumerate(table):
        is_name = heading in ("Feature", "Value")
        x, align = (column + 0.05, "left") if is_name else (column + 0.95, "right")
        axes.text(x, 1, heading.replace(" ", "\n", 1), ha=align, va="center")
        for row, cell in enumerate(table[heading]):
            axes.text(x, row + 2.55, style.text(cell), ha=align, va="center")
    axes.hlines([0, 2, len(table) + 2], 0, table.shape[1], color="black", linewidth=[1, 0.5, 1], clip_on=False)
    return CaptionedFigure(name, figure, f"{title}.")


def _confusions(name: str, feature: str, confusion: pd.DataFrame) -> CaptionedFigure:
    systems = [system for system in TITLES if system != MAJORITY]
    values = list(confusion.value.unique())
    answers = [list(confusion[confusion.system == system].predicted.unique()) for system in systems]
    height = 1.2 + style.PAGE_WIDTH * 0.8 * len(values) / sum(map(len, answers))
    figure, (axes,) = style.panels(1, len(systems), height, sharey=True, width_ratios=list(map(len, answers)))
    for panel, system, columns in zip(axes, systems, answers, strict=True):
        counts = (
            confusion[confusion.system == system]
            .pivot(index="value", columns="predicted", values="frames")
            .loc[values, columns]
        )
        shares = 100 * counts.div(counts.sum(axis=1), axis=0).to_numpy()
        panel.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto", interpolation="none")
        for row, column in np.argwhere(np.isfinite(shares)):
            colour = "white" if shares[row, column] > 55 else "black" if shares[row, column] >= 0.5 else GREY
            panel.text(
                column,
                row,
                f"{shares[row, column]:.0f}",
                ha="center",
                va="center",
                color=colour,
                fontsize=style.scaled(7),
            )
        panel.set_xticks(range(len(columns)), map(style.text, columns), rotation=90)
        panel.set_yticks(range(len(values)), map(style.text, values))
        panel.set_title(TITLES[system])
    axes[0].set_ylabel(f"True {style.text(feature)}")
    figure.supxlabel("Predicted")
    return CaptionedFigure(
        name,
        figure,
        f"Confusions for {feature}, in percent of each true value's test frames, with held-out cut points.",
    )
