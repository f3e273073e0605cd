"""Where results lie below `results_dir`. Each `outputs.py` names its own, as patterns with keys in braces.

docs/outputs.md describes the files. Those under `sources/` and `work/` are intermediates, which may change in any
release.
"""

from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import Any

# The value of each key that is settled so far.
Keys = dict[str, Any]
# What a `plan.py` gives as `key_values`: each key's values, or a function of the keys that stand before it in a path.
KeyValues = dict[str, Iterable[Any] | Callable[[Keys], Iterable[Any]]]


def is_intermediate(pattern: str) -> bool:
    """Whether a result serves only later jobs, and is built only when one needs it."""
    return is_source(pattern) or "/work/" in pattern


def is_source(pattern: str) -> bool:
    """Whether a result is a fetched or generated source."""
    return PurePosixPath(pattern).parts[0] == "sources"


def filled(pattern: str, **keys: object) -> str:
    """The pattern with some of its keys given, and the others left open."""
    for key, value in keys.items():
        pattern = pattern.replace(f"{{{key}}}", str(value))
    return pattern


def captions_in(figures: Path) -> Path:
    """The file that names and describes the figures in one of their folders."""
    return figures / "captions.json"
