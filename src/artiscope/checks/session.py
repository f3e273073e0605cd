"""A session as the checks see it: frames of tracks or of audio, the tokens on them, and short stretches of both."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

STEP_SECONDS = 0.01
# Fewer tokens than this say more about their word than about their recording.
TELLING_TOKENS = 8
# A long recording is judged in pieces of about a sentence, so that it is checked as well as many short ones are.
_LONGEST_WHOLE_SECONDS = 10
_PIECE_SECONDS = 5
_TOUCHING_SECONDS = 0.002
_LEAST_TOUCHING = 0.4


@dataclass(frozen=True)
class Session:
    takes: list[str]  # in recording order
    speakers: np.ndarray  # (takes,)
    bounds: np.ndarray  # take t has the frames bounds[t]:bounds[t + 1]
    first_times: np.ndarray  # (takes,), of each one's first frame
    values: np.ndarray  # (frames, channels); NaN where missing
    tokens: pd.DataFrame  # as in the corpus stage's table, with the number of the `take` and the `time` of the middle
    cuts: np.ndarray | None = None  # the first frame of each stretch, and the end; by default every 5 s of a long take

    @classmethod
    def of(
        cls,
        takes: list[str],
        bounds: np.ndarray,
        first_times: np.ndarray,
        values: np.ndarray,
        tokens: pd.DataFrame,
        speakers: list[str] | None = None,
    ) -> Self:
        """From frames laid end to end, and the table of tokens."""
        numbers = pd.Index(takes).get_indexer(tokens.utterance)
        placed = tokens.assign(take_number=numbers, time=(tokens.start + tokens.end) / 2)[numbers >= 0]
        return cls(takes, np.array(speakers or [""] * len(takes)), bounds, first_times, values, placed)

    def at(self, takes: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(times, channels), between frames; NaN outside the recording."""
        local = (times - self.first_times[takes]) / STEP_SECONDS
        last = self.bounds[takes + 1] - self.bounds[takes] - 1
        inside = local.clip(0, last)
        below = inside.astype(int)
        before = self.values.take(self.bounds[takes] + below, axis=0)
        after = self.values.take(self.bounds[takes] + np.minimum(below + 1, last), axis=0)
        values = before + (inside - below)[:, None] * (after - before)
        values[np.abs(local - inside) > 0.5] = np.nan
        return values

    def frame_at(self, takes: np.ndarray, times: np.ndarray) -> np.ndarray:
        """The nearest frame within each take."""
        local = np.round((times - self.first_times[takes]) / STEP_SECONDS).astype(int)
        return (self.bounds[takes] + local).clip(self.bounds[takes], self.bounds[takes + 1] - 1)

    def frames_under(self, tokens: pd.DataFrame) -> np.ndarray:
        """True for each frame within any of the tokens."""
        takes = tokens.take_number.to_numpy()
        changes = np.zeros(len(self.values) + 1, int)
        np.add.at(changes, self.frame_at(takes, tokens.start.to_numpy()), 1)
        np.add.at(changes, self.frame_at(takes, tokens.end.to_numpy()), -1)
        return changes.cumsum()[:-1] > 0

    @cached_property
    def speech(self) -> pd.DataFrame:
        """The speech tokens that have a position, whatever word they are in, each with its `stretch`."""
        speech = self.tokens[(self.tokens.kind == "speech") & (self.tokens.end > self.tokens.start)]
        takes = speech.take_number.to_numpy()
        times = speech.time.to_numpy()
        has_position = np.isfinite(self.at(takes, times)).all(axis=1)
        return speech.assign(stretch=self.stretch_of_frame[self.frame_at(takes, times)])[has_position]

    @cached_property
    def speech_values(self) -> np.ndarray:
        """The values at the middle of each speech token."""
        return self.at(self.speech.take_number.to_numpy(), self.speech.time.to_numpy())

    @cached_property
    def is_labelled_throughout(self) -> bool:
        """False where only target phones are labelled, so that few tokens touch the next."""
        gaps = self.speech.start.shift(-1) - self.speech.end
        return bool((gaps.abs() < _TOUCHING_SECONDS).mean() >= _LEAST_TOUCHING)

    @cached_property
    def token_counts(self) -> np.ndarray:
        """Of speech, in each stretch."""
        return np.bincount(self.speech.stretch, minlength=len(self.stretches))

    @property
    def has_telling_stretches(self) -> bool:
        """False where the usual stretch has so few tokens that they say more about the word than the recording."""
        return bool(np.median(self.token_counts[self.token_counts > 0]) >= TELLING_TOKENS)

    @property
    def durations(self) -> np.ndarray:
        """Each take's, in seconds."""
        return np.diff(self.bounds) * STEP_SECONDS

    @cached_property
    def stretches(self) -> pd.DataFrame:
        """Each short take whole, and each long one in pieces."""
        cuts = self._even_cuts() if self.cuts is None else self.cuts
        takes = np.searchsorted(self.bounds, cuts[:-1], side="right") - 1
        frames = np.diff(cuts)
        starts = self.first_times[takes] + (cuts[:-1] - self.bounds[takes]) * STEP_SECONDS
        return pd.DataFrame(
            {
                "take_number": takes,
                "utterance": np.array(self.takes)[takes],
                "start": starts,
                "end": starts + (frames - 1) * STEP_SECONDS,
                "frames": frames,
                "is_whole": frames == np.diff(self.bounds)[takes],
            }
        )

    def _even_cuts(self) -> np.ndarray:
        cuts = []
        for first, frames in zip(self.bounds, np.diff(self.bounds), strict=False):
            seconds = frames * STEP_SECONDS
            pieces = round(seconds / _PIECE_SECONDS) if seconds > _LONGEST_WHOLE_SECONDS else 1
            cuts += list(first + np.arange(pieces) * frames // pieces)
        return np.array([*cuts, self.bounds[-1]])

    @cached_property
    def stretch_of_frame(self) -> np.ndarray:
        """The number of each frame's stretch."""
        return np.repeat(np.arange(len(self.stretches)), self.stretches.frames)
