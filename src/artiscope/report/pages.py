"""The whole report: the findings in brief, what needs attention, each analysis, the papers' detail, and the methods."""

from pathlib import Path

import pandas as pd

from artiscope.analyses import built_analyses
from artiscope.config import Config, Corpus, Speaker
from artiscope.page.blocks import Block, Headline, Link, Paragraph, Section
from artiscope.page.part import RECORDINGS, REPLICATION, About, Part, Who, corpus_title, speaker_title
from artiscope.page.rendering import render_page
from artiscope.report.analysis import REPORT, SPEAKER_PAGE, paged_speakers
from artiscope.report.attention import Subject, attention_section, speaker_subject
from artiscope.report.methods import methods_section
from artiscope.report.opening import SYNTHETIC, opening_section
from artiscope.sources.addresses import is_demo
from artiscope.support.analysis import is_intermediate
from artiscope.support.results import Results


def parts_of(config: Config) -> list[Part]:
    """What each analysis that is built adds to the report."""
    return [analysis.report() for analysis in built_analyses(config) if analysis.report]


def main_page(
    results: Results, config: Config, headlines: list[Headline], subjects: list[Subject], inputs: pd.DataFrame
) -> str:
    """`inputs` lists the sources and tables with their checksums."""
    parts = parts_of(config)
    findings = []
    details = []
    paged = paged_speakers(config)
    for speaker in () if paged else config.speakers:
        own_findings, own_details = _speaker_sections(results, config, speaker)
        findings.append(own_findings)
        details.append(own_details)
    findings += [section for part in parts for section in part.findings(results, config)]
    if paged:
        findings.append(_links(paged))
    if config.speakers:
        findings[0].blocks[:0] = _introduction(parts, results, config.speakers)
    for corpus in config.corpora:
        own_findings, own_details = _corpus_sections(results, config, corpus)
        findings.append(own_findings)
        details.append(own_details)

    sections = [opening_section(results, config, headlines), attention_section(subjects), *findings]
    sections += _replication(details)
    sections.append(methods_section(parts, results, config, inputs))
    return render_page("artiscope report", sections, parts, _files(results))


def speaker_page(results: Results, config: Config, speaker: Speaker) -> str:
    """One speaker's own page, in a large study."""
    # A copy that has read no table yet, so that memory does not grow with the speakers.
    results = Results(results.folder, results.declared)
    parts = parts_of(config)
    findings, details = _speaker_sections(results, config, speaker)
    synthetic = [Paragraph(SYNTHETIC, warning=True)] * is_demo(speaker.source)
    findings.blocks[:0] = [
        Link("Back to the whole study", REPORT),
        *synthetic,
        *_introduction(parts, results, [speaker]),
    ]
    attention = attention_section([speaker_subject(parts, results, config, speaker)])
    sections = [findings, attention, *_replication([details])]
    return render_page(f"artiscope report: {speaker.name}", sections, parts, _files(results), root="../")


def _speaker_sections(results: Results, config: Config, speaker: Speaker) -> tuple[Section, Section]:
    own = results.within(speaker=speaker.name)
    findings, details = _blocks([part.speaker for part in parts_of(config)], own, config, speaker)
    title = f"{speaker.name}: searches, IPA baselines and published values"
    return Section(speaker_title(speaker), findings), Section(title, details, folded=True)


def _corpus_sections(results: Results, config: Config, corpus: Corpus) -> tuple[Section, Section]:
    own = results.within(corpus=corpus.name)
    findings, details = _blocks([part.corpus for part in parts_of(config)], own, config, corpus)
    title = f"{corpus.name}: the three systems and published values"
    return Section(corpus_title(corpus), findings), Section(title, details, folded=True)


def _blocks(parts: list[About[Who]], results: Results, config: Config, entry: Who) -> tuple[list[Block], list[Block]]:
    """An entry's findings, with what is folded after them and its recordings last; and its details."""
    parts = [part for part in parts if part.concerns(entry)]
    findings = [block for part in parts for block in part.findings(results, config, entry)]
    recordings = [block for part in parts for block in part.recordings(results, config, entry)]
    # The comparison with the paper is the last part, and is what the reader comes for.
    details = [block for part in reversed(parts) for block in part.details(results, config, entry)]
    findings.sort(key=lambda block: isinstance(block, Section) and block.folded)
    findings.append(Section(RECORDINGS, recordings, folded=True))
    return findings, details


def _replication(details: list[Section]) -> list[Section]:
    """The section with the papers' analyses, if any entry has some."""
    shown: list[Block] = [section for section in details if section.blocks]
    return [Section(REPLICATION, shown)] if shown else []


def _files(results: Results) -> list[str]:
    """Those that the page may name. What a figure's caption names is linked there."""
    return [name for name in results.named if not is_intermediate(name) and not (results.folder / name).is_dir()]


def _introduction(parts: list[Part], results: Results, speakers: list[Speaker]) -> list[Block]:
    return [block for part in parts for block in part.introduction(results, speakers)]


def _links(speakers: list[Speaker]) -> Section:
    links: list[Block] = [Link(speaker.name, SPEAKER_PAGE.format(paged=speaker.name)) for speaker in speakers]
    folder = Path(SPEAKER_PAGE).parent
    text = f"Each has a page in the folder {folder}, with their findings, recordings and checks."
    return Section("Each speaker", [Paragraph(text), *links])
