"""How the sensors have moved, and which line of config puts that right. Each function gives a cause and a fix."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from artiscope.checks import shifts
from artiscope.checks.offsets import Offsets, lengths
from artiscope.checks.session import Session
from artiscope.checks.shifts import Shift
from artiscope.checks.verdicts import Finding
from artiscope.checks.wording import exclusion, named, runs_of, yaml_list
from artiscope.errors import listing

# If more than this is amiss, it is unclear which part is right.
MOST_LEFT_OUT = 0.25
_MOST_RUNS_FOR_STEPS = 3
_OTHER_SCALE = 5


def gross_fault(session: Session, faults: dict[int, Finding]) -> tuple[str, str]:
    """The summary and the fix, for a session in which too many recordings are out of place."""
    stretches = np.array(list(faults))
    kinds = listing(dict.fromkeys(f"{fault.sensor} {fault.check}" for fault in faults.values()), 6)
    summary = f"Too many recordings differ from the rest to be left out unasked ({kinds}): {named(session, stretches)}."
    return (
        summary,
        f"take a faulty sensor out of `sensors`; or, if those recordings are at fault, {exclusion(session, stretches)}",
    )


def scale_fault(session: Session, stretches: np.ndarray, sensors: int) -> tuple[str, str] | None:
    """Files in another unit look like sensors that have moved, but centring them would be no cure."""
    means = pd.DataFrame(session.values).groupby(session.stretch_of_frame).mean().loc[stretches]
    spans = lengths(np.ptp(means.to_numpy().reshape(len(stretches), sensors, -1), axis=1))
    is_small = spans < np.sqrt(spans.min() * spans.max())
    if not is_small.any():
        return None
    is_odd = min(is_small, ~is_small, key=lambda group: (group.sum(), group[0]))
    ratio = np.median(spans[is_odd]) / np.median(spans[~is_odd])
    if is_odd.sum() <= MOST_LEFT_OUT * len(stretches) or 1 / _OTHER_SCALE < ratio < _OTHER_SCALE:
        return None
    summary = (
        f"In {named(session, stretches[is_odd])} the sensors lie {ratio:.2g} times as far apart as in the other "
        "recordings, as if those files were in another unit."
    )
    return summary, f"export all files in the one unit that `units` names, or {exclusion(session, stretches[is_odd])}"


def shift_fault(session: Session, offsets: Offsets, sensors: list[str]) -> tuple[str, str] | None:
    """The summary and the fix, if sensors have moved during the session."""

    def described(shift: Shift) -> str:
        return listing(f"{sensor} by {size:.1f} mm" for sensor, size in zip(sensors, shift.sizes, strict=True) if size)

    steps = shifts.find_steps(offsets)
    group = shifts.find_group(offsets)
    if group and (not steps or len(runs_of(group.moved, np.arange(len(offsets.stretches)))) > _MOST_RUNS_FOR_STEPS):
        moved = offsets.stretches[group.moved]
        summary = (
            f"The recordings fall into two groups, as if from two speakers or sessions. In {named(session, moved)} the "
            f"sensors sit elsewhere: {described(group)}."
        )
        return summary, f"give each group an entry of its own; from this one, {exclusion(session, moved)}"
    return _step_fault(session, offsets, steps, described) if steps else None


def _step_fault(
    session: Session, offsets: Offsets, steps: list[Shift], described: Callable[[Shift], str]
) -> tuple[str, str]:
    sentences = [f"In {named(session, offsets.stretches[step.moved])}: {described(step)}." for step in steps[:5]]
    summary = (
        "Sensors jump to a new place, as when one is glued on again or comes off, or a second session or speaker "
        f"begins. {' '.join(sentences)}"
    )
    leaving_out = exclusion(session, offsets.stretches[steps[0].moved[0] :])
    starts = session.stretches.iloc[[offsets.stretches[step.moved[0]] for step in steps]]
    begin_takes = starts.start.to_numpy() == session.first_times[starts.take_number]
    if not begin_takes.all():
        return summary, leaving_out
    fix = (
        f"if it is one speaker and the sensors still work, centre each session with:  sessions: "
        f"{yaml_list(starts.utterance)}\n  Otherwise {leaving_out}"
    )
    return summary, fix
