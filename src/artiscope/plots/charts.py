"""Phone-by-articulator charts: roles, the IPA chart's expectations, and agreement between speakers."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from artiscope.plots.grids import LIGHT_GREY, Cell, Panel, phone_charts
from artiscope.plots.style import BLUE, ORANGE, PALE, SKY, CaptionedFigure

ROLE_FILLS = {"critical": BLUE, "dependent": PALE, "redundant": "white", "too_few_tokens": LIGHT_GREY}
_RUNNER_UP = 0.2
_CHANCE = "Chance "  # no articulator's name has a space
_ARROWS = {"up": "↑", "down": "↓", "forward": "←", "backward": "→", "forward up": "↖", "forward down": "↙"}
_ARROWS |= {"backward up": "↗", "backward down": "↘", "higher": "+", "lower": "−"}


def role_charts(
    roles: pd.DataFrame, stability: pd.DataFrame, chance: pd.DataFrame, phones: pd.DataFrame
) -> Iterator[CaptionedFigure]:
    doubtful = set(chance.phone[~chance.beats_chance])
    cells = {}
    for row in roles.merge(stability, on=["phone", "articulator"]).itertuples():
        # Resamples of a fluke share the fluke, so their frequency would make it look firm.
        is_shown = row.phone not in doubtful and row.frequency >= (0 if row.role == "critical" else _RUNNER_UP)
        percent = f"{100 * row.frequency:.0f}" if is_shown else ""
        if row.role != "critical":
            cells[row.phone, row.articulator] = Cell(ROLE_FILLS[row.role], percent)
        elif row.phone in doubtful:
            cells[row.phone, row.articulator] = Cell(ORANGE, f"{arrow(row.direction)} ?".strip())
        else:
            cells[row.phone, row.articulator] = Cell(BLUE, f"{arrow(row.direction)} {percent}".strip())
    legend = role_legend(roles)
    if any(cell.fill == ORANGE for cell in cells.values()):
        legend["? No better than chance"] = Cell(ORANGE)
    caption = (
        "Roles by DFS. An arrow is a significant shift from the grand mean (← forward, ↑ up; L and R lateral; "
        "+ and − for a derived channel). A number is the percentage of bootstrap resamples in which the articulator is "
        "critical, shown from "
        f"{100 * _RUNNER_UP:.0f} for those that are not critical here."
    )
    if shows_chance := bool((chance.chance > 0).any()):
        by_phone = dict(zip(chance.phone, chance.chance, strict=True))
        for phone in roles.phone.unique():
            share = by_phone.get(phone)
            cells[phone, _CHANCE] = Cell("white", f"{math.ceil(100 * share - 1e-9)}%" if share else "")
        caption += " Chance is how often as many tokens, drawn at random, get any critical articulator."
    yield from phone_charts("roles", [Panel(cells, has_side_column=shows_chance)], phones, legend, caption)


def role_legend(roles: pd.DataFrame) -> dict[str, Cell]:
    present = [role for role in ROLE_FILLS if role in set(roles.role)]
    return {role.replace("_", " ").capitalize(): Cell(ROLE_FILLS[role]) for role in present}


def arrow(direction: str) -> str:
    words = direction.split()
    lateral = "".join(word[0].upper() for word in words if word in ("left", "right"))
    return _ARROWS.get(" ".join(word for word in words if word not in ("left", "right")), "") + lateral


def ipa_charts(roles: pd.DataFrame, ipa: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    if ipa.empty:
        return
    expected = dict(zip(ipa.phone, ipa.critical.str.split(), strict=True))
    kinds = {
        (True, True): ("● Identified and expected", Cell(BLUE, "●")),
        (True, False): ("+ Identified only", Cell(SKY, "+")),
        (False, True): ("○ Expected only", Cell(ORANGE, "○")),
    }
    cells = {
        (row.phone, row.articulator): kinds.get(
            (row.role == "critical", row.articulator in expected[row.phone]), ("", Cell())
        )[1]
        for row in roles[roles.phone.isin(expected)].itertuples()
    }
    legend = dict(kinds.values())
    yield from phone_charts(
        "ipa",
        [Panel(cells)],
        phones,
        legend,
        "Critical articulators that DFS identifies, against those that the phone table expects from the IPA chart.",
    )


def agreement_charts(
    counts: pd.DataFrame, means: pd.DataFrame, phones: Sequence[pd.DataFrame]
) -> Iterator[CaptionedFigure]:
    inventory = pd.concat(phones).drop_duplicates("phone")
    for (dimension, threshold), rows in counts[counts.speakers > 1].groupby(["dimension", "threshold"], sort=False):
        cells = {}
        for row in rows.itertuples():
            fill = BLUE if row.critical_for == row.speakers else SKY
            cell = Cell(fill, f"{row.critical_for}/{row.speakers}") if row.critical_for else Cell()
            cells[row.phone, row.articulator] = cell
        own = means[(means.dimension == dimension) & (means.threshold == threshold)].dropna()
        baseline = "".join(
            f" Two speakers have the same set for {row.same_set:.0f}% of phones, and two random halves of one speaker "
            f"for {row.split_half:.0f}%."
            for row in own.itertuples()
        )
        yield from phone_charts(
            f"agreement-{dimension}d-{float(threshold)}",
            [Panel(cells)],
            inventory,
            {"Critical for all": Cell(BLUE), "For some": Cell(SKY), "For none": Cell()},
            f"{dimension}D, threshold {float(threshold)}: for how many speakers each articulator is critical, of "
            f"those who have it.{baseline}",
        )
