"""The points that DeepLabCut finds in ultrasound of the tongue, under the names of Wrench and Balch-Tomes (2022)."""

import re
from collections.abc import Sequence

import numpy as np

_PARTS = ("Root", "Body", "Dorsum", "Blade", "Tip")
# From the back to the front.
TONGUE_POINTS = ["vallecula", *(f"tongue{part}{number}" for part in _PARTS for number in (1, 2))]
USUAL_SENSORS = {"TT": "tongueTip1", "TB": "tongueBlade1", "TD": "tongueDorsum1", "TR": "tongueRoot2"}
SHARPEST_TURN_DEGREES = 120
MOST_ASTRAY = 0.3  # of the outline's usual length


def has_tongue_points(names: Sequence[str]) -> bool:
    """Whether all of them are there."""
    return {point.casefold() for point in TONGUE_POINTS} <= {name.casefold() for name in names}


def plain_point(name: str) -> str:
    """`tongueRoot2`, or its number, is "tongue root"."""
    point = TONGUE_POINTS[int(name)] if name.isdecimal() else name
    return re.sub(r"^(tongue|short)(\D+)\d*$", r"\1 \2", point.casefold())


def directions_of(names: Sequence[str], positions: np.ndarray) -> tuple[str, str] | None:
    """Where x and y grow. The tip lies in front of the root, and the dorsum above the line between them."""
    if not has_tongue_points(names):
        return None
    folded = [name.casefold() for name in names]
    root, dorsum, tip = (positions[:, folded.index(name.casefold())] for name in TONGUE_POINTS[::5])
    signs = np.sign([tip[:, 0] - root[:, 0], dorsum[:, 1] - (root[:, 1] + tip[:, 1]) / 2])
    forwards, upwards = np.nansum(signs, axis=1)
    return "forward" if forwards >= 0 else "backward", "up" if upwards >= 0 else "down"


def are_lost(outlines: np.ndarray) -> np.ndarray:
    """For each of a speaker's frames (frames, points, 2), whether the points cannot be those of a tongue.

    Where the image is poor, as it often is in velars, they double back or scatter.
    """
    steps = np.diff(outlines[:, :, 0] + 1j * outlines[:, :, 1], axis=1)
    turns = np.abs(np.angle(steps[:, 1:] * steps[:, :-1].conj(), deg=True))
    lengths = np.abs(steps).sum(axis=1)
    is_whole = np.isfinite(lengths)
    if not is_whole.any():
        return is_whole
    usual = np.median(lengths[is_whole])
    distances = np.linalg.norm(outlines - np.median(outlines[is_whole], axis=0), axis=2)
    is_astray = (np.column_stack([np.abs(lengths - usual), distances]) > MOST_ASTRAY * usual).any(axis=1)
    return is_astray | (turns > SHARPEST_TURN_DEGREES).any(axis=1)
