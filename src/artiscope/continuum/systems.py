"""The paper's three systems: what each is trained on, and how it scores frames."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from artiscope.arrays import ArrayFile
from artiscope.config import Scale
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import Split
from artiscope.engines import Engine
from artiscope.errors import ArtiscopeError, listing
from artiscope.svm.model import Model
from artiscope.svm.training import train


@dataclass(frozen=True)
class Scores(ArrayFile):
    """A system's output for frames with known classes. Only the baseline sees frames off the continuum."""

    truth: np.ndarray
    speakers: np.ndarray
    output: np.ndarray  # the baseline's class, or the score of EXTR or REGR
    restricted: np.ndarray  # the baseline's class among those on the continuum; empty for the others


@dataclass(frozen=True)
class System:
    name: str  # baseline, extr or regr
    feature: str
    scale: Scale

    def training_set(self, frames: AudioFrames, split: Split) -> tuple[np.ndarray, np.ndarray]:
        values, classes = self.scale.values, frames.classes(self.feature, self.scale, split.training)
        if absent := [value for index, value in enumerate(values) if index not in classes]:
            raise ArtiscopeError(
                f"No training frame has the {self.feature} value {listing(absent)}. Add recordings, change "
                f"`continuum.features.{self.feature}.values`, or leave the feature out of the corpus's `features`."
            )
        if self.name == "baseline":
            # LIBSVM gives a tied vote to the class it met first, which must not depend on how the first file starts.
            by_class = np.argsort(classes, kind="stable")
            return split.scaled(frames, split.training[by_class]), classes[by_class]
        if self.name == "extr":
            ends = np.isin(classes, [0, len(values) - 1])
            return split.scaled(frames, split.training[ends]), classes[ends]
        on_continuum, codes = classes < len(values), np.array(self.scale.codes or range(1, len(values) + 1))
        return split.scaled(frames, split.training[on_continuum]), codes[classes[on_continuum]]

    def train(
        self,
        training_set: tuple[np.ndarray, np.ndarray],
        parameters: Mapping[str, float],
        *,
        engine: Engine,
        threads: int,
        memory_mb: int,
    ) -> tuple[Model, dict[str, Any]]:
        """The model, and a record of the fit."""
        model = train(
            *training_set,
            kind="svr" if self.name == "regr" else "svc",
            gamma=parameters["gamma"],
            c=parameters["c"],
            epsilon=parameters.get("epsilon", 0.0),
            engine=engine,
            threads=threads,
            memory_mb=memory_mb,
        )
        frames, vectors = len(training_set[1]), len(model.support_vectors)
        return model, {**parameters, "engine": model.engine, "training_frames": frames, "support_vectors": vectors}

    def score(self, model: Model, frames: AudioFrames, split: Split, rows: np.ndarray, threads: int) -> Scores:
        count, truth = len(self.scale.values), frames.classes(self.feature, self.scale, rows)
        if not (truth < count).any():
            raise ArtiscopeError(
                f"The test or calibration speakers have no frame on the {self.feature} continuum. Choose others."
            )
        if self.name != "baseline":
            rows, truth = rows[truth < count], truth[truth < count]
        values = model.decision_values(split.scaled(frames, rows), threads=threads)
        if self.name == "baseline":
            return Scores(truth, frames.speaker_of[rows], model.vote(values), model.vote(values, among=range(count)))
        return Scores(truth, frames.speaker_of[rows], score_direction(model) * values[:, 0], np.empty(0))


def score_direction(model: Model) -> int:
    """The sign that makes a score rise towards the last value. LIBSVM's is positive for the class it met first."""
    return -1 if model.kind == "svc" and model.labels[0] < model.labels[1] else 1
