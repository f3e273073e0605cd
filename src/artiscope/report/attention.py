"""What the reader should know before trusting any result: all that was left out, flagged, corrected or assumed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from artiscope.config import Config, Speaker
from artiscope.english import listing
from artiscope.page.blocks import Block, Bullets, Link, Paragraph, Section, anchor
from artiscope.page.part import About, Part, Remark, Who, corpus_title, speaker_title
from artiscope.report.analysis import SPEAKER_PAGE
from artiscope.support.results import Results

_TITLE = "What needs attention"
_RECORD = "Routine notes on what was left out, flagged, corrected or assumed"
_MOST_NAMED = 8
_MOST_LINES = 12
_LONGEST_WARNING = 400


class Subject(NamedTuple):
    """A speaker, a corpus or a part of the study, with the remarks on it."""

    name: str
    chapter: str  # the title of its section
    remarks: list[Remark]
    page: str = ""  # where that section is, unless it is in the same page

    def link(self, text: str, section: str) -> tuple[Link, ...]:
        """To one of its sections, if a title is given."""
        return (Link(text, self.page, anchor(self.chapter, section)),) if section else ()

    @property
    def in_brief(self) -> str:
        """All remarks that are no warnings."""
        return "; ".join(dict.fromkeys(remark.brief for remark in self.remarks if remark.brief))


def speaker_subject(parts: list[Part], results: Results, config: Config, speaker: Speaker) -> Subject:
    """What all analyses have to say of one speaker."""
    remarks = _remarks([part.speaker for part in parts], results.within(speaker=speaker.name), config, speaker)
    return Subject(speaker.name, speaker_title(speaker), remarks)


def study_subjects(parts: list[Part], results: Results, config: Config, paged: list[Speaker]) -> list[Subject]:
    """The `paged` speakers have their details in pages of their own."""
    subjects = []
    for speaker in config.speakers:
        page = SPEAKER_PAGE.format(paged=speaker.name) if paged else ""
        subjects.append(speaker_subject(parts, results, config, speaker)._replace(page=page))
    for corpus in config.corpora:
        remarks = _remarks([part.corpus for part in parts], results.within(corpus=corpus.name), config, corpus)
        subjects.append(Subject(corpus.name, corpus_title(corpus), remarks))
    others = defaultdict(list)
    for part in parts:
        for name, remark in part.remarks(results, config):
            others[name].append(remark)
    return subjects + [Subject(name, name, remarks) for name, remarks in others.items()]


def attention_section(subjects: list[Subject]) -> Section:
    """The warnings, and then a folded record of the other remarks on each subject."""
    blocks: list[Block] = []
    for remark, own in _warnings(subjects).items():
        named = [link for each in own for link in each.link(each.name if own[1:] else "Details", remark.section)]
        blocks.append(Paragraph(_warning(remark, own), warning=True, links=tuple(named[:_MOST_NAMED])))
    record: list[Block] = []
    for subject in filter(lambda each: each.in_brief, subjects):
        if subject.page:
            link = Link("Details", subject.page, anchor(_TITLE, _RECORD))
            record.append(Paragraph(f"{subject.in_brief}.", f"{subject.name}:", links=(link,)))
            continue
        remarks = [remark for remark in dict.fromkeys(subject.remarks) if remark.brief]
        items = [Paragraph(remark.text, links=subject.link("Details", remark.section)) for remark in remarks]
        record += [Paragraph("", subject.chapter), Bullets(items)]
    return Section(_TITLE, (blocks or [Paragraph("Nothing.")]) + [Section(_RECORD, record, folded=True)] * bool(record))


def terminal_lines(subjects: list[Subject]) -> list[str]:
    """The warnings in brief."""
    warnings = [_warning(remark, own) for remark, own in _warnings(subjects).items()]
    shortened = [text[:_LONGEST_WARNING] + "…" * (len(text) > _LONGEST_WARNING) for text in warnings]
    more = [f"{len(warnings) - _MOST_LINES} more are in the report."] * (len(warnings) > _MOST_LINES)
    return [f"Warning: {text}" for text in shortened[:_MOST_LINES] + more]


def _remarks(parts: Iterable[About[Who]], results: Results, config: Config, entry: Who) -> list[Remark]:
    return [remark for about in parts if about.concerns(entry) for remark in about.remarks(results, config, entry)]


def _warnings(subjects: list[Subject]) -> dict[Remark, list[Subject]]:
    """One that several subjects share is given once."""
    shared = defaultdict(list)
    for subject in subjects:
        for remark in dict.fromkeys(subject.remarks):
            if not remark.brief:
                shared[remark].append(subject)
    return shared


def _warning(remark: Remark, subjects: list[Subject]) -> str:
    return f"{listing([subject.name for subject in subjects], _MOST_NAMED)}: {remark.text}"
