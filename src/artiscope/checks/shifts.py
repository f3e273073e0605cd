"""Patterns in where the sensors sit: odd takes, two groups of takes, and steps.

Offsets are (stretches, sensors, axes) in mm, in the order of recording, with what was said allowed for.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.session import Session

STEP_MM = 3.3
STRAY_MM = 7.0
_NEIGHBOURS = 11
_NOISE_LIMITS = 6
_STEP_REACH = 5
_LEAST_GROUP_SHARE = 0.1
_FEWEST_IN_A_GROUP = 3
# Halving a single cloud of points puts the halves 2.7 to 3.5 of their own standard deviations apart.
_GROUPS_APART = 5
# The median absolute difference of two normal values, in standard deviations of one.
_MEDIAN_DIFFERENCE = 0.954


class Step(NamedTuple):
    place: int  # the first stretch after it
    sensors: np.ndarray  # True for those that move
    size: float  # the largest of theirs


def lengths(vectors: np.ndarray) -> np.ndarray:
    """The length of each vector along the last axis."""
    return np.sqrt(np.einsum("...a,...a->...", vectors, vectors))


def stray_limit(session: Session) -> float:
    """In mm. In takes of a few tokens, an unusual way to say the word may look like a sensor out of place."""
    return STRAY_MM if session.has_telling_stretches else 2 * STRAY_MM


def stray_distances(offsets: np.ndarray, least_mm: float) -> np.ndarray:
    """(stretches, sensors): mm from the neighbouring stretches, for a sensor that is clearly astray; else 0."""
    table = pd.DataFrame(offsets.reshape(len(offsets), -1)).dropna()
    around = table.rolling(_NEIGHBOURS, min_periods=1, center=True).median()
    distances = lengths((table - around).reindex(range(len(offsets))).to_numpy().reshape(offsets.shape))
    # Taken from neighbours, so that a step hardly moves it.
    noise = (table.diff().abs().median() / _MEDIAN_DIFFERENCE).to_numpy().reshape(offsets.shape[1:])
    return np.where(distances > np.maximum(least_mm, _NOISE_LIMITS * noise.max(axis=1)), distances, 0)


def large_steps(trend: np.ndarray) -> list[Step]:
    """Where a sensor moves by `STEP_MM` or more within a few stretches."""
    places = np.arange(len(trend))
    sizes = lengths(trend[(places + _STEP_REACH).clip(max=len(trend) - 1)] - trend[(places - _STEP_REACH - 1).clip(0)])
    jumps = lengths(np.diff(trend, axis=0, prepend=trend[:1]))
    steepness = np.where(sizes >= STEP_MM, jumps, 0).max(axis=1)
    steps = []
    while steepness.any():
        place = int(steepness.argmax())
        steps.append(Step(place, sizes[place] >= STEP_MM, float(sizes[place].max())))
        steepness[max(place - 2 * _STEP_REACH, 0) : place + 2 * _STEP_REACH + 1] = 0
    return sorted(steps, key=lambda step: step.place)


def second_group(offsets: np.ndarray, least_mm: float) -> np.ndarray:
    """True for the smaller of two distinct groups, if there are two, as when speakers' files are sorted by item."""
    is_in_group = np.zeros(len(offsets), bool)
    known = np.flatnonzero(np.isfinite(offsets).all(axis=(1, 2)))
    fewest = max(round(_LEAST_GROUP_SHARE * len(known)), _FEWEST_IN_A_GROUP)
    if len(known) < 2 * fewest:
        return is_in_group
    centred = (offsets[known] - offsets[known].mean(axis=0)).reshape(len(known), -1)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    order = np.argsort(along)
    counts = np.arange(fewest, len(known) - fewest + 1)
    between = along[order].cumsum()[counts - 1] ** 2 / (counts * (len(known) - counts))
    smaller, larger = sorted(np.split(order, [counts[between.argmax()]]), key=len)

    within = np.sqrt((along[smaller].var() * len(smaller) + along[larger].var() * len(larger)) / (len(known) - 2))
    is_distinct = abs(along[smaller].mean() - along[larger].mean()) > _GROUPS_APART * within
    apart = lengths(np.median(offsets[known[smaller]], axis=0) - np.median(offsets[known[larger]], axis=0))
    is_in_group[known[smaller]] = is_distinct and apart.max() > least_mm
    return is_in_group
