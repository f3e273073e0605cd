"""What the role chart shows in each cell, as a figure and in the page."""

import numpy as np
import pandas as pd

from artiscope.phonetics.channels import Channel

STABLE_FREQUENCY = 0.9
_OTHER_DIRECTIONS = {"left": "L", "right": "R", "higher": "+", "lower": "−"}


def role_marks(
    roles: pd.DataFrame,
    shifts: pd.DataFrame,
    stability: pd.DataFrame,
    chance: pd.DataFrame,
    sensitivity: pd.DataFrame | None,
) -> pd.DataFrame:
    """The role table with `frequency`, `is_doubtful`, `is_fragile`, and the columns of `directions`.

    A critical role is doubtful if its phone does not beat chance. It is fragile if it is not doubtful, but too few
    resamples have it, or if `sensitivity` is given and a change of the settings there takes it away.
    """
    marks = roles.merge(stability[["phone", "articulator", "frequency"]]).merge(directions(shifts), how="left")
    is_critical = marks.role == "critical"
    is_chance = marks.phone.isin(chance.phone[~chance.beats_chance.astype(bool)])
    after_changes = {}
    if sensitivity is not None:
        after_changes = sensitivity.critical.str.split().groupby(sensitivity.phone).agg(list).to_dict()
    is_lost = [
        any(row.articulator not in each for each in after_changes.get(row.phone, [])) for row in marks.itertuples()
    ]
    return marks.fillna({"sign": ""}).assign(
        # Resamples of a fluke share the fluke, so their frequency would make it look firm.
        frequency=marks.frequency.mask(is_chance),
        is_doubtful=is_critical & is_chance,
        is_fragile=is_critical & ~is_chance & ((marks.frequency < STABLE_FREQUENCY) | np.array(is_lost)),
    )


def directions(shifts: pd.DataFrame) -> pd.DataFrame:
    """For each phone and articulator, its shift from the grand mean, where that is significant.

    `angle` is in the side view, in degrees: 0 is backwards and 90 upwards. `sign` is for a lateral or derived channel.
    """
    axes = shifts.channel.map(lambda name: Channel.named(name).axis).mask(
        shifts.direction.isin(["higher", "lower"]), ""
    )
    cells = shifts[["phone", "articulator"]].assign(
        x=shifts["shift"].where(axes == "x", 0),
        y=shifts["shift"].where(axes == "y", 0),
        is_significant=axes.isin(["x", "y"]) & (shifts.direction != "none"),
        sign=shifts.direction.map(_OTHER_DIRECTIONS).fillna("").astype(object),
    )
    sums = cells.groupby(["phone", "articulator"], sort=False).sum()
    angles = np.degrees(np.arctan2(sums.y, sums.x)).where(sums.is_significant > 0)
    return pd.DataFrame({"angle": angles, "sign": sums.sign.astype(str)}).reset_index()
