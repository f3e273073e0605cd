"""Phone-by-articulator charts: roles, the IPA chart's expectations, and agreement between speakers."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from artiscope.drawing.grids import Cell, Panel, phone_charts
from artiscope.drawing.style import BLUE, ORANGE, PALE, SKY, CaptionedFigure
from artiscope.roles.shading import CRITICAL, DEPENDENT_MARK, DOUBTFUL, FRAGILE_BORDER, TOO_FEW, role_fill

_RUNNER_UP = 0.2
_OWN = "your own phone table expects."
_SHIPPED = (
    "artiscope's phone table expects. That table is model-labelled, from the IPA chart and from Jackson and "
    "Singampalli (2009). Its tongue tip for front vowels is from their section 4.3, and not from the IPA chart."
)
# No articulator's name has a space.
_TOKENS = "Tokens "
_CHANCE = "Chance "


def role_charts(
    marks: pd.DataFrame, chance: pd.DataFrame, phones: pd.DataFrame, threshold: float
) -> Iterator[CaptionedFigure]:
    """`marks` is the table of `roles/marks.py`."""
    cells = {}
    for row in marks.itertuples():
        fill = role_fill(row.role, row.divergence, threshold, is_doubtful=row.is_doubtful)
        percent = f"{100 * row.frequency:.0f}" if row.frequency >= (0 if row.role == "critical" else _RUNNER_UP) else ""
        if row.role == "critical":
            label = f"{row.sign} {'?' if row.is_doubtful else percent}".strip()
            cells[row.phone, row.articulator] = Cell(
                fill, label, FRAGILE_BORDER if row.is_fragile else "", angle=row.angle
            )
        else:
            mark = DEPENDENT_MARK if row.role == "dependent" else ""
            cells[row.phone, row.articulator] = Cell(fill, percent or mark)
    side = {(phone, _TOKENS): Cell(label=str(count)) for phone, count in zip(marks.phone, marks.tokens, strict=True)}
    caption = (
        f"Which articulators matter for each phone, at threshold {threshold}. An arrow is the way in which the "
        "articulator lies from its usual place, as in a mouth that faces left (L and R are lateral; + and − are for a "
        "derived channel). A number is the percentage of resamples of the recordings in which it is critical."
    )
    if shows_chance := bool((chance.chance > 0).any()):
        shares = dict(zip(chance.phone, chance.chance, strict=True))
        for phone in marks.phone.unique():
            side[phone, _CHANCE] = Cell(label=f"{math.ceil(100 * shares[phone] - 1e-9)}%" if shares.get(phone) else "")
        caption += " Chance is how often as many tokens, drawn at random, get any critical articulator."
    yield from phone_charts(
        "roles",
        [Panel(cells | side, side_columns=1 + shows_chance)],
        phones,
        _key(marks, threshold),
        caption,
        column_inches=0.38,
    )


def _key(marks: pd.DataFrame, threshold: float) -> dict[str, Cell]:
    key = {"Critical (↑ raised, ← forward; % of resamples)": Cell(CRITICAL, angle=90)}
    if marks.is_fragile.any():
        key["Critical, but fragile"] = Cell(CRITICAL, border=FRAGILE_BORDER)
    if marks.is_doubtful.any():
        key["No better than chance"] = Cell(DOUBTFUL, "?")
    key["Nearly critical"] = Cell(role_fill("redundant", 0.9 * threshold, threshold))
    key["Moves with a critical one"] = Cell(label=DEPENDENT_MARK)
    key["Free"] = Cell()
    return key | ({"Too few tokens": Cell(TOO_FEW)} if (marks.role == "too_few_tokens").any() else {})


def plain_cell(role: str, direction: str = "") -> Cell:
    """For the smaller charts of roles, which have no shades. The arrow is the nearest of eight."""
    x, y = (
        sum({less: -1, more: 1}.get(word, 0) for word in direction.split())
        for less, more in (("forward", "backward"), ("down", "up"))
    )
    angle = math.degrees(math.atan2(y, x)) if role == "critical" and (x or y) else math.nan
    return Cell({"critical": CRITICAL, "dependent": PALE, "redundant": "white"}.get(role, TOO_FEW), angle=angle)


def plain_key(roles: pd.DataFrame) -> dict[str, Cell]:
    """The legend of `plain_cell`, for the roles that occur."""
    names = {
        "critical": "Critical",
        "dependent": "Moves with a critical one",
        "redundant": "Free",
        "too_few_tokens": "Too few tokens",
    }
    return {name: plain_cell(role) for role, name in names.items() if role in set(roles.role)}


def ipa_charts(
    roles: pd.DataFrame, ipa: pd.DataFrame, phones: pd.DataFrame, *, is_shipped: bool
) -> Iterator[CaptionedFigure]:
    """The critical articulators that were found against those expected; none without a phone table."""
    if ipa.empty:
        return
    expected = dict(zip(ipa.phone, ipa.critical.str.split(), strict=True))
    kinds = {
        (True, True): ("Found and expected", Cell(BLUE, "●")),
        (True, False): ("Found only", Cell(SKY, "+")),
        (False, True): ("Expected only", Cell(ORANGE, "○")),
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
        f"The critical articulators that were found, against those that {_SHIPPED if is_shipped else _OWN}",
    )


def agreement_charts(
    counts: pd.DataFrame, means: pd.DataFrame, phones: Sequence[pd.DataFrame]
) -> Iterator[CaptionedFigure]:
    """For each dimension and threshold, how many speakers have each critical articulator."""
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
