"""One system for one feature: what it is trained on, and how it is fitted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from artiscope.continuum.frames import AudioFrames, class_names
from artiscope.continuum.settings import ONE_OVER_WIDTH, Scale
from artiscope.continuum.split import Split
from artiscope.continuum.systems import OFF_CONTINUUM, System
from artiscope.english import listing
from artiscope.errors import ArtiscopeError
from artiscope.svm.engines import Engine
from artiscope.svm.model import Model
from artiscope.svm.training import train


@dataclass(frozen=True)
class FeatureSystem:
    system: System
    feature: str
    scale: Scale

    @property
    def targets(self) -> dict[str, float]:
        """The score that the system is trained to give each value."""
        values = self.scale.values
        if self.system.kind == "svr":
            return dict(zip(values, self.scale.codes or range(1, len(values) + 1), strict=True))
        return {values[0]: -1, values[-1]: 1} if self.system.gives_scores else {}

    def training_set(self, frames: AudioFrames, split: Split) -> tuple[np.ndarray, np.ndarray]:
        """The scaled vectors that the system learns from, and their classes or target scores."""
        values = self.scale.values
        classes = frames.labels.classes(self.feature, self.scale, split.training)
        if absent := [value for index, value in enumerate(values) if index not in classes]:
            raise ArtiscopeError(
                f"No training frame has the {self.feature} value {listing(absent)}. Add recordings, change "
                f"`continuum.features.{self.feature}.values`, or leave the feature out of the corpus's `features`."
            )
        wanted = self.system.training_classes(values, list(OFF_CONTINUUM))
        chosen = np.flatnonzero(np.isin(classes, [class_names(self.scale).index(name) for name in wanted]))
        if not self.system.gives_scores:
            # LIBSVM gives a tied vote to the class it met first, which must not depend on how the first file starts.
            chosen = chosen[np.argsort(classes[chosen], kind="stable")]
        targets = classes[chosen]
        if self.system.kind == "svr":
            targets = np.array(list(self.targets.values()))[targets]
        return split.scaled(frames, split.training[chosen]), targets

    def train(
        self,
        training_set: tuple[np.ndarray, np.ndarray],
        parameters: Mapping[str, Any],
        *,
        engine: Engine,
        threads: int,
        memory_mb: int,
    ) -> tuple[Model, dict[str, Any]]:
        """The model, and a record of the fit."""
        vectors, targets = training_set
        if parameters["gamma"] == ONE_OVER_WIDTH:
            parameters = {**parameters, "gamma": 1 / vectors.shape[1]}
        model = train(
            vectors,
            targets,
            kind=self.system.kind,
            gamma=parameters["gamma"],
            c=parameters["c"],
            epsilon=parameters.get("epsilon", 0.0),
            engine=engine,
            threads=threads,
            memory_mb=memory_mb,
        )
        sizes = {"training_frames": len(targets), "support_vectors": len(model.support_vectors)}
        return model, {**parameters, "engine": model.engine, **sizes}


def score_direction(model: Model) -> int:
    """The sign that makes a score rise towards the last value. LIBSVM's is positive for the class it met first."""
    return -1 if model.kind == "svc" and model.labels[0] < model.labels[1] else 1
