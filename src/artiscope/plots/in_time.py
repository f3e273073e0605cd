"""Phones in time: roles at five points, and gestural scores."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from artiscope.plots import style
from artiscope.plots.charts import ROLE_FILLS, role_legend
from artiscope.plots.grids import Cell, Panel, phone_charts
from artiscope.plots.style import BLUE, SKY, CaptionedFigure

_PHONES_PER_SHEET = 25
_SHADE = "#EBEBEB"
_HALF_STEP_MS = 5
_REACH_MS = 205


def point_charts(points: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    panels = []
    for articulator, rows in points.groupby("articulator", sort=False):
        cells = {(row.phone, f"{row.point:.0%}"): Cell(ROLE_FILLS[row.role]) for row in rows.itertuples()}
        panels.append(Panel(cells, style.text(articulator)))
    caption = (
        "Roles through the phone. Each articulator's five cells are, from the left, the phone's start, a quarter, its "
        "middle, three quarters, and its end. A role at the start or end may be the neighbour's."
    )
    yield from phone_charts("points", panels, phones, role_legend(points), caption, column_inches=0.079)


def gestural_scores(
    activations: pd.DataFrame, roles: pd.DataFrame, phones: pd.DataFrame, threshold: float
) -> Iterator[CaptionedFigure]:
    """`phones` has each one's median `duration`."""
    durations = dict(zip(phones.phone, phones.duration, strict=True))
    articulators = list(roles.articulator.unique())
    symbols = style.symbols(phones)
    searched = list(roles.phone[roles.role != "too_few_tokens"].unique())
    for name, sheet in style.pages("scores", searched, _PHONES_PER_SHEET):
        figure, panels = style.grid(len(sheet), 5, 0.35 + 0.095 * len(articulators))
        for index, (axes, phone) in enumerate(zip(panels, sheet, strict=True)):
            critical = roles.articulator[(roles.phone == phone) & (roles.role == "critical")]
            axes.axvspan(-500 * durations[phone], 500 * durations[phone], color=_SHADE, linewidth=0)
            _score(axes, activations[activations.phone == phone], articulators, set(critical))
            axes.set_title(f"[{symbols[phone]}]", pad=2)
            if index % 5 == 0:
                axes.set_yticks(range(len(articulators)), map(style.text, articulators))
        handles = [Patch(color=BLUE), Patch(color=SKY), Line2D([], [], color="black", marker="|", linewidth=0)]
        labels = ["Critical", "Active, but not critical", "Peak", "The phone's median duration"]
        figure.legend([*handles, Patch(color=_SHADE)], labels, loc="outside upper center", ncols=4)
        figure.supxlabel("Time from the phone's midpoint (ms)", fontsize=8)
        caption = (
            f"Gestural scores. A bar is a stretch in which an articulator diverges from the grand distribution by more "
            f"than {threshold}. An articulator may be active only because it moves with a critical one, or for a "
            "frequent neighbour. One that stands out only once the others are known is critical without a bar."
        )
        yield CaptionedFigure(name, figure, caption)


def _score(axes: Axes, own: pd.DataFrame, articulators: Sequence[str], critical: set[str]) -> None:
    rows = [articulators.index(name) for name in own.articulator]
    starts, ends = 1000 * own.start - _HALF_STEP_MS, 1000 * own.end + _HALF_STEP_MS
    axes.hlines(range(len(articulators)), -_REACH_MS, _REACH_MS, color="0.85", linewidth=0.3)
    colours = [BLUE if name in critical else SKY for name in own.articulator]
    axes.hlines(rows, starts, ends, colors=colours or BLUE, linewidth=4.5)
    axes.plot(1000 * own.peak, rows, "|", color="black", markersize=4.5)
    axes.set(xlim=(-_REACH_MS, _REACH_MS), ylim=(len(articulators) - 0.4, -0.6), xticks=[-100, 0, 100], yticks=[])
    axes.tick_params(labelsize=6, length=2)
