"""Threads, memory (MB) and run time (minutes) for jobs, from the size of their inputs.

Run times are about ten times what one current core needs, since a cluster kills a job that overruns. Before its
inputs exist, as in a dry run, a job is sized as if they were empty.
"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from artiscope.sources.manifest import MANIFEST
from artiscope.support.files import StrPath, read_json

BASE_MB = 700
BASE_MINUTES = 10


class Needs(NamedTuple):
    threads: int
    mem_mb: int
    runtime: int


def input_mb(inputs: Iterable[StrPath]) -> float:
    """The size of a job's inputs. A source counts as its recordings, wherever they are."""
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
    """For a job that holds so many copies of its inputs."""
    return math.ceil(BASE_MB + copies * input_mb(inputs))


def minutes_for(inputs: Iterable[StrPath], seconds_per_mb: float) -> int:
    """For a job that takes so long over each MB of its inputs."""
    return math.ceil(BASE_MINUTES + seconds_per_mb * input_mb(inputs) / 60)
