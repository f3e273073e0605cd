"""What the reader should know before trusting any result. The run prints these too."""

from collections import defaultdict
from collections.abc import Iterator

from artiscope.errors import listing
from artiscope.page.blocks import Block, Paragraph, Section
from artiscope.page.part import Part
from artiscope.sources.addresses import is_demo
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig

_MOST_NAMED = 8


def study_warnings(parts: list[Part], results: Results, config: WholeConfig) -> list[str]:
    """All of them. One that several speakers share is given once."""
    found = list(_synthetic(config.entries))
    for speaker in config.speakers:
        found += _of_speaker(parts, results, config, speaker)
    for corpus in config.corpora:
        own = results.within(corpus=corpus.name)
        found += [(corpus.name, text) for part in parts for text in part.corpus.warnings(own, config, corpus)]
    found += [warning for part in parts for warning in part.warnings(results, config)]
    return _merged(found)


def speaker_warnings(parts: list[Part], results: Results, config: WholeConfig, speaker: Entry) -> list[str]:
    """Those for one speaker's own page."""
    return _merged([*_synthetic([speaker]), *_of_speaker(parts, results, config, speaker)])


def attention_section(warnings: list[str]) -> Section:
    """The section that every page opens with."""
    blocks: list[Block] = [Paragraph(text, warning=True) for text in warnings]
    return Section("What needs attention", blocks or [Paragraph("Nothing: the recordings passed every check.")])


def _synthetic(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    for entry in entries:
        if is_demo(entry.source):
            yield entry.name, "Synthetic data, whose results say nothing about real speech."


def _of_speaker(parts: list[Part], results: Results, config: WholeConfig, speaker: Entry) -> list[tuple[str, str]]:
    own = results.within(speaker=speaker.name)
    return [(speaker.name, text) for part in parts for text in part.speaker.warnings(own, config, speaker)]


def _merged(found: list[tuple[str, str]]) -> list[str]:
    subjects: dict[str, list[str]] = defaultdict(list)
    for subject, text in found:
        subjects[text].append(subject)
    return [f"{listing(names, _MOST_NAMED)}: {text}" for text, names in subjects.items()]
