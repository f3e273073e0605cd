"""Trained continuums, loaded together and applied to a recording."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from artiscope.acoustics.choice import open_front_end
from artiscope.acoustics.front_end import FrontEnd, Piece, frame_count, pieces
from artiscope.acoustics.sound import Sound
from artiscope.continuum.description import ModelDescription, load_described
from artiscope.continuum.scaling import rescale
from artiscope.continuum.systems import SCORING
from artiscope.continuum.token_scores import middle_frames, score_columns
from artiscope.errors import FileError
from artiscope.support.progress import Progress
from artiscope.svm.model import Model
from artiscope.svm.model_file import Parsed
from artiscope.svm.panel import Panel

# Pieces are gathered first, so that every thread has work.
_BATCH_FRAMES = 4000


@dataclass(frozen=True)
class Continuums:
    models: list[Model]
    descriptions: list[ModelDescription]
    front_end: FrontEnd
    threads: int | None
    panels: list[tuple[list[int], Panel]]  # the models that scale the vectors alike, by their numbers

    @classmethod
    def load(cls, paths: Iterable[Path], threads: int | None = None, encoder: Path | None = None) -> Self:
        """`encoder` is the folder of the front end's files, if they are not where the models say."""
        models: list[Model] = []
        descriptions: list[ModelDescription] = []
        parsed: Parsed = {}
        for path in paths:
            model, description = load_described(path, parsed)
            if descriptions and description.hearing != descriptions[0].hearing:
                raise FileError(
                    path, "it has another front end than the other models", "Keep them in separate folders."
                )
            models.append(model)
            descriptions.append(description)
        parsed.clear()
        alike = defaultdict(list)
        # By name, so that the order in which they were given does not change the rounding.
        for number, description in sorted(enumerate(descriptions), key=lambda each: (each[1].feature, each[1].system)):
            alike[*description.low, *description.high].append(number)
        panels = [(numbers, Panel([models[number] for number in numbers])) for numbers in alike.values()]
        return cls(models, descriptions, open_front_end(descriptions[0].front_end, threads, encoder), threads, panels)

    def require_audible(self, sound: Sound, path: Path) -> None:
        """Raise `FileError` if the sound lacks frequencies that the models were trained on."""
        sound.require_bandwidth(path, self.descriptions[0].bandwidth_hz or 0, "the models were trained up to")

    def outputs(self, sound: Sound, wanted: np.ndarray | None = None, made: Iterable[Piece] = ()) -> np.ndarray:
        """(frames, models): a score, or the number of the baseline's class. Frames that are not `wanted` are NaN.

        `made` are the sound's vectors, if they are at hand as the models hear it.
        """
        count = frame_count(sound.length)
        is_wanted = np.ones(count, bool) if wanted is None else np.isin(np.arange(count), wanted)
        outputs = np.full((count, len(self.models)), np.nan)
        progress = Progress(sound.seconds, "Scores")
        batch: list[Piece] = []
        for piece in made or pieces(self.front_end, sound, self.descriptions[0].hearing):
            batch.append(piece)
            first = batch[0].first
            after = piece.first + len(piece.own)
            if after - first >= _BATCH_FRAMES or after == count:
                rows = [np.flatnonzero(is_wanted[each.first : each.first + len(each.own)]) for each in batch]
                vectors = np.vstack([each.with_context(own) for each, own in zip(batch, rows, strict=True)])
                outputs[first:after][is_wanted[first:after]] = self._apply(vectors)
                batch = []
            progress.advance(piece.seconds)
        return outputs

    def _apply(self, vectors: np.ndarray) -> np.ndarray:
        outputs = np.empty((len(vectors), len(self.models)))
        for numbers, panel in self.panels:
            scaling = self.descriptions[numbers[0]]
            scaled = rescale(vectors.copy(), np.array(scaling.low), np.array(scaling.high))
            for number, values in zip(numbers, panel.decision_values(scaled, self.threads), strict=True):
                description = self.descriptions[number]
                is_score = description.system in SCORING
                outputs[:, number] = (
                    description.direction * values[:, 0] if is_score else self.models[number].vote(values)
                )
        return outputs

    def token_scores(self, tokens: pd.DataFrame, outputs: np.ndarray) -> pd.DataFrame:
        """The score and class of each system that gives scores, for the tokens that lie in the recording."""
        frames = middle_frames(tokens, len(outputs))
        scoring = [(index, each) for index, each in enumerate(self.descriptions) if each.system in SCORING]
        return pd.concat([score_columns(each, frames, outputs[frames, index]) for index, each in scoring], axis=1)
