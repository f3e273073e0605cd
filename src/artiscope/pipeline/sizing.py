"""Threads, memory (MB) and run time (minutes) for jobs, from the size of their inputs.

Run times are about ten times what one current core needs, since a cluster kills a job that overruns. Before its
inputs exist, as in a dry run, a job is sized as if they were empty.
"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from artiscope.config import Continuum, Encoder, SearchLimits
from artiscope.continuum.feature_table import OFF_CONTINUUM
from artiscope.continuum.systems import SYSTEMS
from artiscope.engines import KERNEL_VALUES_PER_MINUTE, engine_for
from artiscope.files import StrPath, read_json
from artiscope.formats.delimited import column_key
from artiscope.roles import search_cost
from artiscope.sources.manifest import MANIFEST
from artiscope.svm.memory import LIBSVM_BYTES_PER_VALUE, bytes_without_cache, useful_cache_bytes

_BASE_MB = 700
_BASE_MINUTES = 10
_ENCODER_MB = 2500
_FRAMES_PER_THREAD = 5_000
_STATES_PER_MINUTE = 5e6


class Needs(NamedTuple):
    threads: int
    mem_mb: int
    runtime: int


def input_mb(inputs: Iterable[StrPath]) -> float:
    total = 0
    for path in map(Path, inputs):
        if (path / MANIFEST).is_file():
            total += read_json(path / MANIFEST)["bytes"]
        elif path.is_dir():
            total += sum(file.stat().st_size for file in path.iterdir())
        elif path.is_file():
            total += path.stat().st_size
    return total / 1e6


def memory_for(inputs: Iterable[StrPath], copies: float) -> int:
    return math.ceil(_BASE_MB + copies * input_mb(inputs))


def minutes_for(inputs: Iterable[StrPath], seconds_per_mb: float) -> int:
    return math.ceil(_BASE_MINUTES + seconds_per_mb * input_mb(inputs) / 60)


def search_needs(greedy: StrPath, dimension: int, limits: SearchLimits, searches: float) -> Needs:
    """For a job that runs `searches` times the exhaustive search of all phones. DFS bounds each phone's depth."""
    if not Path(greedy).exists():
        return Needs(1, _BASE_MB, _BASE_MINUTES)
    found = read_json(greedy)
    size = found["articulators"]
    needed = [len(orders) - 1 for orders in found["orders"].values()]
    deepest = search_cost.allowed_depth(size, dimension, max(needed), limits)
    memory = search_cost.projected_mb(size, dimension, deepest, limits.memory_mb)
    states = sum(sum(search_cost.projected_states(size, min(depth, deepest))) for depth in needed)
    minutes = _BASE_MINUTES + searches * states * size / 14 / _STATES_PER_MINUTE
    return Needs(1, math.ceil(min(2 * memory, limits.memory_mb)), math.ceil(minutes))


def training_needs(counts: StrPath, feature: str, system: str, settings: Continuum) -> Needs:
    known: Any = read_json(counts) if Path(counts).exists() else {"width": 0, "frames": {}}
    by_value = known["frames"].get(column_key(feature), {})
    width = known["width"]
    values = settings.features[feature].values
    trained_on = SYSTEMS[system].training_classes(values, list(OFF_CONTINUUM))
    rows = sum(by_value.get(value, 0) for value in trained_on)
    # Enough for either engine, and for a kernel in float64.
    memory: float = bytes_without_cache(rows, width, settings.threads, 8) + useful_cache_bytes(rows, 8)
    memory += LIBSVM_BYTES_PER_VALUE * rows * width + 100e6
    minutes = _BASE_MINUTES + rows**2 / KERNEL_VALUES_PER_MINUTE[engine_for(settings.engine, rows, width)]
    threads = min(settings.threads, rows // _FRAMES_PER_THREAD + 1)
    return Needs(threads, math.ceil(min(memory / 1e6, settings.memory_mb)), math.ceil(minutes))


def scoring_needs(model: StrPath, vectors: StrPath, settings: Continuum) -> Needs:
    model_mb = input_mb([model])
    frames_mb = input_mb([vectors])
    threads = min(settings.threads, int(model_mb // 20) + 1)
    memory = _BASE_MB + 2 * model_mb + frames_mb
    return Needs(threads, math.ceil(memory), math.ceil(_BASE_MINUTES + model_mb * frames_mb / 1000))


def encoding_needs(settings: Continuum, encoder: Encoder | None) -> tuple[int, int]:
    """Threads and memory for making vectors. They go to disk piece by piece, so the corpus's size does not count."""
    return (settings.threads, _ENCODER_MB) if encoder else (1, _BASE_MB)
