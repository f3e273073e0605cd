"""The jobs that the config asks of the continuums, with their settings and sizes."""

import math
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from artiscope.config import Config
from artiscope.continuum.feature_table import corpus_features
from artiscope.continuum.settings import Continuum, Scale
from artiscope.continuum.systems import OFF_CONTINUUM, SYSTEMS
from artiscope.formats.delimited import column_key
from artiscope.sources.sizing import BASE_MB, BASE_MINUTES, Needs, input_mb
from artiscope.support.files import StrPath, read_json
from artiscope.svm.engines import (
    KERNEL_VALUES_PER_MINUTE,
    LIBSVM_BYTES_PER_VALUE,
    bytes_without_cache,
    engine_for,
    useful_cache_bytes,
)

_FRAMES_PER_THREAD = 5_000
_MODEL_MB_PER_THREAD = 20
# A fit asks for this much kernel cache, and waits for it. Where that much is never free, it makes do with the least.
_ASKED_CACHE_MB = 3000
_LEAST_CACHE_MB = 100
# A fit's share of the machine goes in steps, so that it mostly rounds its numbers in the same way from run to run.
_STEP_MB = 1000


class FitNeeds(NamedTuple):
    threads: int
    mem_mb: int
    least_mem_mb: int
    runtime: int


def features_by_corpus(config: Config) -> dict[str, list[str]]:
    """The continuums that are trained on each corpus."""
    return {corpus.name: corpus_features(corpus, config.continuum.features) for corpus in config.trained}


def training_scale(config: Config, feature: str) -> dict[str, Any]:
    """`matched` only places cut points, so changing it retrains nothing."""
    return config.continuum.features[feature].part(Scale) | {"matched": []}


def fit_parameters(config: Config, corpus: str, feature: str, system: str) -> dict[str, Any]:
    """One system's gamma, c and perhaps epsilon, which depend on the corpus's front end."""
    front_end = next(each.front_end for each in config.corpora if each.name == corpus)
    return config.continuum.parameters(feature, system, front_end)


def grid_points(config: Config, corpus: str, feature: str, system: str) -> dict[str, dict[str, float]]:
    """The grid points by name; none unless the grid varies one of the system's parameters."""
    defaults = fit_parameters(config, corpus, feature, system)
    grid = dict(config.continuum.grid)
    if not any(grid[key] for key in defaults):
        return {}
    choices = [grid[key] or [default] for key, default in defaults.items()]
    points = [dict(zip(defaults, values, strict=True)) for values in product(*choices)]
    return {"_".join(f"{key}{value}" for key, value in point.items()): point for point in points}


def training_needs(
    counts: StrPath, feature: str, system: str, settings: Continuum, mb_per_core: float | None, cores: int
) -> FitNeeds:
    """For one fit, on at most so many cores. `counts` is the file with the training frames of each value.

    `mb_per_core` is what this machine has to spare for fits, and None on a cluster.
    """
    known: Any = read_json(counts) if Path(counts).exists() else {"width": 0, "frames": {}}
    by_value = known["frames"].get(column_key(feature), {})
    width = known["width"]
    trained_on = SYSTEMS[system].training_classes(settings.features[feature].values, list(OFF_CONTINUUM))
    rows = sum(by_value.get(value, 0) for value in trained_on)
    threads = min(settings.threads, rows // _FRAMES_PER_THREAD + 1)
    engine = engine_for(settings.engine, rows, width)
    minutes = BASE_MINUTES + rows**2 / KERNEL_VALUES_PER_MINUTE[engine]

    # These allow for a kernel in float64.
    engines_copy = LIBSVM_BYTES_PER_VALUE * rows * width if engine == "libsvm" else 0
    least_mb = (bytes_without_cache(rows, width, settings.threads, 8) + engines_copy) / 1e6 + _LEAST_CACHE_MB
    useful_mb = least_mb + useful_cache_bytes(rows, 8) / 1e6

    asked_mb = bytes_without_cache(rows, width, settings.threads) / 1e6 + _ASKED_CACHE_MB
    share_mb = (mb_per_core or 0) * min(threads, cores) // _STEP_MB * _STEP_MB
    memory_mb = min(useful_mb, settings.memory_mb or max(least_mb, asked_mb, share_mb))
    # On a cluster a fit never passes what it was given.
    least_mb = 0 if mb_per_core is None else min(least_mb, memory_mb)
    return FitNeeds(threads, math.ceil(memory_mb), math.ceil(least_mb), math.ceil(minutes))


def scoring_needs(copies: list[str], vectors: StrPath, settings: Continuum) -> Needs:
    """For applying a corpus's models to it. `copies` are their binary files."""
    models_mb = input_mb(copies)
    frames_mb = input_mb([vectors])
    threads = min(settings.threads, int(models_mb // _MODEL_MB_PER_THREAD) + 1)
    memory = BASE_MB + 3 * models_mb + frames_mb
    return Needs(threads, math.ceil(memory), math.ceil(BASE_MINUTES + models_mb * frames_mb / 500))
