"""Sensors that have moved: at one point of the session, in a group of takes scattered through it, or in odd takes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from artiscope.checks.offsets import Offsets, lengths, noise_of, running_median

STEP_MM = 3.3
# Sensors that all move together look like a change of posture, which can be this large.
POSTURE_STEP_MM = 6.0
STRAY_MM = 7.0
FEWEST_ON_A_SIDE = 3
_WINDOW = 5
_STANDARD_ERRORS = 5
_WANTED_ERROR_MM = 0.65
_LEAST_SHARE_IN_CONTROL = 1 / 3
# Halving a single cloud of points puts the halves 2.7 to 3.5 of their own standard deviations apart.
_GROUPS_APART = 5


class Shift(NamedTuple):
    moved: np.ndarray  # positions in `Offsets.stretches`
    sizes: np.ndarray  # (sensors,), mm; 0 for a sensor that stays


def step_sizes(offsets: Offsets) -> tuple[np.ndarray, np.ndarray]:
    """(stretches, sensors): the step in mm just before each stretch, and whether it is beyond doubt."""
    window = _window(offsets)
    whole, own, control = (_steps(series, window) for series in (offsets.whole, offsets.own, offsets.control))
    # The standard error of a difference of two medians, which have fewer stretches near the ends.
    before = np.arange(len(whole)).clip(1, window)
    after = np.arange(len(whole), 0, -1).clip(1, window)
    error = np.sqrt(np.pi / 2 * (1 / before + 1 / after))[:, None]
    is_clear = _is_clear(offsets, whole, own, control, error * noise_of(offsets.whole), error * noise_of(offsets.own))
    return np.nan_to_num(np.minimum(lengths(whole), lengths(own))), is_clear


def find_steps(offsets: Offsets) -> list[Shift]:
    """For each step, the stretches from there to the next one."""
    window = _window(offsets)
    _, is_clear = step_sizes(offsets)
    sizes = np.where(is_clear, lengths(_steps(offsets.whole, window)), 0)
    starts = {}
    while sizes.any():
        roughly = int(sizes.max(axis=1).argmax())
        start = _exact_start(offsets.own, roughly, window)
        starts[start] = sizes[roughly].copy()
        sizes[max(start - window + 1, 0) : start + window] = 0
        sizes[roughly] = 0
    edges = [*sorted(starts), len(sizes)]
    return [Shift(np.arange(start, end), starts[start]) for start, end in pairwise(edges)]


def find_group(offsets: Offsets) -> Shift | None:
    """The smaller of two distinct groups, whatever their order, as when two speakers' files are sorted by item."""
    points = offsets.own.reshape(len(offsets.own), -1)
    centred = points - points.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    order = np.argsort(along)
    count = _best_split(along[order, None], FEWEST_ON_A_SIDE)
    smaller, larger = sorted((order[:count], order[count:]), key=len)
    within = np.sqrt((along[smaller].var() * len(smaller) + along[larger].var() * len(larger)) / (len(along) - 2))
    if abs(along[smaller].mean() - along[larger].mean()) < _GROUPS_APART * within:
        return None

    def difference(series: np.ndarray) -> np.ndarray:
        return np.median(series[smaller], axis=0) - np.median(series[larger], axis=0)

    error = np.sqrt(np.pi / 2 * (1 / len(smaller) + 1 / len(larger)))
    whole = difference(offsets.whole)
    errors = [error * noise_of(series[np.sort(larger)]) for series in (offsets.whole, offsets.own)]
    is_clear = _is_clear(offsets, whole, difference(offsets.own), difference(offsets.control), *errors)
    return Shift(np.sort(smaller), np.where(is_clear, lengths(whole), 0)) if is_clear.any() else None


def stray_distances(offsets: Offsets) -> np.ndarray:
    """(stretches, sensors): mm from the neighbouring stretches, for a sensor that is clearly astray; else 0."""
    series = (offsets.whole, offsets.own, offsets.control)
    whole, own, control = (each - running_median(each, 4 * _WINDOW + 1, center=True) for each in series)
    is_far = np.minimum(lengths(whole), lengths(own)) > STRAY_MM
    errors = [1.5 * noise_of(each) for each in (offsets.whole, offsets.own)]
    return np.where(is_far & _is_clear(offsets, whole, own, control, *errors), lengths(whole), 0)


def _is_clear(
    offsets: Offsets,
    whole: np.ndarray,
    own: np.ndarray,
    control: np.ndarray,
    whole_error: np.ndarray,
    own_error: np.ndarray,
) -> np.ndarray:
    size = lengths(whole)
    alone = (size > STEP_MM) & (lengths(own) > np.maximum(STEP_MM, _STANDARD_ERRORS * own_error))
    together = size > np.maximum(POSTURE_STEP_MM, _STANDARD_ERRORS * whole_error)
    least_in_control = np.maximum(_LEAST_SHARE_IN_CONTROL * size, STEP_MM if offsets.has_few_tokens else 0)
    # False, too, where there are no other frames to tell.
    is_absent_in_control = (control * whole).sum(axis=-1) < least_in_control * size
    return (alone | together) & ~is_absent_in_control


def _window(offsets: Offsets) -> int:
    """Takes of a few tokens are noisy, so more of them are needed on each side."""
    needed = np.pi * (noise_of(offsets.own).max() / _WANTED_ERROR_MM) ** 2
    return int(max(min(np.ceil(needed), 5 * _WINDOW, len(offsets.own) // 3), _WINDOW))


def _steps(series: np.ndarray, window: int) -> np.ndarray:
    up_to_here = running_median(series, window, least=FEWEST_ON_A_SIDE)
    from_here = running_median(series[::-1], window, least=FEWEST_ON_A_SIDE)[::-1]
    steps = np.full(series.shape, np.nan)
    steps[1:] = from_here[1:] - up_to_here[:-1]
    return steps


def _exact_start(series: np.ndarray, roughly: int, window: int) -> int:
    """Medians show a step for several stretches on either side of it."""
    first = max(roughly - window, 0)
    nearby = series[first : roughly + window]
    return first + _best_split(nearby.reshape(len(nearby), -1), 1)


def _best_split(points: np.ndarray, fewest: int) -> int:
    """How many of the points, from the first, make the first of two groups with the least variance within them."""
    counts = np.arange(fewest, len(points) - fewest + 1)
    sums = (points - points.mean(axis=0)).cumsum(axis=0)[counts - 1]
    between = (sums**2).sum(axis=1) / (counts * (len(points) - counts))
    return int(counts[between.argmax()])
