"""What a corpus's models make of its frames. They share most support vectors, so they are applied in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from artiscope.continuum.fitting import FeatureSystem, score_direction
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import Split, in_chunks
from artiscope.errors import ArtiscopeError
from artiscope.support.arrays import ArrayFile
from artiscope.support.files import StrPath
from artiscope.svm.model import Model
from artiscope.svm.panel import Panel


class Fitted(NamedTuple):
    system: FeatureSystem
    model: Model
    sha256: str = ""  # of its file, if it has one


@dataclass(frozen=True)
class Scores(ArrayFile):
    """Only the baseline sees frames off the continuum."""

    truth: np.ndarray
    speakers: np.ndarray
    output: np.ndarray  # the baseline's class, or the score of EXTR or REGR
    restricted: np.ndarray  # the baseline's class among those on the continuum; empty for the others


@dataclass(frozen=True)
class Answers(ArrayFile):
    """One model's, for the frames that it was asked about."""

    rows: np.ndarray
    output: np.ndarray  # these two as in `Scores`
    restricted: np.ndarray
    direction: int
    model_sha256: str

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where those frames are among the answers."""
        order = np.argsort(self.rows)
        return order[np.searchsorted(self.rows, rows, sorter=order)]

    def scores(self, system: FeatureSystem, frames: AudioFrames, rows: np.ndarray) -> Scores:
        """The answers for those frames, beside the truth."""
        truth = frames.labels.classes(system.feature, system.scale, rows)
        on_continuum = truth < len(system.scale.values)
        if not on_continuum.any():
            raise ArtiscopeError(
                f"The test or calibration speakers have no frame on the {system.feature} continuum. Choose others."
            )
        if system.system.gives_scores:
            rows = rows[on_continuum]
            truth = truth[on_continuum]
        places = self.places(rows)
        restricted = self.restricted if system.system.gives_scores else self.restricted[places]
        return Scores(truth, frames.labels.speaker_of[rows], self.output[places], restricted)


def answers_file(folder: StrPath, system: FeatureSystem) -> Path:
    """Where a system's answers are kept."""
    return Path(folder, f"{system.feature}-{system.system.name}.npz")


def answer_for_corpus(
    fitted: Sequence[Fitted], frames: AudioFrames, split: Split, token_rows: np.ndarray, threads: int
) -> list[Answers]:
    """Every model answers for the test frames. Those that give scores also do for calibration, and for the tokens."""
    tested = _decisions(fitted, frames, split, split.test, threads)
    scoring = [each for each in fitted if each.system.system.gives_scores]
    further_rows = np.setdiff1d(np.union1d(split.calibration, token_rows), split.test)
    further = iter(_decisions(scoring, frames, split, further_rows, threads))
    answers = []
    for each, values in zip(fitted, tested, strict=True):
        if each.system.system.gives_scores:
            answers.append(_answers(each, np.r_[split.test, further_rows], np.vstack([values, next(further)])))
        else:
            answers.append(_answers(each, split.test, values))
    return answers


def answer(fitted: Fitted, frames: AudioFrames, split: Split, rows: np.ndarray, threads: int) -> Answers:
    """One model's answers for those frames."""
    return _answers(fitted, rows, _decisions([fitted], frames, split, rows, threads)[0])


def _decisions(
    fitted: Sequence[Fitted], frames: AudioFrames, split: Split, rows: np.ndarray, threads: int
) -> list[np.ndarray]:
    """For each model, (rows, pairs of classes)."""
    panel = Panel([each.model for each in fitted])
    chunks = [panel.decision_values(split.scaled(frames, part), threads) for part in in_chunks(rows)]
    return [np.vstack(own) for own in zip(*chunks, strict=True)]


def _answers(fitted: Fitted, rows: np.ndarray, decisions: np.ndarray) -> Answers:
    system, model, sha256 = fitted
    direction = score_direction(model)
    if system.system.gives_scores:
        return Answers(rows, direction * decisions[:, 0], np.empty(0), direction, sha256)
    restricted = model.vote(decisions, among=range(len(system.scale.values)))
    return Answers(rows, model.vote(decisions), restricted, direction, sha256)
