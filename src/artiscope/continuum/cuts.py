"""Turning scores back into classes through ascending cut points.

Line up the distinct scores in order. A *gap* is a place for a cut: gap g has the g lowest scores below it. Each class
gets the scores from one gap, its *start*, to a later one, its *end*, where the next class starts. The best cuts are
found class by class, keeping for every gap the best way to share out the scores below it (dynamic programming).
"""

from collections import deque
from collections.abc import Mapping

import numpy as np


def classify(scores: np.ndarray, cuts: np.ndarray | list[float]) -> np.ndarray:
    """Each score's class, from 0. A score on a cut belongs to the class above."""
    return np.searchsorted(cuts, scores, side="right")


def best_cuts(
    scores: np.ndarray,
    truth: np.ndarray,
    classes: int,
    recalled: Mapping[int, int] | None = None,
    *,
    balanced: bool = False,
) -> np.ndarray:
    """The cuts that classify the most frames correctly, or if `balanced`, that give the best mean over the classes.

    `recalled` asks for that many correct frames of some classes. Coming closest to those counts, in total, goes
    before accuracy.
    """
    distinct, rank = np.unique(scores, return_inverse=True)
    # Missing a count by one frame costs more than all the frames are worth.
    penalty = len(scores) + 1

    # worth[g]: the most that the classes so far can make of the scores below gap g. With no class, only gap 0 will do.
    worth = np.r_[0.0, np.full(len(distinct), -np.inf)]
    best_starts = []
    for label in range(classes):
        frames_at_score = np.bincount(rank[truth == label], minlength=len(distinct))
        frames_below = np.r_[0, frames_at_score.cumsum()]
        if balanced:
            frames_below = frames_below / max(frames_below[-1], 1)
        if recalled and label in recalled:
            worth, starts = _add_matched_class(worth, frames_below, recalled[label], penalty)
        else:
            worth, starts = _add_class(worth, frames_below)
        best_starts.append(starts)

    # The last class ends at the last gap. Its start is the end of the class before, and so on down.
    gap = len(distinct)
    gaps = []
    for starts in reversed(best_starts[1:]):
        gap = starts[gap]
        gaps.append(gap)
    halfway = (distinct[:-1] + distinct[1:]) / 2
    score_at_gap = np.r_[distinct[0] - 1, halfway, distinct[-1] + 1]
    return score_at_gap[gaps[::-1]]


def _add_class(worth: np.ndarray, frames_below: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each end of a class that is worth its correct frames: the new worth, and the best start."""
    starts = _running_argmax(worth - frames_below)
    correct = frames_below - frames_below[starts]
    return worth[starts] + correct, starts


def _add_matched_class(
    worth: np.ndarray, frames_below: np.ndarray, target: int, penalty: int
) -> tuple[np.ndarray, np.ndarray]:
    """The same, for a class that is worth `correct - penalty * |correct - target|`.

    For a given end, early starts recall more than the target, and late ones no more. Take the best of each kind.
    """

    def worth_with(starts: np.ndarray) -> np.ndarray:
        correct = frames_below - frames_below[starts]
        return worth[starts] + correct - penalty * np.abs(correct - target)

    first_late_start = np.searchsorted(frames_below, frames_below - target)
    last_early_start = (first_late_start - 1).clip(0)
    # A start loses the frames below it. Each costs 1, and moves the count towards the target or away from it.
    early = _running_argmax(worth - (1 - penalty) * frames_below)[last_early_start]
    late = _window_argmax(worth - (1 + penalty) * frames_below, first_late_start)
    starts = np.where(worth_with(early) > worth_with(late), early, late)
    return worth_with(starts), starts


def _running_argmax(values: np.ndarray) -> np.ndarray:
    """For each position, where the largest value up to there is."""
    largest_so_far = np.maximum.accumulate(values)
    is_record = np.r_[True, values[1:] > largest_so_far[:-1]]
    record_positions = np.where(is_record, np.arange(len(values)), 0)
    return np.maximum.accumulate(record_positions)


def _window_argmax(values: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """For each position, where the largest value from `firsts[position]` up to there is. `firsts` never falls."""
    numbers = values.tolist()
    contenders: deque[int] = deque()  # positions in the window that no later one beats
    largest = []
    for position, first in enumerate(firsts.tolist()):
        while contenders and numbers[contenders[-1]] < numbers[position]:
            contenders.pop()
        contenders.append(position)
        while contenders[0] < first:
            contenders.popleft()
        largest.append(contenders[0])
    return np.array(largest)
