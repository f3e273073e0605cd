"""What an analysis adds to the report. Its `report.py` ends with one `Part`, called `REPORT`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from artiscope.page.blocks import Block, Section
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig


def _nothing(*_: Any) -> list[Any]:
    return []


@dataclass(frozen=True)
class About:
    """On one speaker, or one corpus. The results are `within` that entry."""

    warnings: Callable[[Results, WholeConfig, Entry], Iterable[str]] = _nothing
    findings: Callable[[Results, WholeConfig, Entry], Iterable[Block]] = _nothing
    recordings: Callable[[Results, WholeConfig, Entry], Iterable[Block]] = _nothing  # what was analysed; folded away
    details: Callable[[Results, WholeConfig, Entry], Iterable[Block]] = _nothing  # under "The papers' analyses"


@dataclass(frozen=True)
class Part:
    speaker: About = field(default_factory=About)
    corpus: About = field(default_factory=About)
    # The terms that the first section on these speakers begins with.
    introduction: Callable[[Results, list[Entry]], Iterable[Block]] = _nothing
    # On the study as a whole. Each warning comes with what it is about.
    warnings: Callable[[Results, WholeConfig], Iterable[tuple[str, str]]] = _nothing
    findings: Callable[[Results, WholeConfig], Iterable[Section]] = _nothing
    methods: Callable[[Results, WholeConfig], Iterable[str]] = _nothing  # paragraphs
    # CSS and JavaScript, for its own `Markup` blocks.
    style: str = ""
    script: str = ""
