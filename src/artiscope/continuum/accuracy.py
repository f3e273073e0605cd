"""Accuracies on the test speakers, with intervals from resampling them."""

from typing import Any, NamedTuple

import numpy as np

from artiscope.continuum.intervals import FEWEST_SPEAKERS, interval, speaker_resamples


class Accuracy(NamedTuple):
    frames: int
    percent: np.ndarray  # as measured, then in each resample


class TestSpeakers:
    """The test speakers, and resamples of them that every system shares, so that differences are paired."""

    def __init__(self, speakers: np.ndarray, seed: int) -> None:
        self.codes = np.unique(speakers)
        self.count = len(self.codes)
        as_measured = np.ones(self.count)
        self.repeats = np.vstack([as_measured, speaker_resamples(self.count, seed)])

    def accuracies(
        self, truth: np.ndarray, predicted: np.ndarray, speakers: np.ndarray, names: list[str]
    ) -> dict[str, Accuracy]:
        """For each class, for all the frames (`no_nil`), and as the mean over the classes (`balanced`)."""
        right = truth == predicted
        frames = self._counts(truth, speakers, len(names))
        correct = self._counts(truth[right], speakers[right], len(names))
        with np.errstate(invalid="ignore"):
            recalls = 100 * correct / frames
            overall = 100 * correct.sum(axis=1) / frames.sum(axis=1)
        present = frames[0] > 0
        measures = {name: Accuracy(int(frames[0, label]), recalls[:, label]) for label, name in enumerate(names)}
        measures["no_nil"] = Accuracy(len(truth), overall)
        measures["balanced"] = Accuracy(len(truth), recalls[:, present].mean(axis=1))
        return measures

    def _counts(self, classes: np.ndarray, speakers: np.ndarray, class_count: int) -> np.ndarray:
        """The frames of each class, as measured and in each resample."""
        by_speaker = np.zeros((self.count, class_count))
        np.add.at(by_speaker, (np.searchsorted(self.codes, speakers), classes), 1)
        return self.repeats @ by_speaker

    def cells(self, accuracy: Accuracy, compared_with: Accuracy | None, note: str) -> dict[str, Any]:
        """An accuracy and its difference from another, with their intervals, as cells of the table."""
        difference = accuracy.percent - (compared_with.percent if compared_with else np.nan)
        low, high = interval(accuracy.percent[1:], self.count)
        difference_low, difference_high = interval(difference[1:], self.count)
        if self.count < FEWEST_SPEAKERS:
            note += f" No interval: too few test speakers ({self.count}; {FEWEST_SPEAKERS} needed)."
        elif np.isnan(low):
            note += " No interval: too few test speakers have these values."
        return {
            "frames": accuracy.frames,
            "accuracy": accuracy.percent[0],
            "low": low,
            "high": high,
            "difference": difference[0],
            "difference_low": difference_low,
            "difference_high": difference_high,
            "note": note.strip(),
        }
