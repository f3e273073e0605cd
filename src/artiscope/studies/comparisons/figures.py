"""A comparison: each speaker's differences, those of the group, and the roles in each level."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from artiscope.drawing import style
from artiscope.drawing.grids import LIGHT_GREY, Cell, Panel, Scale, phone_charts
from artiscope.drawing.style import GREY, CaptionedFigure
from artiscope.english import clearest
from artiscope.phonetics.channels import Channel
from artiscope.roles.figures.charts import plain_cell, plain_key
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, title_of
from artiscope.studies.comparisons.measure_figures import cell_name, measure_chart
from artiscope.studies.comparisons.sentences import plain_measure, shown_unit

MOST_CHARTS = 24
_LEVELS_PER_CHART = 3
_CELLS_DOTTED = 10
_DOTS_APART = 0.2
_CELL = ["phone", "channel", "measure"]
_RATIO = "Natural log of the variance ratio"


def difference_charts(differences: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For each speaker and contrast. If those are many, for the ones with most significant cells."""
    own = differences[differences.speaker != ""]
    charts = [rows for _, rows in own.groupby(["speaker", *NAME_COLUMNS], sort=False)]
    omitted = f" Only {MOST_CHARTS} of {len(charts)} such charts are drawn." if len(charts) > MOST_CHARTS else ""
    for number, rows in _most_telling(charts):
        row = rows.iloc[0]
        title = _title(style.text(row.speaker), row)
        caption = f"{row.speaker}: {title_of(*row[NAME_COLUMNS])}."
        if any(Channel.named(channel).axis for channel in rows.channel.unique()):
            caption += " A positive x is further back, and a positive y higher."
        yield from _chart(f"differences-{number}", rows, phones, title, caption + omitted)


