"""The jobs that the config asks of the continuums, with their settings and sizes."""

import math
from itertools import product
from pathlib import Path
from typing import Any

from artiscope.continuum.feature_table import corpus_features
from artiscope.continuum.outputs import GRID
from artiscope.continuum.settings import Continuum, Scale
from artiscope.continuum.systems import OFF_CONTINUUM, SYSTEMS
from artiscope.formats.delimited import column_key
from artiscope.sources.addresses import is_folder
from artiscope.sources.sizing import BASE_MB, BASE_MINUTES, Needs, input_mb
from artiscope.support.files import StrPath, read_json
from artiscope.support.outputs import Keys, KeyValues
from artiscope.support.settings import WholeConfig
from artiscope.svm.engines import (
    KERNEL_VALUES_PER_MINUTE,
    LIBSVM_BYTES_PER_VALUE,
    bytes_without_cache,
    engine_for,
    useful_cache_bytes,
)

_FRAMES_PER_THREAD = 5_000
_MODEL_MB_PER_THREAD = 1000
# For the kernel cache, of a cluster. On a machine of its own, a fit takes what `budget.py` gives it.
_ASKED_MB = 3000


def key_values(config: WholeConfig) -> KeyValues:
    """Each corpus's features, the systems, and each system's grid points."""
    if config.corpora:
        engine_for(config.continuum.engine, 0, 0)  # One that is not installed stops the run before it starts.
    features = features_by_corpus(config)
    return {
        "feature": lambda keys: features[keys["corpus"]],
        "system": SYSTEMS,
        "point": lambda keys: grid_points(config, keys["corpus"], keys["feature"], keys["system"]),
    }


def is_wanted(config: WholeConfig, pattern: str, keys: Keys) -> bool:
    """A system has a table of grid points only if it has any."""
    return pattern != GRID or bool(grid_points(config, **keys))


def check_planned(config: WholeConfig, jobs: set[str]) -> None:
    """Stop a run that would align or encode a corpus, only to find that its speakers cannot be divided."""
    for corpus in config.corpora:
        is_slow = f"align_transcripts/{corpus.name}" in jobs or (
            corpus.front_end and f"compute_vectors/{corpus.name}" in jobs
        )
        if is_slow and f"split_frames/{corpus.name}" in jobs and is_folder(corpus.source):
            # Imported here, since most runs would wait for pandas in vain.
            from artiscope.continuum.headcount import require_splittable

            require_splittable(corpus)


def features_by_corpus(config: WholeConfig) -> dict[str, list[str]]:
    """The continuums that are trained on each corpus."""
    return {corpus.name: corpus_features(corpus, config.continuum.features) for corpus in config.corpora}


def training_scale(config: WholeConfig, feature: str) -> dict[str, Any]:
    """`matched` only places cut points, so changing it retrains nothing."""
    return config.continuum.features[feature].part(Scale) | {"matched": []}


def fit_parameters(config: WholeConfig, corpus: str, feature: str, system: str) -> dict[str, Any]:
    """One system's gamma, c and perhaps epsilon, which depend on the corpus's front end."""
    front_end = next(each.front_end for each in config.corpora if each.name == corpus)
    return config.continuum.parameters(feature, system, front_end)


def grid_points(config: WholeConfig, corpus: str, feature: str, system: str) -> dict[str, dict[str, float]]:
    """The grid points by name; none unless the grid varies one of the system's parameters."""
    defaults = fit_parameters(config, corpus, feature, system)
    grid = dict(config.continuum.grid)
    if not any(grid[key] for key in defaults):
        return {}
    choices = [grid[key] or [default] for key, default in defaults.items()]
    points = [dict(zip(defaults, values, strict=True)) for values in product(*choices)]
    return {"_".join(f"{key}{value}" for key, value in point.items()): point for point in points}


def training_needs(counts: StrPath, feature: str, system: str, settings: Continuum) -> Needs:
    """For one fit. `counts` is the file with the training frames of each value."""
    known: Any = read_json(counts) if Path(counts).exists() else {"width": 0, "frames": {}}
    by_value = known["frames"].get(column_key(feature), {})
    width = known["width"]
    values = settings.features[feature].values
    trained_on = SYSTEMS[system].training_classes(values, list(OFF_CONTINUUM))
    rows = sum(by_value.get(value, 0) for value in trained_on)
    # Enough for either engine, and for a kernel in float64.
    least = bytes_without_cache(rows, width, settings.threads)
    memory: float = bytes_without_cache(rows, width, settings.threads, 8) + useful_cache_bytes(rows, 8)
    memory += LIBSVM_BYTES_PER_VALUE * rows * width + 100e6
    minutes = BASE_MINUTES + rows**2 / KERNEL_VALUES_PER_MINUTE[engine_for(settings.engine, rows, width)]
    threads = min(settings.threads, rows // _FRAMES_PER_THREAD + 1)
    return Needs(
        threads, math.ceil(min(memory / 1e6, settings.memory_mb or _ASKED_MB + least / 1e6)), math.ceil(minutes)
    )


def scoring_needs(model: StrPath, vectors: StrPath, settings: Continuum) -> Needs:
    """For applying one model to a corpus."""
    model_mb = input_mb([model])
    frames_mb = input_mb([vectors])
    # The nine systems keep the cores busier side by side than in turn.
    threads = min(settings.threads, int(model_mb // _MODEL_MB_PER_THREAD) + 1)
    memory = BASE_MB + 2 * model_mb + frames_mb
    return Needs(threads, math.ceil(memory), math.ceil(BASE_MINUTES + model_mb * frames_mb / 1000))
