"""A speaker held in memory, and the accidents of a lab planted in it. The tests use this too."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from artiscope.checks.verdicts import SessionError
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.stage import index_tracks
from artiscope.ema.extraction import extract_frames
from artiscope.ema.frames import Frames
from artiscope.ema.quality import Quality, check_quality
from artiscope.ema.settings import Smoothing, Speaker
from artiscope.ema.timeline import FRAME_RATE
from artiscope.workflow.loading import load_config

Takes = np.ndarray  # their numbers
_BY_FRAME = ("positions", "column_values", "unused_lateral", "roughness", "head_misfit")


@dataclass(frozen=True)
class Recorded:
    frames: Frames
    utterances: pd.DataFrame
    tokens: pd.DataFrame
    phones: pd.DataFrame

    @classmethod
    def read(cls, folder: Path, **settings: Any) -> Self:
        speaker = load_config({"speakers": [{"name": "lab", "source": str(folder), **settings}]}).speakers[0]
        ledger = Ledger("lab")
        corpus = index_tracks(folder, speaker, ledger, None)
        frames = extract_frames(folder, corpus.utterances, speaker, Smoothing(), ledger)
        return cls(frames, corpus.utterances, corpus.tokens, corpus.phones.assign(is_stated=False))

    def __len__(self) -> int:
        return len(self.frames.utterances)

    def checked(self, **settings: Any) -> Quality | SessionError:
        speaker = Speaker(name="lab", source="memory", **settings)
        try:
            return check_quality(self.frames, self.utterances, self.tokens, self.phones, speaker, Ledger("lab"))
        except SessionError as stop:
            return stop

    def part(self, first: float, last: float = 1.0) -> Takes:
        """The takes between two shares of the session."""
        return np.arange(round(first * len(self)), round(last * len(self)))

    def scattered(self, count: int, seed: int) -> Takes:
        return np.sort(np.random.default_rng(seed).choice(len(self), count, replace=False))

    def names(self, takes: Takes) -> list[str]:
        return [self.frames.utterances[take] for take in takes]

    def subset(self, takes: Takes) -> Self:
        return self._of_takes(takes, self.names(takes))

    def repeated(self, times: int) -> Self:
        takes = np.tile(np.arange(len(self)), times)
        return self._of_takes(takes, [f"take{number}" for number in range(len(takes))])

    def _of_takes(self, takes: Takes, names: list[str]) -> Self:
        old = self.frames
        rows = np.concatenate([np.arange(old.bounds[take], old.bounds[take + 1]) for take in takes])
        by_frame = {key: getattr(old, key)[rows] for key in _BY_FRAME}
        bounds = np.cumsum([0, *np.diff(old.bounds)[takes]])
        frames = replace(old, utterances=names, bounds=bounds, first_frames=old.first_frames[takes], **by_frame)
        renaming = pd.DataFrame({"utterance": self.names(takes), "new": names})
        tokens = renaming.merge(self.tokens).drop(columns="utterance").rename(columns={"new": "utterance"})
        return replace(self, frames=frames, tokens=tokens, utterances=pd.DataFrame({"utterance": names, "keep": False}))

    def joined(self) -> Self:
        """As one long recording."""
        old = self.frames
        starts = pd.Series((old.bounds[:-1] - old.first_frames) / FRAME_RATE, old.utterances)
        own = self.tokens[self.tokens.utterance.isin(starts.index)]
        moves = own.utterance.map(starts)
        tokens = own.assign(utterance="long", start=own.start + moves, end=own.end + moves)
        frames = replace(old, utterances=["long"], bounds=old.bounds[[0, -1]], first_frames=np.zeros(1, int))
        return replace(
            self, frames=frames, tokens=tokens, utterances=pd.DataFrame({"utterance": ["long"], "keep": False})
        )

    def labelling_only(self, phones: list[str]) -> Self:
        others = ~self.tokens.phone.isin(phones)
        tokens = self.tokens.assign(
            phone=self.tokens.phone.mask(others, ""), kind=self.tokens.kind.mask(others, "silence")
        )
        return replace(self, tokens=tokens)

    def with_mark_as_phone(self, mark: str) -> Self:
        return replace(self, tokens=self.tokens.assign(kind=self.tokens.kind.mask(self.tokens.phone == mark, "speech")))

    def with_labels_moved(self, late: float = 0.0, stretch: float = 1.0, takes: Takes | None = None) -> Self:
        tokens = self.tokens.copy()
        chosen = tokens.utterance.isin(self.frames.utterances if takes is None else self.names(takes))
        tokens.loc[chosen, ["start", "end"]] = stretch * tokens.loc[chosen, ["start", "end"]] + late
        return replace(self, tokens=tokens)

    def with_next_labels(self, takes: Takes) -> Self:
        """Each of the takes gets the labels of the next of them."""
        owners = dict(zip(self.names(np.roll(takes, -1)), self.names(takes), strict=True))
        tokens = self.tokens.assign(utterance=self.tokens.utterance.map(lambda name: owners.get(name, name)))
        order = pd.Index(self.frames.utterances).get_indexer
        return replace(self, tokens=tokens.sort_values("utterance", key=order, kind="stable"))

    def with_positions(self, change: Callable[[np.ndarray], np.ndarray], takes: Takes | None = None) -> Self:
        """`change` takes and gives (frames, sensors, axes)."""
        positions = self.frames.positions.copy()
        chosen = np.isin(self.frames.owners, self.part(0) if takes is None else takes)
        positions[chosen] = change(positions[chosen])
        return replace(self, frames=replace(self.frames, positions=positions))

    def with_moved(self, sensors: list[str], by: Any, takes: Takes) -> Self:
        is_moved = np.isin(self.frames.sensors, sensors)[:, None]
        return self.with_positions(lambda positions: positions + is_moved * np.asarray(by), takes)

    def with_swapped(self, first: str, second: str, takes: Takes) -> Self:
        partners = {first: second, second: first}
        order = [self.frames.sensors.index(partners.get(sensor, sensor)) for sensor in self.frames.sensors]
        return self.with_positions(lambda positions: positions[:, order], takes)

    def with_coil_off(self, sensor: str, takes: Takes, away: Any, wandering: float) -> Self:
        """It lies `away` from its place, and wanders slowly by so many mm, whatever is said."""
        column = self.frames.sensors.index(sensor)

        def change(positions: np.ndarray) -> np.ndarray:
            waves = np.sin(np.arange(len(positions))[:, None] * np.array([0.051, 0.083]))
            positions[:, column] = np.nanmedian(positions[:, column], axis=0) + away + wandering * waves
            return positions

        return self.with_positions(change, takes)


def dropped(quality: Quality) -> set[str]:
    return set(quality.findings.utterance[quality.findings.action == "drop"])
