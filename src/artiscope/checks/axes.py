"""Do the declared axes and units, and the sensors' names, fit a mouth?"""

from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from artiscope.checks.verdicts import Verdict, plain
from artiscope.checks.wording import yaml_mapping
from artiscope.formats.records import MM_PER_UNIT
from artiscope.phonetics import anatomy
from artiscope.phonetics.channels import AXES

# A head may be tilted, and a lower lip may stand well forward of the upper.
MOST_DEGREES = 60
SPAN_MM = (12.0, 400.0)
MARGIN_MM = 3.0  # by which two sensors may lie the wrong way round
MOST_SIDEWAYS = 2.0  # movement to the side, against that forwards or upwards
_TYPICAL_SPAN_MM = 70.0
# Sensors that are no further apart than they move have had their means removed, and show no anatomy.
_LEAST_SPAN_IN_MOVEMENTS = 3
_WORDS = (("forward", "backward"), ("down", "up"), ("right", "left"))


def check_axes(positions: np.ndarray, in_files: dict[str, str], declared: list[str], mm_per_unit: float) -> Verdict:
    """`positions` are (frames, sensors, axes) in the speech.

    `in_files` has each sensor's name in the files, and `declared` says where each of the files' axes grows.
    """
    sensors = list(in_files)
    positions = positions[np.isfinite(positions[:, :, :2]).all(axis=(1, 2))]
    if np.isnan(positions).any():
        positions = positions[:, :, :2]
    if not len(positions):
        return Verdict("axes", "not checked", "The axes were not checked: the sensors are never all present.")
    lower, centres, upper = np.quantile(positions, [0.16, 0.5, 0.84], axis=0)
    spreads = (upper - lower) / 2
    span = float(np.linalg.norm(np.ptp(centres, axis=0)))
    shows_anatomy = span > _LEAST_SPAN_IN_MOVEMENTS * np.median(np.linalg.norm(spreads, axis=1))
    lines = anatomy.expected_lines(sensors, centres) if shows_anatomy else []
    evidence: dict[str, Any] = {"sensors": sensors, "centres": plain(centres), "spreads": plain(spreads)}
    movement = np.sqrt((spreads**2).sum(axis=0))

    if shows_anatomy and len(sensors) > 2 and not SPAN_MM[0] <= span <= SPAN_MM[1]:
        summary = f"In every recording the sensors span {span:.3g} mm, which no vocal tract does."
        return Verdict("axes", "stop", summary, f"set:  units: {_likely_unit(span, mm_per_unit)}", evidence)
    faults = [line.fault for line in lines if _degrees_off(line.vector, line.axis) > MOST_DEGREES]
    for axis, way in enumerate(("forwards", "upwards")):
        if len(movement) == 3 and movement[2] > MOST_SIDEWAYS * movement[axis]:
            faults.append(f"the sensors move much further sideways than {way}")
    disorder = anatomy.out_of_order(sensors, centres, MARGIN_MM) if shows_anatomy else []
    if faults or disorder:
        summary = f"With the declared axes and names, in every recording: {'; '.join(faults or disorder[:3])}."
        other_axes = _other_axes(sensors, centres, movement, declared) if faults else None
        fix = other_axes or _other_names(in_files, centres) or "check `axes`, and which sensor is which in `sensors`."
        return Verdict("axes", "stop", summary, fix, evidence)
    if not lines:
        cause = "the sensors' names are not the usual ones" if shows_anatomy else "the sensors all lie in one place"
        return Verdict("axes", "not checked", f"The axes' directions were not checked: {cause}.", evidence=evidence)
    summary = f"The axes fit a mouth: {'; '.join(line.sound for line in lines)}."
    return Verdict("axes", "passed", summary, evidence=evidence)


def _degrees_off(vector: np.ndarray, axis: int) -> float:
    return float(np.degrees(np.arccos(vector[axis] / max(np.linalg.norm(vector), 1e-12))))


def _likely_unit(span: float, mm_per_unit: float) -> str:
    wanted = mm_per_unit * 10.0 ** round(np.log10(_TYPICAL_SPAN_MM / span))
    return next((name for name, mm in MM_PER_UNIT.items() if np.isclose(mm, wanted)), f"{wanted:g}")


def _is_a_mouth(sensors: list[str], centres: np.ndarray) -> bool:
    lines = anatomy.expected_lines(sensors, centres)
    are_lines_right = all(_degrees_off(line.vector, line.axis) <= MOST_DEGREES for line in lines)
    return are_lines_right and not anatomy.out_of_order(sensors, centres, MARGIN_MM)


def _other_names(in_files: dict[str, str], centres: np.ndarray) -> str | None:
    """The advice to exchange two sensors' names, if that makes a mouth of them."""
    sensors = list(in_files)
    for first, second in combinations(filter(anatomy.is_articulator, sensors), 2):
        partners = {first: second, second: first}
        if _is_a_mouth([partners.get(sensor, sensor) for sensor in sensors], centres):
            exchanged = {sensor: in_files[partners.get(sensor, sensor)] for sensor in sensors}
            return f"if {first} and {second} have each other's names, set:  sensors: {yaml_mapping(exchanged)}"
    return None


def _other_axes(sensors: list[str], centres: np.ndarray, movement: np.ndarray, declared: list[str]) -> str | None:
    """Try every way to swap and reverse the axes, and advise the one that is most like a mouth, if it is one."""
    lines = anatomy.expected_lines(sensors, centres)
    dimension = len(movement)

    def likeness(choice: tuple[tuple[int, ...], tuple[int, ...]]) -> float:
        order, signs = choice
        cosines = [np.cos(np.radians(_degrees_off(line.vector[list(order)] * signs, line.axis))) for line in lines]
        sideways = movement[order[2]] / movement.max() if dimension == 3 else 0
        changes = sum(axis != own for own, axis in enumerate(order)) + signs.count(-1)
        return sum(cosines) - sideways - 0.01 * changes

    order, signs = max(product(permutations(range(dimension)), product((1, -1), repeat=dimension)), key=likeness)
    if not _is_a_mouth(sensors, centres[:, list(order)] * signs):
        return None
    words = []
    for word in declared[:dimension]:
        axis = next(index for index, pair in enumerate(_WORDS) if word in pair)
        rises = word == _WORDS[axis][1]
        new_axis = order.index(axis)
        words.append(_WORDS[new_axis][rises == (signs[new_axis] > 0)])
    line = ", ".join(f"{name}: {word}" for name, word in zip(AXES, words, strict=False))
    return f"if `sensors` has each one right, set:  axes: {{{line}}}"
