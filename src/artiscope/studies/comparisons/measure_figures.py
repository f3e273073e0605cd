"""A comparison's other measures, such as durations and lags, and its whole trajectories."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from artiscope.drawing import style
from artiscope.drawing.style import GREY, VERMILION, CaptionedFigure
from artiscope.english import clearest
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.sentences import plain_measure, times_of

_MOST_MEASURES = 12
_MOST_ROWS = 45
_MOST_CURVES = 12
_FEWEST_CURVES = 4
_CURVE = ["speaker", *NAME_COLUMNS, "phone", "channel"]
_SHADE = "#E3E3E3"


def cell_name(row: Any, symbols: dict[str, str]) -> str:
    """The phone, unless the phones are pooled, and the channel, if the measure has one."""
    phone = f"[{symbols[row.phone]}]" if row.phone else ""
    return f"{phone} {style.text(row.channel)}".strip()


def measure_chart(name: str, rows: pd.DataFrame, phones: pd.DataFrame, title: str) -> CaptionedFigure:
    """A panel for each measure, with each phone's difference and its interval."""
    symbols = style.symbols(phones)
    strongest = rows.sort_values("p_corrected", kind="stable").groupby("measure").head(_MOST_ROWS).sort_index()
    by_measure = list(strongest.groupby(["measure", "unit"], sort=False))[:_MOST_MEASURES]
    figure, panels = style.grid(len(by_measure), 3, 0.9 + 0.13 * max(len(own) for _, own in by_measure))
    for axes, ((measure, unit), own) in zip(panels, by_measure, strict=True):
        scale, shown_unit = (1000, "ms") if unit == "s" else (1, unit)
        places = np.arange(len(own))
        is_found = (own.significant & ~own.confounded).to_numpy()
        axes.axvline(0, color=GREY, linewidth=0.5)
        axes.hlines(places, scale * own.low, scale * own.high, list(np.where(is_found, "black", GREY)), linewidth=0.8)
        faces = np.where(is_found, "black", np.where(own.significant, VERMILION, "white"))
        axes.scatter(scale * own.difference, places, 12, faces, marker="s", edgecolors=GREY, linewidths=0.6, zorder=3)
        axes.set_yticks(places, [cell_name(row, symbols) for row in own.itertuples()])
        axes.set_ylim(len(own) - 0.5, -0.5)
        axes.set_xlabel(f"{style.text(plain_measure(measure))} ({shown_unit})")
    figure.suptitle(title, fontsize=style.scaled(9))
    caption = (
        f"{title}. The intervals allow for all the cells. A black square is significant, and an orange one significant "
        "but confounded. A square without a line was not tested."
    )
    drawn = sum(len(own) for _, own in by_measure)
    return CaptionedFigure(name, figure, caption + f" Of {len(rows)} cells, {drawn} are drawn." * (drawn < len(rows)))


def curve_figures(curves: pd.DataFrame, means: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """The trajectories that differ most clearly: the group's if it was tested, and then the speakers' own."""
    for is_own, rows in curves.groupby(curves.speaker != ""):
        if is_own or rows.p_corrected.notna().any():
            yield _curves("curves-speakers" if is_own else "curves-group", rows, means, style.symbols(phones))


def _curves(name: str, rows: pd.DataFrame, means: pd.DataFrame, symbols: dict[str, str]) -> CaptionedFigure:
    clearness = rows.assign(margins=-rows.difference.abs() / (rows.high - rows.low))
    ranked = clearness.groupby(_CURVE)[["p_corrected", "margins"]].min().sort_values(["p_corrected", "margins"])
    differing = len(rows[rows.significant].groupby(_CURVE))
    shown = ranked.index[: np.clip(differing, _FEWEST_CURVES, _MOST_CURVES)]
    by_curve = rows.groupby(_CURVE)
    by_cell = means.groupby(["speaker", "phone", "channel"])
    looks: dict[str, dict[str, Any]] = {}
    figure, panels = style.grid(len(shown), 4, 1.7, sharex=True)
    for axes, key in zip(panels, shown, strict=True):
        own = by_curve.get_group(key)
        row = own.iloc[0]
        # Both kinds of time go in steps of ten.
        for time in times_of(own)[own.significant]:
            axes.axvspan(time - 5, time + 5, color=_SHADE, linewidth=0)
        lines = [("Difference of slopes" if ":" in row.term else "Slope", own.assign(mean=own.difference))]
        if row.level:
            lines = _level_curves(by_cell.get_group((row.speaker, row.phone, row.channel)), row)
        for label, curve in lines:
            look = looks.setdefault(label, _look(len(looks)))
            axes.fill_between(times_of(curve), curve.low, curve.high, color=look["color"], alpha=0.25, lw=0)
            axes.plot(times_of(curve), curve["mean"], **look)
        remarks = ", interaction" * (":" in row.term) + ", confounded" * bool(own.confounded.any())
        axes.set_title(f"{cell_name(row, symbols)}{remarks}\n{style.text(row.speaker or 'all speakers')}")
    is_slope = not rows.level.iloc[0]
    if rows.point.notna().any():
        figure.supxlabel("Time in the vowel (%)")
    else:
        figure.supxlabel("Time from the phone's midpoint, or the comparison's sampling point (ms)")
    figure.supylabel(f"{'Slope of position' if is_slope else 'Position'} ({' or '.join(rows.unit.unique())})")
    keys: list[Any] = [Line2D([], [], label=style.text(label), **look) for label, look in looks.items()]
    keys.append(Patch(color=_SHADE, label="Differs significantly"))
    figure.legend(handles=keys, loc="outside upper center", ncols=min(len(keys), 5))
    drawn = "The slope at each time, with its interval" if is_slope else "Each level's mean, with its 95% interval"
    caption = (
        f"{clearest(len(shown), len(ranked), 'cell')} {drawn}. After correction for all times and cells, a difference "
        f"is found in {differing}."
    )
    return CaptionedFigure(name, figure, caption)


def _level_curves(means: pd.DataFrame, row: pd.Series) -> list[tuple[str, pd.DataFrame]]:
    """The mean trajectories that a row compares, each with its name."""
    means = means[means.level.isin([row.level, row.other])]
    if row.interaction_level:
        means = means[means.interaction_level.isin([row.interaction_level, row.interaction_other])]
    return [(", ".join(filter(None, names)), curve) for names, curve in means.groupby(["level", "interaction_level"])]


def _look(place: int) -> dict[str, Any]:
    return {"color": style.COLOURS[place % len(style.COLOURS)], "linestyle": style.LINES[place % len(style.LINES)]}
