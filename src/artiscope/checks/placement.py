"""Do the sensors keep their place and their scale?"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from artiscope.checks import shifts
from artiscope.checks.offsets import Offsets, lengths, noise_of, running_median
from artiscope.checks.placement_faults import MOST_LEFT_OUT, gross_fault, scale_fault, shift_fault
from artiscope.checks.session import Session
from artiscope.checks.verdicts import Finding, Verdict, plain, stretch_finding

FEWEST_STRETCHES = 2 * shifts.FEWEST_ON_A_SIDE
FAR_MM = 12.0
WILD_MM = 10.0  # as a root mean square, which no articulator reaches
STILL_SHARE = 1 / 6
_LIVELY_MM = 1.5
_FEWEST_TOKENS_FOR_STILLNESS = 5


def check_placement(session: Session, sensors: list[str], drift_window: int | None) -> tuple[Verdict, list[Finding]]:
    """`drift_window` is that of the drift correction, if it is on. The findings are the odd takes to leave out."""
    measurable = session.speech.stretch.nunique()
    if measurable < FEWEST_STRETCHES:
        summary = f"The sensors' places were not checked: that takes {FEWEST_STRETCHES} recordings, or half a minute."
        return Verdict("placement", "not checked", summary), []
    everything = Offsets.measure(session, len(sensors))
    gross = _gross_faults(session, _after_drift_correction(everything, drift_window), sensors)
    is_minority = len(gross) <= MOST_LEFT_OUT * measurable and measurable - len(gross) >= FEWEST_STRETCHES
    offsets = everything
    if gross and is_minority:
        offsets = Offsets.measure(session.without(session.stretches.index.isin(gross)), len(sensors))
    offsets = _after_drift_correction(offsets, drift_window)
    sizes, _ = shifts.step_sizes(offsets)
    evidence = placement_evidence(offsets, sensors, sizes)

    stop = shift_fault(session, offsets, sensors)
    if not stop and gross and not is_minority:
        stop = gross_fault(session, gross)
    if stop:
        stop = scale_fault(session, offsets.stretches, len(sensors)) or stop
        return Verdict("placement", "stop", *stop, evidence), list(gross.values()) if is_minority else []
    findings = [*gross.values(), *_strays(session, offsets, sensors)]
    least_steady = sensors[sizes.max(axis=0).argmax()]
    summary = f"The sensors keep their places: the largest step is {sizes.max():.1f} mm, at {least_steady}."
    return Verdict("placement", "passed", summary, evidence=evidence), findings


def session_shifts(session: Session, session_of_take: np.ndarray) -> np.ndarray:
    """(takes, channels): how far each take's session lies from the first session."""
    offsets = Offsets.measure(session, sensors=session.values.shape[1])
    takes = session.stretches.take_number.to_numpy()[offsets.stretches]
    medians = pd.DataFrame(offsets.whole.reshape(len(takes), -1)).groupby(session_of_take[takes]).median()
    return (medians - medians.iloc[0]).reindex(session_of_take, fill_value=0).to_numpy()


def _after_drift_correction(offsets: Offsets, window: int | None) -> Offsets:
    if window is None:
        return offsets

    def corrected(series: np.ndarray) -> np.ndarray:
        return series - running_median(series, window, center=True)

    return replace(
        offsets, whole=corrected(offsets.whole), own=corrected(offsets.own), control=corrected(offsets.control)
    )


def _gross_faults(session: Session, offsets: Offsets, sensors: list[str]) -> dict[int, Finding]:
    """By stretch: a sensor that is far from its place, or that moves wildly or hardly at all."""
    variances = pd.DataFrame(session.values).groupby(session.stretch_of_frame).var().loc[offsets.stretches]
    movement = np.sqrt(variances.to_numpy().reshape(offsets.whole.shape).sum(axis=2))
    usual = np.nanmedian(movement, axis=0)
    has_speech = session.token_counts[offsets.stretches, None] >= _FEWEST_TOKENS_FOR_STILLNESS
    distances = lengths(offsets.whole)
    far = np.maximum(FAR_MM, 6 * noise_of(offsets.whole))
    wild = np.maximum(WILD_MM, 3 * usual)
    still = STILL_SHARE * usual
    tests = (
        ("little movement", movement, still, (movement < still) & has_speech & (usual > _LIVELY_MM)),
        ("wild movement", movement, wild, movement > wild),
        ("out of place", distances, far, distances > far),
    )
    faults = {}
    for check, measures, limits, is_fault in tests:
        for row in np.flatnonzero(is_fault.any(axis=1)):
            worst = np.where(is_fault[row], np.abs(measures[row] - limits), -1).argmax()
            stretch = int(offsets.stretches[row])
            faults[stretch] = stretch_finding(
                session, stretch, check, sensors[worst], measures[row, worst], limits[worst], "mm"
            )
    return dict(sorted(faults.items()))


def _strays(session: Session, offsets: Offsets, sensors: list[str]) -> list[Finding]:
    findings = []
    for stretch, distances in zip(offsets.stretches, shifts.stray_distances(offsets), strict=True):
        if distances.any():
            sensor = sensors[distances.argmax()]
            findings.append(
                stretch_finding(session, stretch, "out of place", sensor, distances.max(), shifts.STRAY_MM, "mm")
            )
    return findings


def placement_evidence(offsets: Offsets, sensors: list[str], step_sizes: np.ndarray) -> dict[str, Any]:
    """What the figure of this check shows."""
    return {
        "sensors": sensors,
        "stretches": plain(offsets.stretches),
        "offsets": plain(offsets.whole),
        "steps": plain(step_sizes),
        "limit": shifts.STEP_MM,
    }
