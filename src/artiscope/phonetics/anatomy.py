"""The usual names of sensors, and how the sensors of those names lie in a mouth."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from artiscope.phonetics.channels import Channel

UPPER_LIP = r"ul|upper_?lip|lip_?upper"
LOWER_LIP = r"ll|lower_?lip|lip_?lower"
JAW = r"li|jaw|mni|lower_?incisor"
_TIP = r"tt|t1|tongue_?tip"
# Labs differ on the order of these: TB is the blade to some, and the back to others.
BEHIND_THE_TIP = r"tb|tm|td|tr|t2|t3|t4|tongue_?(blade|body|mid|middle|back|dorsum|root|rear)"
_BODY = r"tb|tm|tongue_?(blade|body|mid|middle)"
_DORSUM = r"td|tongue_?(back|dorsum)"
_ROOT = r"tr|tongue_?(root|rear)"
VELUM = r"v|vel|velum"
TONGUE = rf"{_TIP}|{BEHIND_THE_TIP}|tongue.*"
_PLAIN_NAMES = {
    UPPER_LIP: "upper lip",
    LOWER_LIP: "lower lip",
    JAW: "jaw",
    _TIP: "tongue tip",
    _BODY: "tongue body",
    _DORSUM: "tongue dorsum",
    _ROOT: "rear of the tongue",
    VELUM: "velum",
}
_QUANTITIES = {"x": "backness", "y": "height", "z": "sideways position"}


# Pairs of which the first lies no further back (axis 0), or no higher (axis 1), than the second.
_ORDERS = [
    (LOWER_LIP, JAW, 0),
    (f"{UPPER_LIP}|{LOWER_LIP}|{JAW}", f"{TONGUE}|{VELUM}", 0),
    (UPPER_LIP, JAW, 0),
    (_TIP, BEHIND_THE_TIP, 0),
    (_BODY, f"{_DORSUM}|{_ROOT}", 0),
    ("t2", "t3|t4", 0),
    ("t3", "t4", 0),
    (f"{_TIP}|{_BODY}|{_DORSUM}", VELUM, 0),
    (f"{LOWER_LIP}|{JAW}", UPPER_LIP, 1),
    (JAW, VELUM, 1),
]


def is_articulator(sensor: str) -> bool:
    """Whether it has one of the usual names."""
    return any(re.fullmatch(pattern, sensor, re.IGNORECASE) for pattern in (*_PLAIN_NAMES, TONGUE))


class TongueParts(NamedTuple):
    """The sensor that stands for each part; empty if none lies near enough."""

    tip: str
    body: str
    dorsum: str


def tongue_parts(backness: dict[str, float]) -> TongueParts:
    """From each sensor's usual x. Labs differ on the names behind the tip, so the sensors' order counts too."""
    tongue = sorted((name for name in backness if re.fullmatch(TONGUE, name, re.IGNORECASE)), key=backness.__getitem__)

    def named(pattern: str) -> str:
        return next((name for name in tongue if re.fullmatch(pattern, name, re.IGNORECASE)), "")

    behind = [name for name in tongue if name != named(_TIP)]
    dorsum = named(_DORSUM) or "".join(behind[-1:])
    between = behind[: behind.index(dorsum)] if dorsum else []
    return TongueParts(named(_TIP) or "".join(between[:1]), "".join(between[-1:]) or dorsum, dorsum)


def out_of_order(sensors: list[str], centres: np.ndarray, margin: float) -> list[str]:
    """In words, each pair of sensors that lie the wrong way round for their names by over `margin` mm."""
    faults = []
    for lesser, greater, axis in _ORDERS:
        for first, second in permutations(range(len(sensors)), 2):
            is_meant = all(
                map(partial(re.fullmatch, flags=re.IGNORECASE), (lesser, greater), (sensors[first], sensors[second]))
            )
            if is_meant and (excess := centres[first, axis] - centres[second, axis]) > margin:
                faults.append(f"{sensors[first]} lies {excess:.0f} mm {('behind', 'above')[axis]} {sensors[second]}")
    return faults


def plain_names(sensors: list[str], known: Mapping[str, str] = {}) -> dict[str, str]:
    """What each sensor is on, where its name shows it. Otherwise, or if two would share it, its own name."""
    names = {}
    for sensor in sensors:
        matches = (name for pattern, name in _PLAIN_NAMES.items() if re.fullmatch(pattern, sensor, re.IGNORECASE))
        names[sensor] = known.get(sensor) or next(matches, f"sensor {sensor}")
    return {
        sensor: name if list(names.values()).count(name) == 1 else f"sensor {sensor}" for sensor, name in names.items()
    }


def plain_quantity(channel: Channel, sensor_names: dict[str, str]) -> str:
    """TTy is "the height of the tongue tip"."""
    if not channel.sensor:
        return f"the channel {channel.name}"
    return f"the {_QUANTITIES[channel.axis]} of the {sensor_names[channel.sensor]}"


class Line(NamedTuple):
    """From one sensor to another. In a mouth it runs mostly along one axis."""

    vector: np.ndarray
    axis: int
    sound: str
    fault: str


def expected_lines(sensors: list[str], centres: np.ndarray) -> list[Line]:
    """Those that the sensors' names allow. `centres` are their typical positions (sensors, axes)."""

    def places(pattern: str) -> np.ndarray:
        return centres[[bool(re.fullmatch(pattern, sensor, re.IGNORECASE)) for sensor in sensors]]

    lines = []
    lips = places(f"{UPPER_LIP}|{LOWER_LIP}")
    if len(lips) and len(tongue := places(TONGUE)):
        vector = tongue.mean(axis=0) - lips.mean(axis=0)
        lines.append(Line(vector, 0, "the tongue is behind the lips", "the tongue is not behind the lips"))
    if len(tip := places(_TIP)) and len(rest := places(BEHIND_THE_TIP)):
        vector = rest[np.linalg.norm(rest - tip[0], axis=1).argmax()] - tip[0]
        foremost = rest[rest[:, 0].argmin()] - tip[0]
        lines.append(
            Line(
                vector if foremost[0] > 0 else foremost,
                0,
                "the tongue tip is foremost",
                "the tongue tip is not foremost",
            )
        )
    if len(upper := places(UPPER_LIP)):
        for pattern, name in ((LOWER_LIP, "lower lip"), (JAW, "jaw")):
            if len(lower := places(pattern)):
                sound = f"the upper lip is above the {name}"
                lines.append(Line(upper[0] - lower[0], 1, sound, sound.replace(" is ", " is not ")))
                break
    return lines
