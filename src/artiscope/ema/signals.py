"""The channels as they are analysed, frame by frame: cleaned, and with any that are derived."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from artiscope.ema.frames import Frames
from artiscope.ema.timeline import Timeline
from artiscope.ema.units import units_of
from artiscope.phonetics.channels import Channel


@dataclass(frozen=True)
class Signals(Timeline):
    channels: list[Channel]
    replaced: list[str]  # coordinates that give way to a derived channel in 1D
    stand_ins: list[str]  # that channel, for each of them
    values: np.ndarray  # (frames, channels); NaN where missing or cut
    unit_bounds: np.ndarray

    @classmethod
    def of(cls, frames: Frames, unit_bounds: np.ndarray) -> Self:
        """The frames' own channels, before any is derived."""
        timeline = (frames.utterances, frames.bounds, frames.first_frames)
        return cls(*timeline, frames.channels, [], [], frames.by_channel, unit_bounds)

    def replacing(self, coordinates: list[str], stand_in: str) -> Self:
        """With those coordinates giving way to the channel `stand_in` in 1D."""
        stand_ins = [*self.stand_ins, *[stand_in] * len(coordinates)]
        return replace(self, replaced=[*self.replaced, *coordinates], stand_ins=stand_ins)

    @property
    def frame_units(self) -> np.ndarray:
        """The number of each frame's unit."""
        return np.repeat(np.arange(len(self.unit_bounds) - 1), np.diff(self.unit_bounds))

    def units_of(self, tokens: pd.DataFrame) -> np.ndarray:
        """The number of each token's unit."""
        return units_of(self, self.unit_bounds, tokens)

    def at(self, tokens: pd.DataFrame, point: float, lag: float = 0.0) -> np.ndarray:
        """(tokens, channels), `lag` seconds after that share of each token. NaN where there is no signal."""
        times = tokens.start + point * (tokens.end - tokens.start) + lag
        return self.read(self.values, self.numbers(tokens.utterance), times.to_numpy())[0]
