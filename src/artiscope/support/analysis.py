"""What a stage or an analysis declares of itself, in the `analysis.py` of its folder."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from artiscope.support.settings import Settings

if TYPE_CHECKING:
    from artiscope.config import Config
    from artiscope.page.part import Part

# A result's path below `results_dir` is a pattern, with keys in braces. These are the values of some of its keys.
Keys = dict[str, Any]
# Each key's values, or a function of the keys that stand before it in a path.
KeyValues = dict[str, Iterable[Any] | Callable[[Keys], Iterable[Any]]]
Condition = Callable[["Config", Keys], bool]


class Outputs:
    """The results that are built when their analysis is wanted. Any other is built only if a job reads it."""

    def __init__(self, *, when: Condition = lambda config, keys: True) -> None:
        """`when` is the condition of those results that have none of their own."""
        self._usual = when
        self.conditions: dict[str, Condition] = {}

    def add(self, pattern: str, *, when: Condition | None = None) -> str:
        """Have the result built for all values of its keys that meet the condition, and return its pattern."""
        self.conditions[pattern] = when or self._usual
        return pattern


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    outputs: Outputs
    is_wanted: Callable[["Config"], bool]
    # Those whose results its jobs or its report read, so that they are built along with it. The stages always are.
    needs: tuple["Analysis", ...] = ()
    # The sections of the config that are its own. The report lists them only if it is built.
    settings: tuple[type[Settings], ...] = ()
    # For the keys that its patterns bring in.
    key_values: Callable[["Config"], KeyValues] = lambda config: {}
    # Given the names of the jobs that are about to run, it may refuse the run.
    check_planned: Callable[["Config", set[str]], None] = lambda config, jobs: None
    # A function that imports its part of the report, since planning a run should not wait for the plotting libraries.
    report: Callable[[], "Part"] | None = None


def is_intermediate(pattern: str) -> bool:
    """Whether a result serves only later jobs, and may change in any release."""
    return is_source(pattern) or "/work/" in pattern


def is_source(pattern: str) -> bool:
    """Whether a result is a fetched or generated source."""
    return PurePosixPath(pattern).parts[0] == "sources"


def filled(pattern: str, **keys: object) -> str:
    """The pattern with some of its keys given, and the others left open."""
    for key, value in keys.items():
        pattern = pattern.replace(f"{{{key}}}", str(value))
    return pattern
