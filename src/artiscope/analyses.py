"""The stages and the analyses, in order. The config, the plan and the report are put together from this list."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

# Folders below `artiscope`. The report has their sections and methods in this order.
ANALYSES = [
    "sources",
    "alignment",
    "corpus",
    "ema",
    "acoustics",
    "roles",
    "gestures",
    "studies.tokens",
    "studies.time_course",
    "studies.coarticulation",
    "studies.sensitivity",
    "studies.comparisons",
    "studies.phones",
    "continuum",
    "continuum.vowels",
    "published",
    "report",
]


def modules_called(module: str) -> list[Any]:
    """The `settings`, `outputs`, `plan` or `report` module of each analysis that has one."""
    names = [f"artiscope.{analysis}.{module}" for analysis in ANALYSES]
    return [import_module(name) for name in names if find_spec(name)]


def contributions(module: str, name: str) -> list[Any]:
    """What each analysis defines under that name in that module, if it does."""
    return [getattr(each, name) for each in modules_called(module) if hasattr(each, name)]
