"""The clearest differences under each other choice."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from artiscope.drawing import style
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.english import clearest
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, title_of
from artiscope.studies.comparisons.mean_figures import clearest_first, each_measures_first
from artiscope.studies.comparisons.measure_figures import cell_name
from artiscope.studies.comparisons.robustness import WITHOUT
from artiscope.studies.comparisons.sentences import plain_measure, shown_unit
from artiscope.studies.comparisons.testing import ROW_KEYS

_FEWEST_PANELS = 3
_MOST_PANELS = 9
_CONFIGURED = "as configured"
_ONE_OUT = "without one speaker"
_LOOKS = {"Significant": (BLUE, BLUE), "Not significant": (VERMILION, "white"), "Not tested": (GREY, "white")}


def robustness_figures(
    differences: pd.DataFrame, robustness: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    """A panel for each of the clearest rows, with a line for each change."""
    if robustness.empty or differences.empty:
        return
    rows = each_measures_first(clearest_first(differences))
    shown = rows.head(int(np.clip(rows.significant.sum(), _FEWEST_PANELS, _MOST_PANELS)))
    estimates = pd.concat([shown.assign(change=_CONFIGURED), robustness.merge(shown[ROW_KEYS])], ignore_index=True)
    places, changes = pd.factorize(estimates.change.mask(estimates.change.str.startswith(WITHOUT), _ONE_OUT))
    verdicts = np.select([estimates.significant, estimates.p_corrected.notna()], list(_LOOKS)[:2], "Not tested")
    by_row = estimates.assign(place=places, verdict=verdicts).groupby(ROW_KEYS)
    width = min(style.PAGE_WIDTH, 1.8 + 2.2 * len(shown))
    figure, panels = style.grid(len(shown), 3, 0.9 + 0.17 * len(changes), width, sharey=True)
    for axes, (_, row) in zip(panels, shown.iterrows(), strict=True):
        factor = 1000 if row.unit == "s" else 1
        for verdict, own in by_row.get_group(tuple(row[ROW_KEYS])).groupby("verdict"):
            colour, fill = _LOOKS[verdict]
            alone = own[~own.change.str.startswith(WITHOUT)]
            axes.hlines(alone.place, factor * alone.low, factor * alone.high, colour, linewidth=0.9)
            axes.scatter(factor * own.difference, own.place, 14, fill, edgecolors=colour, linewidths=0.8, zorder=3)
        axes.axvline(0, color=GREY, linewidth=0.5)
        axes.axvline(factor * row.difference, color=GREY, linewidth=0.5, linestyle=":")
        axes.set_yticks(range(len(changes)), changes)
        axes.set_ylim(len(changes) - 0.5, -0.5)
        cell = f"{style.text(row.speaker)} {cell_name(row, style.symbols(phones))}".strip()
        contrast = title_of(row.term, *map(style.text, row[NAME_COLUMNS[1:]])).replace(", ", ",\n")
        axes.set_title("\n".join(filter(None, [cell, contrast])))
        axes.set_xlabel(f"{style.text(plain_measure(row.measure))} ({shown_unit(row.unit)})")
    keys = [
        Line2D([], [], color=colour, marker="o", markerfacecolor=fill, markersize=4, label=verdict)
        for verdict, (colour, fill) in _LOOKS.items()
        if verdict in verdicts
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    caption = (
        f"{clearest(len(shown), len(rows), 'difference')} Each is drawn with its interval, under every other choice."
    )
    yield CaptionedFigure(
        "robustness", figure, caption + " The last line has a dot for each speaker." * (_ONE_OUT in changes)
    )
