"""Trained continuums applied to new audio."""

import logging
import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from praatio import textgrid

from artiscope.acoustics.vectors import MFCC, Vectors
from artiscope.continuum.cuts import classify
from artiscope.continuum.description import ModelDescription, load_described
from artiscope.continuum.scaling import rescale
from artiscope.continuum.systems import BASELINE, SCORING, SYSTEMS
from artiscope.errors import ArtiscopeError, FileError
from artiscope.files import atomic
from artiscope.formats.audio import read_audio
from artiscope.svm.model import Model
from artiscope.tables import write_table

log = logging.getLogger(__name__)

_CHUNK_FRAMES = 50_000

Systems = dict[str, tuple[Model, ModelDescription]]


def load_continuums(folder: Path) -> dict[str, Systems]:
    """Each feature's three systems, from `results/continuum/<corpus>`."""
    features = sorted(path.parent for path in folder.glob(f"*/{BASELINE.name}.model"))
    if not features:
        raise FileError(folder, "it holds no trained continuum", "Name a folder such as results/continuum/<corpus>.")
    return {
        feature.name: {system: load_described(feature / f"{system}.model") for system in SYSTEMS}
        for feature in features
    }


def predict(continuums: dict[str, Systems], samples: np.ndarray, rate: int) -> pd.DataFrame:
    """One row for each frame and feature. Where the baseline says nil or silence, the rest is empty."""
    audio = Vectors.of(MFCC, {"": MFCC.vectors(samples, rate)})
    chunks = np.array_split(np.arange(len(audio.values)), len(audio.values) // _CHUNK_FRAMES + 1)
    tables = [
        _predict_rows(feature, systems, audio, rows) for feature, systems in continuums.items() for rows in chunks
    ]
    return pd.concat(tables, ignore_index=True)


def _predict_rows(feature: str, systems: Systems, audio: Vectors, rows: np.ndarray) -> pd.DataFrame:
    def vectors(description: ModelDescription, chosen: np.ndarray) -> np.ndarray:
        return rescale(audio.with_context(chosen), np.array(description.low), np.array(description.high))

    model, description = systems[BASELINE.name]
    labels = model.predict(vectors(description, rows))
    times = audio.front_end.frame_times(len(audio.values))
    table = pd.DataFrame(
        {"time": times[rows], "feature": feature, BASELINE.name: np.array(description.classes)[labels]},
        rows,
    )
    scored = rows[labels < len(description.values)]
    for system in SCORING:
        model, description = systems[system]
        scores = description.direction * model.decision_values(vectors(description, scored))[:, 0]
        table[f"{system}_score"] = pd.Series(scores, scored)
        table[f"{system}_class"] = pd.Series(np.array(description.values)[classify(scores, description.cuts)], scored)
    return table


def predict_files(folder: Path, audio: Sequence[Path], output: Path, *, channel: int | None, force: bool) -> None:
    """Write `<stem>.tsv` and `<stem>.TextGrid` for each file, keeping the files' folders apart below `output`."""
    paths = [Path(os.path.abspath(path)) for path in audio]  # noqa: PTH100 (links keep their names)
    common = os.path.commonpath([path.parent for path in paths])
    targets = {path: output / path.relative_to(common).with_suffix(".tsv") for path in paths}
    if len(set(targets.values())) < len(targets):
        raise ArtiscopeError("Two audio files in one folder have the same stem, so their results would collide.")
    for target in targets.values():
        for file in (target, target.with_suffix(".TextGrid")):
            if file.exists() and not force:
                raise FileError(file, "it exists already", "Choose another --output, or pass --force to replace it.")
    continuums, failures = load_continuums(folder), []
    if any(systems[BASELINE.name][1].synthetic for systems in continuums.values()):
        log.warning("These models were trained on synthetic voices; their scores say nothing about real speech.")
    for path, target in targets.items():
        try:
            samples, rate = read_audio(path, channel)
        except FileError as error:
            failures.append(str(error))
            continue
        if (table := predict(continuums, samples, rate)).empty:
            failures.append(f"{path}: it is shorter than one frame. Give at least 25 ms.")
            continue
        write_table(target, table)
        _write_textgrid(target.with_suffix(".TextGrid"), table, len(samples) / rate)
        log.info("Wrote %s and its TextGrid.", target)
    if failures:
        raise ArtiscopeError("\n".join(failures))


def _write_textgrid(path: Path, table: pd.DataFrame, duration: float) -> None:
    """Classes as interval tiers, and scores as point tiers."""
    grid = textgrid.Textgrid(0, duration)
    for feature, rows in table.groupby("feature", sort=False):
        for column in (BASELINE.name, *(f"{system}_class" for system in SCORING)):
            intervals = []
            for label, run in groupby(zip(rows[column].fillna(""), rows.time, strict=True), key=lambda frame: frame[0]):
                times = [time for _, time in run]
                if label:
                    intervals.append(
                        (round(times[0] - MFCC.step_seconds / 2, 6), round(times[-1] + MFCC.step_seconds / 2, 6), label)
                    )
            grid.addTier(textgrid.IntervalTier(f"{feature} {column}", intervals, 0, duration))
        for column in (f"{system}_score" for system in SCORING):
            points = [
                (round(time, 6), f"{score:.3f}") for time, score in rows[["time", column]].dropna().to_numpy().tolist()
            ]
            grid.addTier(textgrid.PointTier(f"{feature} {column}", points, 0, duration))
    with atomic(path) as scratch:
        grid.save(str(scratch), "long_textgrid", includeBlankSpaces=True)
