"""Phone-by-articulator charts: roles, the IPA chart's expectations, and agreement between speakers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex, to_rgb
from matplotlib.patches import Patch

from artiscope.plots import style
from artiscope.plots.style import BLUE, GREY, ORANGE, PALE, SKY, CaptionedFigure

_PHONES_PER_PAGE = 64
_ROW_INCHES = 0.17
_RUNNER_UP = 0.2
_CHANCE = "Chance "  # no articulator's name has a space
_LIGHT_GREY = "#DDDDDD"
_ARROWS = {"up": "↑", "down": "↓", "forward": "←", "backward": "→", "forward up": "↖", "forward down": "↙"}
_ARROWS |= {"backward up": "↗", "backward down": "↘", "higher": "+", "lower": "−"}


class _Cell(NamedTuple):
    fill: str = "white"
    label: str = ""


def role_charts(
    roles: pd.DataFrame, stability: pd.DataFrame, chance: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    fills = {"critical": BLUE, "dependent": PALE, "redundant": "white", "too_few_tokens": _LIGHT_GREY}
    doubtful = set(chance.phone[~chance.beats_chance])
    cells = {}
    for row in roles.merge(stability, on=["phone", "articulator"]).itertuples():
        # Resamples of a fluke share the fluke, so their frequency would make it look firm.
        is_shown = row.phone not in doubtful and row.frequency >= (0 if row.role == "critical" else _RUNNER_UP)
        percent = f"{100 * row.frequency:.0f}" if is_shown else ""
        if row.role != "critical":
            cells[row.phone, row.articulator] = _Cell(fills[row.role], percent)
        elif row.phone in doubtful:
            cells[row.phone, row.articulator] = _Cell(ORANGE, f"{_arrow(row.direction)} ?".strip())
        else:
            cells[row.phone, row.articulator] = _Cell(BLUE, f"{_arrow(row.direction)} {percent}".strip())
    legend = {role.replace("_", " ").capitalize(): fill for role, fill in fills.items() if role in set(roles.role)}
    if any(cell.fill == ORANGE for cell in cells.values()):
        legend["? No better than chance"] = ORANGE
    caption = (
        "Roles by DFS. An arrow is a significant shift from the grand mean (← forward, ↑ up; L and R lateral; "
        "+ and − for a derived channel). A number is the percentage of bootstrap resamples in which the articulator is "
        "critical, shown from "
        f"{100 * _RUNNER_UP:.0f} for those that are not critical here."
    )
    if (chance.chance > 0).any():
        by_phone = dict(zip(chance.phone, chance.chance, strict=True))
        for phone in roles.phone.unique():
            share = by_phone.get(phone)
            cells[phone, _CHANCE] = _Cell("white", f"{math.ceil(100 * share - 1e-9)}%" if share else "")
        caption += " Chance is how often as many tokens, drawn at random, get any critical articulator."
    yield from _charts("roles", cells, phones, legend, caption)


def _arrow(direction: str) -> str:
    words = direction.split()
    lateral = "".join(word[0].upper() for word in words if word in ("left", "right"))
    return _ARROWS.get(" ".join(word for word in words if word not in ("left", "right")), "") + lateral


def ipa_charts(roles: pd.DataFrame, ipa: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    if ipa.empty:
        return
    expected = dict(zip(ipa.phone, ipa.critical.str.split(), strict=True))
    kinds = {
        (True, True): ("● Identified and expected", _Cell(BLUE, "●")),
        (True, False): ("+ Identified only", _Cell(SKY, "+")),
        (False, True): ("○ Expected only", _Cell(ORANGE, "○")),
    }
    cells = {
        (row.phone, row.articulator): kinds.get(
            (row.role == "critical", row.articulator in expected[row.phone]), ("", _Cell())
        )[1]
        for row in roles[roles.phone.isin(expected)].itertuples()
    }
    legend = {label: cell.fill for label, cell in kinds.values()}
    yield from _charts(
        "ipa",
        cells,
        phones,
        legend,
        "Critical articulators that DFS identifies, against those that the phone table expects from the IPA chart.",
    )


def agreement_charts(counts: pd.DataFrame, phones: Sequence[pd.DataFrame]) -> Iterator[CaptionedFigure]:
    inventory = pd.concat(phones).drop_duplicates("phone")
    for (dimension, threshold), rows in counts[counts.speakers > 1].groupby(["dimension", "threshold"], sort=False):
        cells = {}
        for row in rows.itertuples():
            fill = BLUE if row.critical_for == row.speakers else SKY
            cell = _Cell(fill, f"{row.critical_for}/{row.speakers}") if row.critical_for else _Cell()
            cells[row.phone, row.articulator] = cell
        yield from _charts(
            f"agreement-{dimension}d-{float(threshold)}",
            cells,
            inventory,
            {"Critical for all": BLUE, "For some": SKY, "For none": "white"},
            f"{dimension}D, threshold {float(threshold)}: for how many speakers each articulator is critical, of "
            "those who have it.",
        )


def _charts(
    name: str, cells: Mapping[tuple[str, str], _Cell], phones: pd.DataFrame, legend: Mapping[str, str], caption: str
) -> Iterator[CaptionedFigure]:
    articulators = list(dict.fromkeys(articulator for _, articulator in cells))
    shown = phones[phones.phone.isin({phone for phone, _ in cells})]
    class_of, symbols = dict(zip(shown.phone, shown["class"], strict=True)), style.symbols(shown)
    classes = list(dict.fromkeys(class_of.values()))
    for stem, page in style.pages(
        name, sorted(class_of, key=lambda phone: classes.index(class_of[phone])), _PHONES_PER_PAGE
    ):
        width = max(0.42 * len(articulators) + 1.3, 5.4)
        figure, ((axes,),) = style.panels(1, 1, _ROW_INCHES * len(page) + 0.9, width)
        table = [
            [cells.get((phone, articulator), _Cell(_LIGHT_GREY)) for articulator in articulators] for phone in page
        ]
        axes.pcolormesh(
            np.array([[to_rgb(cell.fill) for cell in row] for row in table]), edgecolors=to_hex("0.9"), linewidth=0.4
        )
        for y, row in enumerate(table):
            for x, (fill, label) in enumerate(row):
                if label:
                    colour = "white" if fill == BLUE else "black"
                    axes.text(
                        x + 0.5, y + 0.55, label, ha="center", va="center", fontsize=6.5, color=colour, in_layout=False
                    )
        upright = max(len(name) for name in articulators if name != _CHANCE) > 5
        axes.set_xticks(np.arange(len(articulators)) + 0.5, map(style.text, articulators), rotation=90 * upright)
        axes.set_yticks(np.arange(len(page)) + 0.5, [symbols[phone] for phone in page])
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.set_ylim(len(page), 0)
        axes.spines[:].set_visible(True)
        if _CHANCE in articulators:
            axes.axvline(len(articulators) - 1, color="black", linewidth=0.6)
        top = 0
        for phone_class, members in groupby(page, class_of.get):
            size = len(list(members))
            axes.axhline(top, color="black", linewidth=0.6)
            axes.text(len(articulators) + 0.15, top + size / 2, style.text(phone_class), va="center", color=GREY)
            top += size
        handles = [Patch(facecolor=fill, edgecolor=GREY, linewidth=0.5) for fill in legend.values()]
        figure.legend(handles, list(legend), loc="outside lower center", ncols=len(legend))
        yield CaptionedFigure(stem, figure, caption)
