"""The whole report: what needs attention, the findings, the papers' detail, and the methods."""

from pathlib import Path

import pandas as pd

from artiscope.analyses import contributions
from artiscope.page.blocks import Block, Link, Paragraph, Section
from artiscope.page.part import RECORDINGS, About, Part
from artiscope.page.rendering import render_page
from artiscope.report.attention import Subject, attention_section, corpus_title, speaker_subject, speaker_title
from artiscope.report.methods import methods_section
from artiscope.report.outputs import REPORT, SPEAKER_PAGE
from artiscope.report.plan import paged_speakers
from artiscope.support.outputs import is_intermediate
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig

PARTS: list[Part] = contributions("report", "REPORT")
_REPLICATION = "The papers' analyses"


def main_page(results: Results, config: WholeConfig, subjects: list[Subject], inputs: pd.DataFrame) -> str:
    """`inputs` lists the sources and tables with their checksums."""
    findings = []
    details: list[Block] = []
    paged = paged_speakers(config)
    for speaker in () if paged else config.speakers:
        own_findings, own_details = _speaker_sections(results, config, speaker)
        findings.append(own_findings)
        details.append(own_details)
    findings += [section for part in PARTS for section in part.findings(results, config)]
    if paged:
        findings.append(_links(paged))
    if config.speakers:
        findings[0].blocks[:0] = _introduction(results, config.speakers)
    for corpus in config.corpora:
        own_findings, own_details = _corpus_sections(results, config, corpus)
        findings.append(own_findings)
        details.append(own_details)

    sections = [attention_section(subjects), *findings]
    if details:
        sections.append(Section(_REPLICATION, details))
    sections.append(methods_section(PARTS, results, config, inputs))
    return render_page("artiscope report", sections, PARTS, _files(results))


def speaker_page(results: Results, config: WholeConfig, speaker: Entry) -> str:
    """One speaker's own page, in a large study."""
    # A copy that has read no table yet, so that memory does not grow with the speakers.
    results = Results.of(results.folder, results.declared)
    findings, details = _speaker_sections(results, config, speaker)
    findings.blocks[:0] = [Link("Back to the whole study", REPORT), *_introduction(results, [speaker])]
    attention = attention_section([speaker_subject(PARTS, results, config, speaker)])
    sections = [attention, findings, Section(_REPLICATION, [details])]
    return render_page(f"artiscope report: {speaker.name}", sections, PARTS, _files(results), root="../")


def _speaker_sections(results: Results, config: WholeConfig, speaker: Entry) -> tuple[Section, Section]:
    own = results.within(speaker=speaker.name)
    findings, details = _blocks([part.speaker for part in PARTS], own, config, speaker)
    title = f"{speaker.name}: searches, IPA baselines and published values"
    return Section(speaker_title(speaker), findings), Section(title, details, folded=True)


def _corpus_sections(results: Results, config: WholeConfig, corpus: Entry) -> tuple[Section, Section]:
    own = results.within(corpus=corpus.name)
    findings, details = _blocks([part.corpus for part in PARTS], own, config, corpus)
    title = f"{corpus.name}: the three systems and published values"
    return Section(corpus_title(corpus), findings), Section(title, details, folded=True)


def _blocks(parts: list[About], results: Results, config: WholeConfig, entry: Entry) -> tuple[list[Block], list[Block]]:
    """An entry's findings, with what is folded after them and its recordings last; and its details."""
    findings = [block for part in parts for block in part.findings(results, config, entry)]
    recordings = [block for part in parts for block in part.recordings(results, config, entry)]
    details = [block for part in parts for block in part.details(results, config, entry)]
    findings.sort(key=lambda block: isinstance(block, Section) and block.folded)
    findings.append(Section(RECORDINGS, recordings, folded=True))
    return findings, details


def _files(results: Results) -> list[str]:
    """Those that the page may name. What a figure's caption names is linked there."""
    return [name for name in results.named if not is_intermediate(name) and not (results.folder / name).is_dir()]


def _introduction(results: Results, speakers: list[Entry]) -> list[Block]:
    return [block for part in PARTS for block in part.introduction(results, speakers)]


def _links(speakers: list[Entry]) -> Section:
    links: list[Block] = [Link(speaker.name, SPEAKER_PAGE.format(paged=speaker.name)) for speaker in speakers]
    folder = Path(SPEAKER_PAGE).parent
    text = f"Each has a page in the folder {folder}, with the role chart, the recordings and the checks."
    return Section("Each speaker", [Paragraph(text), *links])
