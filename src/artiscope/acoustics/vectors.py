"""The vectors of some utterances, end to end."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from artiscope.acoustics.front_end import FrontEnd
from artiscope.acoustics.mfcc import Mfcc
from artiscope.arrays import ArrayFile

MFCC = Mfcc()
FRONT_ENDS: dict[str, FrontEnd] = {MFCC.name: MFCC}


@dataclass(frozen=True)
class Vectors(ArrayFile):
    front_end_name: str
    utterances: list[str]
    bounds: np.ndarray  # utterance u has the frames bounds[u]:bounds[u + 1]
    values: np.ndarray  # (frames, the front end's width)

    @classmethod
    def of(cls, front_end: FrontEnd, by_utterance: dict[str, np.ndarray]) -> Self:
        bounds = np.cumsum([0, *map(len, by_utterance.values())])
        return cls(front_end.name, list(by_utterance), bounds, np.concatenate(list(by_utterance.values())))

    @property
    def front_end(self) -> FrontEnd:
        return FRONT_ENDS[self.front_end_name]

    def with_context(self, rows: np.ndarray) -> np.ndarray:
        """Those frames, each between its neighbours. At the edge of an utterance, the last frame is repeated."""
        reach = self.front_end.context_frames
        utterances = np.searchsorted(self.bounds, rows, side="right") - 1
        first = self.bounds[utterances, None]
        last = self.bounds[utterances + 1, None] - 1
        neighbours = np.clip(rows[:, None] + np.arange(-reach, reach + 1), first, last)
        return self.values[neighbours].reshape(len(rows), neighbours.shape[1] * self.values.shape[1])
