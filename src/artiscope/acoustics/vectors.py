"""The vectors of some utterances, end to end. They stay on disk, since an encoder's take 1 GB an hour."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from artiscope.acoustics.front_end import Hearing, Piece, with_context
from artiscope.acoustics.mfcc import CEPSTRA, Mfcc
from artiscope.support.files import StrPath, read_json

INDEX = "index.json"
VALUES = "values.f32"
STATIC = "cepstra.f32"


@dataclass(frozen=True)
class Vectors:
    hearing: Hearing
    utterances: list[str]
    bounds: np.ndarray  # utterance u has the frames bounds[u]:bounds[u + 1]
    values: np.ndarray  # (frames, the front end's width)
    cepstra: np.ndarray  # (frames, 13): the checks use these, whatever the front end

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        """From the folder that `extract_vectors` wrote. The values stay on disk until they are read."""
        index = read_json(Path(folder, INDEX))
        hearing = Hearing(**index["hearing"])
        bounds = np.array(index["bounds"])
        values = np.memmap(Path(folder, VALUES), np.float32, "r", shape=(bounds[-1], hearing.front_end["width"]))
        cepstra = np.memmap(Path(folder, STATIC), np.float32, "r", shape=(bounds[-1], CEPSTRA))
        return cls(hearing, index["utterances"], bounds, values, cepstra)

    def pieces_of(self, utterance: str) -> Iterator[Piece]:
        """As `front_end.pieces` would make them again."""
        number = self.utterances.index(utterance)
        own = self.values[self.bounds[number] : self.bounds[number + 1]]
        reach = self.hearing.front_end["context_frames"]
        for first in range(0, len(own), Mfcc.piece_frames):
            rows = np.arange(first - reach, min(first + Mfcc.piece_frames, len(own)) + reach)
            yield Piece(first, np.asarray(own[rows.clip(0, len(own) - 1)]), reach)

    def with_context(self, rows: np.ndarray) -> np.ndarray:
        """Those frames, each between its neighbours. At the edge of an utterance, the last frame is repeated."""
        utterances = np.searchsorted(self.bounds, rows, side="right") - 1
        first = self.bounds[utterances, None]
        last = self.bounds[utterances + 1, None] - 1
        return with_context(self.values, rows, self.hearing.front_end["context_frames"], first, last)
