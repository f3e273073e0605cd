"""What an analysis adds to the report. Its `report.py` ends with one `Part`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from artiscope.config import Config, Corpus, Entry, Speaker
from artiscope.page.blocks import Block, Headline, Section
from artiscope.support.results import Results


def _nothing(*_: Any) -> list[Any]:
    return []


RECORDINGS = "Recordings"
REPLICATION = "The papers' analyses"
Who = TypeVar("Who", bound=Entry)


class Remark(NamedTuple):
    """Something that was left out, flagged, corrected or assumed."""

    text: str
    brief: str = ""  # a few words, for a routine note. Without them it is a warning, which the terminal shows too.
    section: str = RECORDINGS  # the title of the one with the details


@dataclass(frozen=True)
class About(Generic[Who]):
    """On one speaker, or one corpus. The results are `within` that entry."""

    concerns: Callable[[Who], bool] = lambda entry: True
    remarks: Callable[[Results, Config, Who], Iterable[Remark]] = _nothing
    findings: Callable[[Results, Config, Who], Iterable[Block]] = _nothing
    recordings: Callable[[Results, Config, Who], Iterable[Block]] = _nothing  # what was analysed; folded away
    details: Callable[[Results, Config, Who], Iterable[Block]] = _nothing  # under "The papers' analyses"


@dataclass(frozen=True)
class Part:
    speaker: About[Speaker] = field(default_factory=About)
    corpus: About[Corpus] = field(default_factory=About)
    # The terms that the first section on these speakers begins with.
    introduction: Callable[[Results, list[Speaker]], Iterable[Block]] = _nothing
    # On the study as a whole. Each remark comes with what it is about.
    remarks: Callable[[Results, Config], Iterable[tuple[str, Remark]]] = _nothing
    headlines: Callable[[Results, Config], Iterable[Headline]] = _nothing
    findings: Callable[[Results, Config], Iterable[Section]] = _nothing
    methods: Callable[[Results, Config], Iterable[str]] = _nothing  # paragraphs
    # CSS and JavaScript, for its own `Markup` blocks.
    style: str = ""
    script: str = ""


def speaker_title(speaker: Speaker) -> str:
    """Of the speaker's section."""
    return f"Speaker {speaker.name}"


def corpus_title(corpus: Corpus) -> str:
    """Of the corpus's section."""
    return f"Audio corpus {corpus.name}"
