"""Figures for a paper: the levels' means or the slope's line, with every speaker's values."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from artiscope.drawing import style
from artiscope.drawing.style import CaptionedFigure
from artiscope.english import clearest
from artiscope.studies.comparisons.measure_figures import cell_name
from artiscope.studies.comparisons.sentences import amount, plain_measure, shown_unit

_CELL = ["phone", "channel", "measure"]
_FEWEST_PANELS = 4
_MOST_PANELS = 12
_DODGE = 0.16
_MARKERS = "os^Dv<>"


def mean_figures(differences: pd.DataFrame, means: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For the clearest cells."""
    between_levels = means.measure[means.other != ""]
    differences = differences[~differences.measure.isin(between_levels)]
    if differences.empty:
        return
    rows = clearest_first(differences)
    is_group = not rows.speaker.iloc[0]
    cells = rows.drop_duplicates(["speaker", *_CELL])
    shown = each_measures_first(cells).head(int(np.clip(cells.significant.sum(), _FEWEST_PANELS, _MOST_PANELS)))
    symbols = style.symbols(phones)
    by_cell = means.groupby(_CELL)
    tests_by_cell = rows.groupby(["speaker", *_CELL])
    # In the order of the comparison, so that a difference reads as the first less the second.
    levels = list(dict.fromkeys([*differences.level, *differences.other, *means.level]))
    named = [*differences.interaction_level, *differences.interaction_other, *means.interaction_level]
    conditions = list(dict.fromkeys(filter(None, named))) or [""]
    width = min(style.PAGE_WIDTH, 1.2 + 2.2 * len(shown))
    figure, panels = style.grid(len(shown), 4, 2.2, width=width)
    for axes, row in zip(panels, shown.itertuples(), strict=True):
        own = by_cell.get_group((row.phone, row.channel, row.measure))
        own = own if is_group else own[own.speaker == row.speaker]
        factor = 1000 if row.unit == "s" else 1
        # Speakers are drawn together from their own centres, as the group's mean is.
        own = own.assign(**{name: factor * (own[name] - is_group * own.centre) for name in ("mean", "low", "high")})
        of_cell = tests_by_cell.get_group((row.speaker, row.phone, row.channel, row.measure))
        if row.level:
            _draw_levels(axes, own, levels, conditions, row.speaker)
        else:
            _draw_slope(axes, own, of_cell.assign(difference=factor * of_cell.difference), conditions, row.speaker)
        lines = [style.text(row.speaker), cell_name(row, symbols), "interaction" * (":" in row.term), _verdict(row)]
        axes.set_title("\n".join(filter(None, lines)))
        axes.set_ylabel(f"{style.text(plain_measure(row.measure))} ({shown_unit(own.unit.iloc[0])})")
    figure.supxlabel(style.text(shown.term.iloc[0].partition(":")[0]))
    if len(conditions) > 1:
        keys = [Line2D([], [], label=style.text(name), **_look(place)) for place, name in enumerate(conditions)]
        figure.legend(handles=keys, loc="outside upper center", ncols=min(len(keys), 6))
    caption = f"{clearest(len(shown), len(cells), 'cell')} "
    if is_group:
        has_centres = "position" in set(shown.measure) and bool(means.centre.any())
        from_centres = ", whose positions are measured from their own centres" * has_centres
        caption += f"Pale marks are speakers{from_centres}. "
    caption += (
        "Dark marks are means as they are, with 95% intervals."
        if shown.level.iloc[0]
        else "The line has the tested slope."
    )
    yield CaptionedFigure("means", figure, f"{caption} Above each panel is its clearest test, corrected for all cells.")


