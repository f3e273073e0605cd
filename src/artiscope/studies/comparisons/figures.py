"""A comparison: each speaker's differences, those of the group, and the roles in each level."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.drawing import style
from artiscope.drawing.grids import LIGHT_GREY, Cell, Panel, Scale, phone_charts
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.roles.figures.charts import plain_cell, plain_key
from artiscope.studies.comparisons.measure_figures import measure_chart

MOST_CHARTS = 24
_LEVELS_PER_CHART = 3
_CELLS_DOTTED = 10
_CELL = ["phone", "channel", "measure"]
_RATIO = "Natural log of the variance ratio"


def difference_charts(differences: pd.DataFrame, phones: pd.DataFrame, by: str) -> Iterator[CaptionedFigure]:
    """For each speaker and pair of levels. If those are many, for the ones with most significant cells."""
    own = differences[differences.speaker != ""]
    charts = list(own.groupby(["speaker", "level", "other"], sort=False))
    by_findings = sorted(range(len(charts)), key=lambda index: -charts[index][1].significant.sum())
    omitted = f" Only {MOST_CHARTS} of {len(charts)} such charts are drawn." if len(charts) > MOST_CHARTS else ""
    for index in sorted(by_findings[:MOST_CHARTS]):
        (speaker, level, other), rows = charts[index]
        title = f"{style.text(speaker)}, by {style.text(by)}: {style.text(level)} minus {style.text(other)}"
        caption = f"{speaker}: {level} minus {other}. A positive x is further back, and a positive y higher."
        yield from _chart(f"differences-{index + 1}", rows, phones, title, caption + omitted)


def group_charts(
    differences: pd.DataFrame, effects: pd.DataFrame, phones: pd.DataFrame, by: str
) -> Iterator[CaptionedFigure]:
    """For each pair of levels: the group's differences, and the strongest with a dot for each speaker."""
    pairs = list(differences[differences.speaker == ""].groupby(["level", "other"], sort=False))
    most_telling = sorted(range(len(pairs)), key=lambda index: -pairs[index][1].significant.sum())[:MOST_CHARTS]
    for index in sorted(most_telling):
        (level, other), rows = pairs[index]
        title = f"All speakers, by {style.text(by)}: {style.text(level)} minus {style.text(other)}"
        caption = f"{level} minus {other}, over the speakers. Positions are in each one's grand standard deviations."
        yield from _chart(f"group-{index + 1}", rows, phones, title, caption)
        is_paired = rows.shuffled.str.startswith("sign").all()
        own = effects[(effects.level == level) & (effects.other == other) if is_paired else effects.other == ""]
        # Only these two have units that one axis can share.
        if len(of_channels := rows[rows.measure.isin(["position", "spread"])]):
            yield _speaker_dots(f"group-{index + 1}-speakers", of_channels, own, phones, title)


def _chart(name: str, rows: pd.DataFrame, phones: pd.DataFrame, title: str, caption: str) -> Iterator[CaptionedFigure]:
    is_of_channel = rows.measure.isin(["position", "spread"])
    if is_of_channel.any():
        yield from _channel_chart(name, rows[is_of_channel], phones, title, caption)
    if not is_of_channel.all():
        yield measure_chart(f"{name}-measures", rows[~is_of_channel], phones, title)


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
    level = rows.level.iloc[0]
    other = rows.other.iloc[0]
    symbols = style.symbols(phones)
    figure, ((dots, means),) = style.panels(1, 2, 1.4 + 0.24 * len(shown), sharey=True)

    placed = effects.merge(shown[_CELL].assign(row=range(len(shown))))
    sides = [(level, "o", BLUE, -0.12), (other, "^", VERMILION, 0.12)]
    is_paired = rows.shuffled.str.startswith("sign").all()
    for side, marker, colour, offset in [(level, "o", BLUE, 0.0)] if is_paired else sides:
        own = placed[placed.level == side]
        label = "A speaker" if is_paired else style.text(side)
        dots.plot(own.effect, own.row + offset, marker, color=colour, markersize=3.5, alpha=0.7, label=label)
    dots.set_xlabel("Each speaker's difference" if is_paired else "Each speaker's own value")

    for index, row in enumerate(shown.itertuples()):
        colour = "black" if row.significant and not row.confounded else GREY
        means.plot([row.low, row.high], [index, index], color=colour)
        means.plot(
            row.difference, index, "s", color=colour, markersize=4, fillstyle="full" if row.significant else "none"
        )
        verdict = "not tested" if np.isnan(row.p_corrected) else f"p = {row.p_corrected:.2g}"
        if row.confounded:
            verdict += ", confounded"
        means.text(
            1.02,
            index,
            verdict,
            transform=means.get_yaxis_transform(),
            va="center",
            color=colour,
            fontsize=style.scaled(7),
        )
    means.set_xlabel("Difference, with its interval")
    names = [f"[{symbols[row.phone]}] {style.text(row.channel)} {row.measure}" for row in shown.itertuples()]
    dots.set_yticks(range(len(shown)), names)
    dots.set_ylim(len(shown) - 0.5, -0.5)
    for axes in (dots, means):
        axes.axvline(0, color=GREY, linewidth=0.5)
    figure.suptitle(title, fontsize=style.scaled(9))
    figure.legend(loc="outside lower center", ncols=2)
    caption = (
        f"The {len(shown)} strongest of the {len(rows)} cells. Position is in grand standard deviations, and spread is "
        "the natural log of a ratio of variances. The p-values and intervals allow for all the cells; a filled square "
        "is significant. With few speakers, an interval may be too wide to have ends."
    )
    return CaptionedFigure(name, figure, caption)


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
