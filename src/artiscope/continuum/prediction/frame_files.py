"""One recording's scores, frame by frame, as a table and as a TextGrid."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import STEP_SECONDS, frame_times
from artiscope.continuum.cuts import classify
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.split import in_chunks
from artiscope.continuum.systems import BASELINE, SCORING
from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.textgrid import read_interval_tiers
from artiscope.formats.textgrid_writer import IntervalTier, PointTier, write_textgrid
from artiscope.tables import write_in_parts

_FIRST_COLUMNS = b"time\tfeature\t"
Columns = list[tuple[ModelDescription, np.ndarray]]  # each of a feature's systems, with its output for each frame


def frame_names(recording: str) -> list[str]:
    """Those of its table and its TextGrid."""
    return [f"{recording}.tsv", f"{recording}.TextGrid"]


def write_frames(table: Path, descriptions: list[ModelDescription], outputs: np.ndarray, seconds: float) -> None:
    """Write the table, and a TextGrid of its stem. `outputs` is (frames, models)."""
    by_feature: dict[str, Columns] = {}
    for description, output in zip(descriptions, outputs.T, strict=True):
        by_feature.setdefault(description.feature, []).append((description, output))
    times = frame_times(len(outputs))
    write_in_parts(table, _table_parts(by_feature, times))
    tiers = [tier for feature, columns in by_feature.items() for tier in _tiers(feature, columns, times)]
    write_textgrid(table.with_suffix(".TextGrid"), seconds, tiers)


def _classes(description: ModelDescription, output: np.ndarray) -> np.ndarray:
    numbers = classify(output, description.class_cuts) if description.system in SCORING else output.astype(int)
    return np.array(description.classes, object)[numbers]


def _class_column(description: ModelDescription) -> str:
    return f"{description.system}_class" if description.system in SCORING else description.system


def _table_parts(by_feature: dict[str, Columns], times: np.ndarray) -> Iterator[pd.DataFrame]:
    for feature, columns in by_feature.items():
        for rows in in_chunks(np.arange(len(times))):
            part = pd.DataFrame({"time": times[rows], "feature": feature})
            for description, output in columns:
                if description.system in SCORING:
                    part[f"{description.system}_score"] = output[rows]
                part[_class_column(description)] = _classes(description, output[rows])
            yield part


def _tiers(feature: str, columns: Columns, times: np.ndarray) -> Iterator[IntervalTier | PointTier]:
    """Classes as interval tiers, and then scores as point tiers."""
    for description, output in columns:
        yield IntervalTier(f"{feature} {_class_column(description)}", _runs(description, output, times))
    for description, output in columns:
        if description.system in SCORING:
            yield PointTier(f"{feature} {description.system}_score", times, map("{:.3f}".format, output.tolist()))


def _runs(description: ModelDescription, output: np.ndarray, times: np.ndarray) -> Iterator[Segment]:
    classes = _classes(description, output)
    firsts = np.flatnonzero(np.r_[True, classes[1:] != classes[:-1]])
    edges = np.r_[times[firsts], times[-1] + STEP_SECONDS] - STEP_SECONDS / 2
    yield from map(Segment, edges[:-1].tolist(), edges[1:].tolist(), classes[firsts])


def is_of_scores(path: Path) -> bool:
    """Whether `write_frames` wrote it, as an earlier run may have beside the audio."""
    with suppress(FileError, OSError):
        if path.suffix == ".tsv":
            with path.open("rb") as stream:
                return stream.readline(len(_FIRST_COLUMNS)) == _FIRST_COLUMNS
        names = [name for name, _ in read_interval_tiers(path)] if path.suffix.lower() == ".textgrid" else []
        return bool(names) and all(name.endswith((f" {BASELINE.name}", "_class")) for name in names)
    return False
