"""Does each sensor keep its name? Two are swapped where the line from one to the other is reversed.

No shift of a session can reverse that line, so this is asked before placement is corrected, which would hide a swap.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.placement import FEWEST_STRETCHES, MOST_LEFT_OUT
from artiscope.checks.session import Session
from artiscope.checks.shifts import lengths
from artiscope.checks.verdicts import Finding, Verdict, stretch_finding
from artiscope.checks.wording import exclusion, named

_DISTINCT_MM = 5.0
# Sensors with no steady line between them, as in data that were centred, cannot be told apart by it.
_LEAST_STEADY = 0.9


class _Swap(NamedTuple):
    distance: float
    pair: str
    stretches: np.ndarray


def check_identity(session: Session, sensors: list[str]) -> tuple[Verdict | None, list[Finding]]:
    """A verdict only if the run must stop. The findings are the odd takes to leave out."""
    with_speech = np.unique(session.speech.stretch)
    if len(with_speech) < FEWEST_STRETCHES:
        return None, []
    means = pd.DataFrame(session.values).groupby(session.stretch_of_frame).mean().loc[with_speech]
    places = means.to_numpy().reshape(len(means), len(sensors), -1)
    swaps = []
    for first, second in combinations(range(len(sensors)), 2):
        lines = places[:, second] - places[:, first]
        if (is_swapped := _reversed_minority(lines)).any():
            distance = float(np.median(lengths(lines)))
            swaps.append(_Swap(distance, f"{sensors[first]} and {sensors[second]}", with_speech[is_swapped]))
    if not swaps:
        return None, []
    # A swap also reverses the lines to any sensor that lies between the two.
    distance, pair, stretches = max(swaps, key=lambda swap: swap.distance)
    if len(stretches) <= MOST_LEFT_OUT * len(with_speech):
        return None, [
            stretch_finding(session, each, "swapped", pair, distance, _DISTINCT_MM, "mm") for each in stretches
        ]
    summary = f"The sensors {pair} have changed places in {named(session, stretches)}, against the other recordings."
    fix = f"correct the sensors' names in the files where they are wrong, or {exclusion(session, stretches)}"
    return Verdict("placement", "stop", summary, fix), []


def _reversed_minority(lines: np.ndarray) -> np.ndarray:
    """True for the stretches whose line runs against that of most. If they are half, the later half."""
    middling = lines[np.argsort(lengths(lines))[len(lines) // 2]]
    aligned = lines * np.where(lines @ middling < 0, -1, 1)[:, None]
    usual = np.median(aligned, axis=0)
    runs_with = lengths(lines - usual) < lengths(usual) / 2
    runs_against = lengths(lines + usual) < lengths(usual) / 2
    if lengths(usual) < _DISTINCT_MM or (runs_with | runs_against).mean() < _LEAST_STEADY:
        return np.zeros(len(lines), bool)
    return min(runs_against, runs_with, key=lambda group: (group.sum(), group[0]))