def contrast_figures(differences: pd.DataFrame, means: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For the measures between two levels: each speaker's value, in each condition or group."""
    keys = ["level", "other", *_CELL]
    tests = clearest_first(differences[differences.speaker == ""] if means.speaker.nunique() > 1 else differences)
    means = means[means.other != ""]
    cells = pd.concat([tests[keys].merge(means[keys]), means[keys]]).drop_duplicates()
    if cells.empty:
        return
    shown = cells.head(_MOST_PANELS)
    figure, panels = style.grid(len(shown), 4, 2.2, width=min(style.PAGE_WIDTH, 1.2 + 2.2 * len(shown)))
    for axes, (_, cell) in zip(panels, shown.iterrows(), strict=True):
        own, own_tests = (table[(table[keys] == cell).all(axis=1)] for table in (means, tests))
        whose = "" if own.speaker.nunique() > 1 else own.speaker.iloc[0]
        if own["at"].notna().any():
            axes.plot("at", "mean", data=own[own.speaker != ""], linestyle="", markersize=3, **_look(0))
        else:
            own = own.assign(level=own.interaction_level, interaction_level="")
            _draw_levels(axes, own, list(own.level.unique()), [""], whose)
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        lines = [cell_name(cell, style.symbols(phones)), f"{style.text(cell.level)} against {style.text(cell.other)}"]
        axes.set_title("\n".join(filter(None, [*lines, *map(_verdict, own_tests.head(1).itertuples())])))
        axes.set_ylabel(f"{style.text(plain_measure(cell.measure))} ({own.unit.iloc[0]})")
        axes.set_xlabel("".join(style.text(term.partition(":")[2]) for term in own_tests.term.head(1)))
    caption = (
        f"How far apart two levels are, in {len(shown)} of {len(cells)} cells. Zero is a merger. Small marks are "
        "speakers, and large ones means with 95% intervals. Above a panel is its clearest test, if it has one."
    )
    yield CaptionedFigure("contrasts", figure, caption)


def clearest_first(differences: pd.DataFrame) -> pd.DataFrame:
    """The group's rows, unless only single speakers could be tested."""
    tested = differences.dropna(subset="p_corrected")
    is_group = ((tested if len(tested) else differences).speaker == "").any()
    rows = differences[(differences.speaker == "") == is_group]
    rows = rows.assign(size=-rows.difference.abs() / rows.detectable.fillna(1))
    return rows.sort_values(["confounded", "p_corrected", "size"])


def each_measures_first(rows: pd.DataFrame) -> pd.DataFrame:
    """The findings take turns by measure, so that one measure with many does not crowd out the others."""
    turns = rows.groupby("measure").cumcount().where(rows.significant & ~rows.confounded, len(rows))
    return rows.iloc[np.argsort(turns.to_numpy(), kind="stable")]


def _verdict(row: Any) -> str:
    p = "not tested" if np.isnan(row.p_corrected) else f"p = {row.p_corrected:.2g}"
    return f"{amount(row.difference, row.unit)}, {p}".replace("-", "−") + "\nconfounded" * row.confounded


def _look(place: int) -> dict[str, Any]:
    return {"color": style.COLOURS[place % len(style.COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}


def _draw_levels(axes: Axes, means: pd.DataFrame, levels: list[str], conditions: list[str], whose: str) -> None:
    """`whose` means are drawn dark."""
    for condition, rows in means.groupby("interaction_level", sort=False):
        place = conditions.index(condition)
        rows = rows.assign(x=rows.level.map(levels.index) + _DODGE * (place - (len(conditions) - 1) / 2))
        for _, own in rows[rows.speaker != whose].groupby("speaker"):
            axes.plot(own.x + _DODGE / 3, own["mean"], markersize=2.5, linewidth=0.5, alpha=0.35, **_look(place))
        main = rows[rows.speaker == whose]
        axes.vlines(main.x, main.low, main.high, _look(place)["color"])
        axes.plot(main.x, main["mean"], markersize=5, linestyle="", **_look(place))
    axes.set_xticks(range(len(levels)), map(style.text, levels), rotation=45 * (len(levels) > 3))
    axes.set_xlim(-0.5, len(levels) - 0.5)


def _draw_slope(axes: Axes, means: pd.DataFrame, tests: pd.DataFrame, conditions: list[str], whose: str) -> None:
    """Each condition's line goes through its mean."""
    for condition, rows in means.groupby("interaction_level", sort=False):
        look = _look(conditions.index(condition))
        dots = rows[rows.speaker != ""]
        axes.plot(dots["at"], dots["mean"], linestyle="", markersize=3, alpha=1 if whose else 0.45, **look)
        if whose:
            axes.vlines(dots["at"], dots.low, dots.high, look["color"], linewidth=0.8)
        middle = rows[rows.speaker == whose][["at", "mean"]].mean()
        ends = np.array([dots["at"].min(), dots["at"].max()])
        slope = _slope_in(condition, tests, len(conditions))
        axes.plot(ends, middle["mean"] + slope * (ends - middle["at"]), color=look["color"])


def _slope_in(condition: str, tests: pd.DataFrame, count: int) -> float:
    """The main term is the mean of the conditions' slopes, and each interaction is the difference of two."""
    slope = tests.difference[~tests.term.str.contains(":")].mean()
    if not condition:
        return slope
    above = tests.difference[tests.interaction_level == condition].sum()
    below = tests.difference[tests.interaction_other == condition].sum()
    return slope + (above - below) / count