def group_charts(differences: pd.DataFrame, effects: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For each contrast: the group's differences, and the strongest with a dot for each speaker."""
    charts = [rows for _, rows in differences[differences.speaker == ""].groupby(NAME_COLUMNS, sort=False)]
    for number, rows in _most_telling(charts):
        row = rows.iloc[0]
        title = _title("All speakers", row)
        yield from _chart(f"group-{number}", rows, phones, title, f"Over the speakers: {title_of(*row[NAME_COLUMNS])}.")
        yield _speaker_dots(f"group-{number}-speakers", rows, _effects_of(row, effects), phones, title)


def _most_telling(charts: list[pd.DataFrame]) -> list[tuple[int, pd.DataFrame]]:
    """The charts with most significant cells, in their first order, each with its number."""
    by_findings = sorted(range(len(charts)), key=lambda index: -charts[index].significant.sum())
    return [(index + 1, charts[index]) for index in sorted(by_findings[:MOST_CHARTS])]


def _title(whose: str, row: pd.Series) -> str:
    term = ":".join(map(style.text, row.term.split(":")))
    names = [style.text(row[name]) for name in NAME_COLUMNS[1:]]
    return f"{whose}, by {term}: {title_of(term, *names)}"


def _effects_of(row: pd.Series, effects: pd.DataFrame) -> pd.DataFrame:
    """The speakers' parts in a contrast, each with the `group` that they are in, if groups are compared."""
    effects = effects[effects.term == row.term].assign(group="")
    for level, other in (NAME_COLUMNS[1:3], NAME_COLUMNS[3:]):
        is_own_level = (effects[other] == "") & effects[level].isin([row[level], row[other]])
        is_the_pair = (effects[level] == row[level]) & (effects[other] == row[other])
        group = effects.group.mask(is_own_level, (effects.group + " " + effects[level]).str.strip())
        effects = effects.assign(group=group)[is_own_level | is_the_pair]
    return effects.drop_duplicates(["speaker", *_CELL])


def _chart(name: str, rows: pd.DataFrame, phones: pd.DataFrame, title: str, caption: str) -> Iterator[CaptionedFigure]:
    is_in_grid = rows.measure.isin(["position", "spread"]) & (rows.phone != "")
    # Scores and formants cannot share a scale of colours.
    for is_score, own in rows[is_in_grid].groupby(rows.channel.str.endswith("_score")):
        yield from _channel_chart(name + "-scores" * is_score, own, phones, title, caption)
    if not is_in_grid.all():
        yield measure_chart(f"{name}-measures", rows[~is_in_grid], phones, title)


def _channel_chart(
    name: str, rows: pd.DataFrame, phones: pd.DataFrame, title: str, caption: str
) -> Iterator[CaptionedFigure]:
    panels = []
    units = " or ".join(rows.unit[rows.measure == "position"].unique())
    for measure, own in rows.groupby("measure"):
        quantity = f"Difference ({units})" if measure == "position" else _RATIO
        reach = max(own.difference.abs().quantile(0.995), own.difference[own.significant].abs().max(), 0.01)
        scale = Scale(quantity, "RdBu_r", -reach, reach)
        cells = {}
        for row, fill in zip(own.itertuples(), scale.fills(own.difference), strict=True):
            number = f"{row.difference:.{int(abs(row.difference) < 9.95)}f}".replace("-", "−")
            label = number if row.significant and not row.confounded else ""
            marked = Cell(fill, label, border="black" if row.significant else "", is_hatched=row.confounded)
            cells[row.phone, row.channel] = marked if row.significant or np.isnan(row.p_corrected) else _faded(marked)
        panels.append(Panel(cells, measure.capitalize(), scale))
    legend = {}
    if rows.p_corrected.notna().any():
        legend["Significant"] = Cell(border="black")
        caption += " Faded cells are not significant, after correction for all the cells."
    else:
        title += " (not tested)"
        caption += " No cell could be tested, so any of these may be chance."
    if rows.confounded.any():
        legend["Confounded: cannot be told from drift"] = Cell(is_hatched=True)
    if len(rows.dropna(subset="difference")) < rows.measure.nunique() * rows.phone.nunique() * rows.channel.nunique():
        legend["Not measured"] = Cell(LIGHT_GREY)
    yield from phone_charts(name, panels, phones, legend, caption, title=title, column_inches=0.2)


def _faded(cell: Cell) -> Cell:
    return cell._replace(fill=style.paler(cell.fill, 0.7))


def _speaker_dots(
    name: str, rows: pd.DataFrame, effects: pd.DataFrame, phones: pd.DataFrame, title: str
) -> CaptionedFigure:
    """The cells with the smallest p, or else the largest differences, with a dot for each speaker."""
    ranked = rows.assign(size=-rows.difference.abs()).sort_values(["p_corrected", "size"])
    shown = ranked.head(int(np.clip(rows.significant.sum(), _CELLS_DOTTED, 4 * _CELLS_DOTTED)))
    # Only cells of one unit can share an axis.
    by_unit = list(shown.groupby("unit", sort=False))
    heights = [1 + len(own) for _, own in by_unit]
    height = 0.8 + 0.4 * len(by_unit) + 0.22 * sum(heights)
    figure, panels = style.panels(len(by_unit), 2, height, sharey="row", height_ratios=heights)
    symbols = style.symbols(phones)
    groups = list(effects.group.unique())
    for (dots, means), (unit, own) in zip(panels, by_unit, strict=True):
        factor = 1000 if unit == "s" else 1
        placed = effects.merge(own[_CELL].assign(row=range(len(own))))
        for place, group in enumerate(groups):
            theirs = placed[placed.group == group]
            offset = _DOTS_APART * (place - (len(groups) - 1) / 2)
            label = style.text(group or "A speaker") if dots is panels[0, 0] else ""
            look: dict[str, Any] = {"color": style.COLOURS[place], "markersize": 3.5, "alpha": 0.7, "label": label}
            dots.plot(factor * theirs.effect, theirs.row + offset, "o^sv"[place], **look)
        _draw_differences(means, own, factor)
        dots.set_xlabel(f"Each speaker ({shown_unit(unit)})")
        means.set_xlabel(f"Effect, with its interval ({shown_unit(unit)})")
        names = [f"{cell_name(row, symbols)} {style.text(plain_measure(row.measure))}" for row in own.itertuples()]
        dots.set_yticks(range(len(own)), names)
        dots.set_ylim(len(own) - 0.5, -0.5)
        for axes in (dots, means):
            axes.axvline(0, color=GREY, linewidth=0.5)
    figure.suptitle(title, fontsize=style.scaled(9))
    figure.legend(loc="outside lower center", ncols=len(groups))
    caption = (
        f"{clearest(len(shown), len(rows), 'cell')} The p-values and intervals allow for all the cells; a "
        "filled square is significant."
    )
    return CaptionedFigure(name, figure, caption)


def _draw_differences(axes: Axes, rows: pd.DataFrame, factor: float) -> None:
    for index, row in enumerate(rows.itertuples()):
        colour = "black" if row.significant and not row.confounded else GREY
        axes.plot([factor * row.low, factor * row.high], [index, index], color=colour)
        fill: Literal["full", "none"] = "full" if row.significant else "none"
        axes.plot(factor * row.difference, index, "s", color=colour, markersize=4, fillstyle=fill)
        verdict = "not tested" if np.isnan(row.p_corrected) else f"p = {row.p_corrected:.2g}"
        if row.confounded:
            verdict += ", confounded"
        beside = axes.get_yaxis_transform()
        axes.text(1.02, index, verdict, transform=beside, va="center", color=colour, fontsize=style.scaled(7))


def level_role_charts(roles: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """`roles` are those of one dimension and threshold."""
    speakers = list(roles.groupby("speaker", sort=False))[:MOST_CHARTS]
    for number, (speaker, own) in enumerate(speakers, 1):
        panels = []
        for level, rows in own.groupby("level", sort=False):
            cells = {(row.phone, row.articulator): plain_cell(row.role, row.direction) for row in rows.itertuples()}
            panels.append(Panel(cells, style.text(level)))
        analysis = f"{own.dimension.iloc[0]}D, threshold {float(own.threshold.iloc[0])}"
        title = f"{style.text(speaker)}: roles in each level ({analysis})"
        caption = (
            f"{speaker}: roles in each level. They differ by chance too, so go by the tests. A role that appears in "
            "one context only may be the neighbour's."
        )
        # A speaker who is in one level has the usual role chart.
        for name, page in style.pages(f"roles-{number}", panels if len(panels) > 1 else [], _LEVELS_PER_CHART):
            inches = 0.4 / max(len(page), 2)
            yield from phone_charts(name, page, phones, plain_key(own), caption, title=title, column_inches=inches)
