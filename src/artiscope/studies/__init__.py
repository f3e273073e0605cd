"""A lab's own study: context, time, coarticulation, sensitivity and tested comparisons."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from artiscope.studies.api import add_context, compare, measure_coarticulation, roles_by_level

__all__ = ["add_context", "compare", "measure_coarticulation", "roles_by_level"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that planning the workflow does not load the statistics.
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
