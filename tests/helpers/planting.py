"""A speaker held in memory, and the accidents of a lab planted in it."""

import logging
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from stages import SpeakerStages

from artiscope.checks.verdicts import SessionError
from artiscope.config import Speaker
from artiscope.corpus.ledger import Ledger
from artiscope.ema.frames import Frames
from artiscope.ema.midpoints import Midpoints, sample_midpoints
from artiscope.ema.quality import Quality, check_quality
from artiscope.ema.timeline import FRAME_RATE
from artiscope.roles.estimation import estimate
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.settings import RoleSettings
from artiscope.sources.archives import unpack
from artiscope.support.resources import WORKFLOW_DIR

Takes = np.ndarray  # their numbers
_JOINT_FRAMES = 3
_BY_FRAME = ("positions", "column_values", "unused_lateral", "roughness", "head_misfit")


@dataclass(frozen=True)
class Recorded:
    frames: Frames
    utterances: pd.DataFrame
    tokens: pd.DataFrame
    phones: pd.DataFrame

    @classmethod
    def read(cls, folder: Path, **settings: Any) -> Self:
        stages = SpeakerStages("speakers", folder, settings)
        frames, corpus = stages.frames, stages.corpus
        return cls(frames, corpus.utterances, corpus.tokens, corpus.phones.assign(is_stated=False))

    def __len__(self) -> int:
        return len(self.frames.utterances)

    def checked(self, **settings: Any) -> Quality | SessionError:
        speaker = Speaker(name="lab", source="memory", **settings)
        try:
            return check_quality(self.frames, self.utterances, self.tokens, self.phones, speaker, Ledger("lab"))
        except SessionError as stop:
            return stop

    def sampled(self, **settings: Any) -> Midpoints:
        """Raises `SessionError` where `checked` returns it."""
        speaker = Speaker(name="lab", source="memory", **settings)
        ledger = Ledger("lab")
        quality = check_quality(self.frames, self.utterances, self.tokens, self.phones, speaker, ledger)
        tables = (self.tokens, quality.findings, list(self.phones.phone))
        return sample_midpoints(self.frames, quality.placement, *tables, speaker, "auto", ledger)

    def critical(self, **settings: Any) -> dict[str, list[str]]:
        """Each phone's critical articulators, in order, in 1D at 1.7."""
        statistics = estimate(self.sampled(**settings).samples, 1, RoleSettings())
        return {phone: names.split() for phone, names in greedy_lists(statistics, 1.7).items()}

    def part(self, first: float, last: float = 1.0) -> Takes:
        """The takes between two shares of the session."""
        return np.arange(round(first * len(self)), round(last * len(self)))

    def scattered(self, count: int, seed: int) -> Takes:
        return np.sort(np.random.default_rng(seed).choice(len(self), count, replace=False))

    def names(self, takes: Takes) -> list[str]:
        return [self.frames.utterances[take] for take in takes]

    def subset(self, takes: Takes) -> Self:
        return self._of_takes(takes, self.names(takes))

    def copied(self, takes: Takes, names: list[str] | None = None) -> Self:
        """Under new names. A take may be there more than once."""
        return self._of_takes(takes, names or [f"take{number}" for number in range(len(takes))])

    def jittered(self, mm: float, seed: int = 0) -> Self:
        """With smooth noise, which makes repetitions of copies."""
        noise = gaussian_filter1d(np.random.default_rng(seed).normal(size=self.frames.positions.shape), 8, axis=0)
        return self.with_positions(lambda positions: positions + mm * noise / noise.std())

    def _of_takes(self, takes: Takes, names: list[str]) -> Self:
        old = self.frames
        rows = np.concatenate([np.arange(old.bounds[take], old.bounds[take + 1]) for take in takes])
        by_frame = {key: getattr(old, key)[rows] for key in _BY_FRAME}
        bounds = np.cumsum([0, *np.diff(old.bounds)[takes]])
        frames = replace(old, utterances=names, bounds=bounds, first_frames=old.first_frames[takes], **by_frame)
        renaming = pd.DataFrame({"utterance": self.names(takes), "new": names})
        tokens = renaming.merge(self.tokens).drop(columns="utterance").rename(columns={"new": "utterance"})
        tokens["token"] = tokens.index
        return replace(self, frames=frames, tokens=tokens, utterances=_utterance_table(names))

    def joined(self) -> Self:
        """As one long recording."""
        old = self.frames
        starts = pd.Series((old.bounds[:-1] - old.first_frames) / FRAME_RATE, old.utterances)
        own = self.tokens[self.tokens.utterance.isin(starts.index)]
        moves = own.utterance.map(starts)
        tokens = own.assign(utterance="long", start=own.start + moves, end=own.end + moves)
        frames = replace(old, utterances=["long"], bounds=old.bounds[[0, -1]], first_frames=np.zeros(1, int))
        return replace(self, frames=frames, tokens=tokens, utterances=_utterance_table(["long"]))

    def spliced(self, takes: list[list[pd.DataFrame]]) -> Self:
        """New takes, each of several runs of tokens with their frames. The joints are smoothed."""
        old = self.frames
        names = [f"take{number}" for number in range(len(takes))]
        first_rows = dict(zip(old.utterances, old.bounds[:-1] - old.first_frames, strict=True))
        rows: list[int] = []
        bounds, joints, tokens = [0], [], []
        for name, runs in zip(names, takes, strict=True):
            for run in runs:
                first, last = round(run.start.min() * FRAME_RATE), round(run.end.max() * FRAME_RATE)
                move = (len(rows) - bounds[-1] - first) / FRAME_RATE
                tokens.append(run.assign(utterance=name, start=run.start + move, end=run.end + move))
                joints.append(len(rows))
                rows += range(first_rows[run.utterance.iloc[0]] + first, first_rows[run.utterance.iloc[0]] + last)
            bounds.append(len(rows))
        by_frame = {key: getattr(old, key)[rows] for key in _BY_FRAME}
        for joint in sorted(set(joints) - set(bounds)):
            around = by_frame["positions"][joint - _JOINT_FRAMES : joint + _JOINT_FRAMES]
            around[:] = np.linspace(around[0], around[-1], len(around))
        starts = np.zeros(len(names), int)
        frames = replace(old, utterances=names, bounds=np.array(bounds), first_frames=starts, **by_frame)
        table = pd.concat(tokens, ignore_index=True)
        return replace(self, frames=frames, tokens=table.assign(token=table.index), utterances=_utterance_table(names))

    def slowed(self, takes: Takes, factor: float) -> Self:
        """Those takes last so many times as long."""
        old = self.frames
        factors = np.where(np.isin(self.part(0), takes), factor, 1)
        places = [
            old.bounds[take] + np.arange(int((count - 1) * factors[take]) + 1) / factors[take]
            for take, count in enumerate(np.diff(old.bounds))
        ]
        rows = np.concatenate(places)
        by_frame = {key: getattr(old, key)[rows.round().astype(int)] for key in _BY_FRAME}
        by_frame["positions"] = CubicSpline(np.arange(len(old.positions)), np.nan_to_num(old.positions))(rows)
        frames = replace(old, bounds=np.cumsum([0, *map(len, places)]), **by_frame)
        of_token = self.tokens.utterance.map(dict(zip(old.utterances, factors, strict=True)))
        zeros = self.tokens.utterance.map(dict(zip(old.utterances, old.first_frames / FRAME_RATE, strict=True)))
        times = {key: zeros + of_token * (self.tokens[key] - zeros) for key in ("start", "end")}
        return replace(self, frames=frames, tokens=self.tokens.assign(**times))

    def labelling_only(self, kept: list[str] | pd.Series) -> Self:
        """Some phones, or the tokens that are marked True."""
        others = ~(self.tokens.phone.isin(kept) if isinstance(kept, list) else kept)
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

    def with_offsets(self, offsets: np.ndarray) -> Self:
        """`offsets` are (takes, sensors, axes)."""
        return self.with_positions(lambda positions: positions + offsets[self.frames.owners])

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


def _utterance_table(names: list[str]) -> pd.DataFrame:
    return pd.DataFrame({"utterance": names, "track": "", "keep": False})


def dropped(quality: Quality) -> set[str]:
    return set(quality.findings.utterance[quality.findings.action == "drop"])


def read_msak0(archive: Path) -> Recorded:
    """With its corrections. The checks' warnings are turned off."""
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        unpack(archive, folder := Path(scratch, "files"), "msak0")
        return Recorded.read(folder, preset="mocha", corrections=str(WORKFLOW_DIR / "data/corrections/msak0.tsv"))
