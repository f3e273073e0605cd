"""Is anything amiss with the sensors' places that the model of drift and steps cannot put right?"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.checks.shifts import STEP_MM, STRAY_MM, large_steps, lengths, second_group, stray_distances, stray_limit
from artiscope.checks.verdicts import Finding, Verdict, plain, stretch_finding
from artiscope.checks.wording import exclusion, named, yaml_list
from artiscope.english import listing

FEWEST_STRETCHES = 6
# If more than this is amiss, it is unclear which part is right.
MOST_LEFT_OUT = 0.25
MOST_ASTRAY = 0.1
WILD_MM = 10.0  # as a root mean square, which no articulator reaches
STILL_SHARE = 1 / 6
_LIVELY_MM = 1.5
_FEWEST_TOKENS_FOR_STILLNESS = 5
_OTHER_UNIT = 5
_OTHER_MOUTH = 0.06  # a log ratio of sizes
_STANDARD_ERRORS = 3
_AS_A_CONDITION = "If they are a condition, such as a bite block, give it a column in `metadata`."


class Places(NamedTuple):
    """What the model found. Arrays are (stretches, sensors, axes), in the order of recording."""

    stretches: np.ndarray  # their numbers in the session
    measured: np.ndarray
    trend: np.ndarray
    between_series: np.ndarray  # zero, unless it is unknown whether a difference between takes is real

    def evidence(self, sensors: list[str]) -> dict[str, Any]:
        """What the figure of this check shows."""
        known = np.isfinite(self.measured).all(axis=(1, 2))
        return {
            "sensors": sensors,
            "places": plain(np.flatnonzero(known)),
            "measured": plain((self.measured + self.between_series)[known]),
            "trend": plain((self.trend + self.between_series)[known]),
        }


def check_movement(session: Session, sensors: list[str]) -> tuple[Verdict | None, list[Finding]]:
    """Takes in another unit, or with a sensor that moves wildly or hardly at all. A verdict only for a stop."""
    stretches = np.unique(session.speech.stretch)
    if len(stretches) < FEWEST_STRETCHES:
        return None, []
    by_stretch = pd.DataFrame(session.values).groupby(session.stretch_of_frame)
    shape = (len(stretches), len(sensors), -1)
    movement = np.sqrt(by_stretch.var().loc[stretches].to_numpy().reshape(shape).sum(axis=2))
    usual = np.nanmedian(movement, axis=0)
    has_speech = session.token_counts[stretches, None] >= _FEWEST_TOKENS_FOR_STILLNESS
    wild = np.maximum(WILD_MM, 3 * usual)
    still = STILL_SHARE * usual
    faults = {}
    for check, limits, is_fault in (
        ("little movement", still, (movement < still) & has_speech & (usual > _LIVELY_MM)),
        ("wild movement", wild, movement > wild),
    ):
        for row in np.flatnonzero(is_fault.any(axis=1)):
            worst = np.where(is_fault[row], np.abs(movement[row] - limits), -1).argmax()
            measure = movement[row, worst]
            faults[row] = stretch_finding(session, stretches[row], check, sensors[worst], measure, limits[worst], "mm")
    if len(faults) <= MOST_LEFT_OUT * len(stretches):
        return None, [faults[row] for row in sorted(faults)]

    faulty = stretches[sorted(faults)]
    kinds = listing(dict.fromkeys(f"{fault.sensor} {fault.check}" for fault in faults.values()), 6)
    summary = f"Too many recordings differ from the rest to be left out unasked ({kinds}): {named(session, faulty)}."
    fix = f"take a faulty sensor out of `sensors`; or, if those recordings are at fault, {exclusion(session, faulty)}"
    spans = lengths(np.ptp(by_stretch.mean().loc[stretches].to_numpy().reshape(shape), axis=1))
    return Verdict("placement", "stop", *(_other_unit(session, stretches, spans) or (summary, fix))), []


def _other_unit(session: Session, stretches: np.ndarray, spans: np.ndarray) -> tuple[str, str] | None:
    """The summary and the fix, if some files are at another scale. `spans` are how far apart the sensors lie."""
    is_small = spans < np.sqrt(spans.min() * spans.max())
    if not is_small.any():
        return None
    is_odd = min(is_small, ~is_small, key=lambda group: (group.sum(), group[0]))
    ratio = np.median(spans[is_odd]) / np.median(spans[~is_odd])
    if 1 / _OTHER_UNIT < ratio < _OTHER_UNIT:
        return None
    summary = (
        f"In {named(session, stretches[is_odd])} the sensors lie {ratio:.2g} times as far apart as in the other "
        "recordings, as if those files were in another unit."
    )
    return summary, f"export all files in the one unit that `units` names, or {exclusion(session, stretches[is_odd])}"


def check_placement(
    session: Session, sensors: list[str], places: Places, *, is_corrected: bool
) -> tuple[Verdict, list[Finding]]:
    """The findings are the odd takes. `session` is as it was recorded."""
    if session.speech.stretch.nunique() < FEWEST_STRETCHES:
        summary = f"The sensors' places were not checked: that takes {FEWEST_STRETCHES} recordings, or half a minute."
        return Verdict("placement", "not checked", summary), []
    limit = stray_limit(session)
    distances = stray_distances(places.measured, limit)
    is_astray = distances.max(axis=1) > 0
    findings = [
        stretch_finding(session, stretch, "out of place", sensors[own.argmax()], own.max(), limit, "mm")
        for stretch, own in zip(places.stretches[is_astray], distances[is_astray], strict=True)
    ]
    stop = (
        _two_groups(session, places, is_astray)
        or _other_mouth(session, places, len(sensors))
        or _series_apart(session, places)
        or (None if is_corrected else _uncorrected_steps(session, places, sensors))
    )
    if stop:
        return Verdict("placement", "stop", *stop, places.evidence(sensors)), findings
    summary = "Nothing is amiss with the sensors' places but " + (
        "drift and steps, which are removed." if is_corrected else f"drift, and steps of under {STEP_MM} mm."
    )
    return Verdict("placement", "passed", summary, evidence=places.evidence(sensors)), findings


def _two_groups(session: Session, places: Places, is_astray: np.ndarray) -> tuple[str, str] | None:
    # A few tokens say less of where the sensors sit, and least where the sounds around them have no labels.
    with_few_tokens = STRAY_MM if session.is_labelled_throughout else stray_limit(session)
    least_mm = STEP_MM if session.has_telling_stretches else with_few_tokens
    is_apart = second_group(places.measured - places.trend, least_mm)
    if not is_apart.any() and is_astray.sum() > max(MOST_ASTRAY * session.speech.stretch.nunique(), 2):
        is_apart = is_astray
    if not is_apart.any():
        return None
    apart = np.sort(places.stretches[is_apart])
    summary = (
        "The recordings fall into groups, as if from two speakers, sessions or conditions. The sensors sit elsewhere "
        f"in {named(session, apart)}."
    )
    return (
        summary,
        f"give each speaker an entry of their own; from this one, {exclusion(session, apart)}\n  {_AS_A_CONDITION}",
    )


def _other_mouth(session: Session, places: Places, sensors: int) -> tuple[str, str] | None:
    """After a step, the sensors may lie further apart and also move further, or both less far."""
    by_stretch = pd.DataFrame(session.speech_values).groupby(session.speech.stretch.to_numpy())
    centres = by_stretch.mean().reindex(places.stretches).to_numpy().reshape(len(places.stretches), sensors, -1)
    spans = np.sqrt(centres.var(axis=1).sum(axis=1))
    movements = np.sqrt(by_stretch.var().sum(axis=1)).reindex(places.stretches).to_numpy()
    sizes = np.log(pd.DataFrame({"span": spans, "movement": movements}).where(lambda table: table > 0)).dropna()
    steps = [step.place for step in large_steps(places.trend) if step.sensors.sum() > 1]
    edges = [0, *steps, len(places.stretches)]
    for first, step, end in zip(edges, steps, edges[2:], strict=False):
        before = sizes.loc[first : step - 1]
        after = sizes.loc[step : end - 1]
        if min(len(before), len(after)) < FEWEST_STRETCHES:
            continue
        change = after.mean() - before.mean()
        error = np.hypot(after.movement.sem(), before.movement.sem())
        is_large = change.abs().min() > _OTHER_MOUTH and abs(change.movement) > _STANDARD_ERRORS * error
        if is_large and change.span * change.movement > 0:
            later = np.sort(places.stretches[step:end])
            summary = (
                f"In {named(session, later)} the sensors lie {np.exp(change.span):.2f} times as far apart as before, "
                f"and move {np.exp(change.movement):.2f} times as far, as if another speaker began."
            )
            return summary, f"give each speaker an entry of their own; from this one, {exclusion(session, later)}"
    return None


def _series_apart(session: Session, places: Places) -> tuple[str, str] | None:
    distances = lengths(places.between_series).max(axis=1)
    if distances.max() < STEP_MM:
        return None
    firsts = places.stretches[np.flatnonzero(np.diff(distances)) + 1]
    summary = (
        f"In {named(session, np.sort(places.stretches[distances >= STEP_MM]))} the sensors sit up to "
        f"{distances.max():.1f} mm from their first places. Those names begin differently, so that may be another "
        "session, or a real effect of a condition."
    )
    starts = yaml_list(session.stretches.utterance[firsts])
    return summary, f"if they are sessions, centre each with:  sessions: {starts}\n  {_AS_A_CONDITION}"


def _uncorrected_steps(session: Session, places: Places, sensors: list[str]) -> tuple[str, str] | None:
    sentences = [
        f"At {named(session, places.stretches[[step.place]])}: {listing(np.array(sensors)[step.sensors])}, by up to "
        f"{step.size:.1f} mm."
        for step in large_steps(places.trend)
    ]
    summary = f"Sensors jump to a new place, as when one, or the probe, is put on again. {' '.join(sentences[:5])}"
    return (summary, "to have that removed, set:  drift_correction: true") if sentences else None
