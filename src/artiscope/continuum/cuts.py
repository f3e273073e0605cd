"""Turning scores back into classes through ascending cut points."""

from collections import deque
from collections.abc import Mapping

import numpy as np


def classify(scores: np.ndarray, cuts: np.ndarray | list[float]) -> np.ndarray:
    return np.searchsorted(cuts, scores, side="right")


def best_cuts(
    scores: np.ndarray, truth: np.ndarray, classes: int, recalled: Mapping[int, int] | None = None
) -> np.ndarray:
    """The cuts that classify the most frames correctly, found exactly by dynamic programming.

    `recalled` asks for that many correct frames of some classes. Coming closest to those counts, in total, goes
    before accuracy.
    """
    distinct, position = np.unique(scores, return_inverse=True)
    # best[p]: the best value of giving the p lowest distinct scores to the classes so far.
    best = np.r_[0.0, np.full(len(distinct), -np.inf)]
    starts = []
    for label in range(classes):
        below = np.r_[0, np.bincount(position[truth == label], minlength=len(distinct)).cumsum()]
        if recalled and label in recalled:
            best, start = _extend_matching(best, below, recalled[label], penalty=len(scores) + 1)
        else:
            start = _running_argmax(best - below)
            best = (best - below)[start] + below
        starts.append(start)
    ends = [len(distinct)]
    for start in starts[:0:-1]:
        ends.append(start[ends[-1]])
    between = np.r_[distinct[0] - 1, (distinct[:-1] + distinct[1:]) / 2, distinct[-1] + 1]
    return between[ends[:0:-1]]


def _running_argmax(values: np.ndarray) -> np.ndarray:
    rises = np.r_[True, values[1:] > np.maximum.accumulate(values)[:-1]]
    return np.maximum.accumulate(np.where(rises, np.arange(len(values)), 0))


def _extend_matching(best: np.ndarray, below: np.ndarray, target: int, penalty: int) -> tuple[np.ndarray, np.ndarray]:
    """Add a class whose span is worth `correct - penalty * |correct - target|`.

    For a given end, the starts before `first_short` recall too many and the others no more than the target.
    """
    first_short = np.searchsorted(below, below - target)
    over = _running_argmax(best - (1 - penalty) * below)[(first_short - 1).clip(0)]
    short = _window_argmax((best - (1 + penalty) * below).tolist(), first_short.tolist())
    options = np.array([short, over])
    correct = below - below[options]
    values = best[options] + correct - penalty * np.abs(correct - target)
    return values.max(axis=0), np.where(values[1] > values[0], over, short)


def _window_argmax(values: list[float], firsts: list[int]) -> list[int]:
    """For each end, the argmax over firsts[end]..end, where `firsts` never falls."""
    window: deque[int] = deque()
    result = []
    for end, first in enumerate(firsts):
        while window and values[window[-1]] < values[end]:
            window.pop()
        window.append(end)
        while window[0] < first:
            window.popleft()
        result.append(window[0])
    return result
