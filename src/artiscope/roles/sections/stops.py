"""Each phone's roles at every stop of the report's slider, read from the role tables and the ladder of DFS."""

import math
from collections import defaultdict
from typing import NamedTuple

from artiscope.roles.analysis import LADDER, MARKS
from artiscope.roles.settings import Roles
from artiscope.support.results import Results

_SLIDER = [tenths / 10 for tenths in range(1, 51)]


class Mark(NamedTuple):
    """One phone's role for one articulator. Only the config's thresholds have been resampled."""

    phone: str
    articulator: str
    role: str
    divergence: float
    direction: str
    frequency: float = math.nan
    is_doubtful: bool = False
    is_fragile: bool = False


# By phone, with a mark for each articulator.
Marks = dict[str, list[Mark]]


def stops_of(settings: Roles) -> list[float]:
    """The thresholds that the reader can choose."""
    return sorted({*settings.thresholds, *(each for each in _SLIDER if each >= settings.dependence_threshold)})


def resampled_marks(results: Results, threshold: float) -> Marks:
    """At one of the config's thresholds."""
    marks = defaultdict(list)
    for row in results.table(MARKS, threshold=threshold)[list(Mark._fields)].itertuples(index=False):
        marks[row.phone].append(Mark(*row))
    return dict(marks)


def marks_by_stop(results: Results, settings: Roles) -> dict[float, Marks]:
    """The search stops at the first rung of a phone's ladder whose largest divergence is within the threshold."""
    resampled = {threshold: resampled_marks(results, threshold) for threshold in settings.thresholds}
    template = resampled[settings.thresholds[0]]
    rungs = defaultdict(list)
    for phone, ladder in results.json(LADDER).items():
        for rung in ladder:
            cells = zip(template[phone], rung["roles"], rung["divergences"], strict=True)
            own = [Mark(phone, each.articulator, role, divergence, each.direction) for each, role, divergence in cells]
            rungs[phone].append((rung["largest"], own))

    def on_the_ladder(phone: str, threshold: float) -> list[Mark]:
        last = rungs[phone][-1][1] if rungs[phone] else template[phone]
        return next((own for largest, own in rungs[phone] if largest <= threshold), last)

    return {
        stop: resampled.get(stop) or {phone: on_the_ladder(phone, stop) for phone in template}
        for stop in stops_of(settings)
    }


def sureness(mark: Mark) -> str:
    """In a few words; empty if it is not known."""
    if mark.is_doubtful:
        return "no better than chance"
    if math.isnan(mark.frequency):
        return ""
    return f"critical in {100 * mark.frequency:.0f}% of resamples{'; fragile' if mark.is_fragile else ''}"
