"""The whole report: what needs attention, the findings, the papers' detail, and the methods."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from functools import cache

import jinja2
import pandas as pd

from artiscope import layout, shading
from artiscope.config import Config, Speaker
from artiscope.report import glossary
from artiscope.report.attention import warnings_of
from artiscope.report.audio_sections import corpus_findings
from artiscope.report.blocks import Block, Link, Paragraph, Section
from artiscope.report.comparison_sections import comparison_section
from artiscope.report.findings import continuum_findings
from artiscope.report.glossary import Names
from artiscope.report.methods import methods_section
from artiscope.report.result_sections import continuum_results, published_results
from artiscope.report.speaker_sections import group_findings, speaker_findings, speaker_replication
from artiscope.resources import CHART_SCRIPT, REPORT_TEMPLATE
from artiscope.results import Results

# With more, each speaker has a page of their own, so that the report opens quickly.
MOST_SPEAKERS_IN_ONE_PAGE = 4
_REPLICATION = "The papers' analyses"


def main_page(results: Results, config: Config, features: Mapping[str, list[str]], inputs: pd.DataFrame) -> str:
    """`features` are each corpus's, and `inputs` lists the sources and tables with their checksums."""
    included = config.speakers if len(config.speakers) <= MOST_SPEAKERS_IN_ONE_PAGE else []
    group = [group_findings(results, config)] if len(config.speakers) > 1 else []
    speakers = [speaker_findings(results.within(speaker=each.name), config, each) for each in included]
    names = Names.of(results, config.speakers)
    comparisons = [comparison_section(results.within(comparison=each.name), each, names) for each in config.comparisons]
    if comparisons:
        comparisons[0].blocks.insert(0, Paragraph(glossary.COMPARISONS))
    findings = [*speakers, *group, *comparisons] if included else [*group, *comparisons, *_links(config.speakers)]
    if findings:
        findings[0].blocks[:0] = _introduction(names)
    corpora = [corpus_findings(results.within(corpus=name), own) for name, own in features.items()]

    details: list[Block] = [speaker_replication(results.within(speaker=each.name), config, each) for each in included]
    details += [_corpus_replication(results.within(corpus=name), name, own) for name, own in features.items()]
    replication = [Section(_REPLICATION, details)] if details else []
    sections = [
        _attention(results, config),
        *findings,
        *corpora,
        *replication,
        methods_section(results, config, inputs),
    ]
    return _rendered("artiscope report", sections)


def speaker_pages(results: Results, config: Config) -> Iterator[tuple[str, str]]:
    """Each one's file name and text, in a large study."""
    for speaker in config.speakers if len(config.speakers) > MOST_SPEAKERS_IN_ONE_PAGE else ():
        # A copy that has read no table yet, so that memory does not grow with the speakers.
        own = Results.of(results.folder, results.declared).within(speaker=speaker.name)
        alone = config.model_copy(update={"speakers": [speaker], "comparisons": [], "corpora": []})
        findings = speaker_findings(own, config, speaker)
        findings.blocks[:0] = [
            Link("Back to the whole study", f"../{layout.REPORT}"),
            *_introduction(Names.of(own, [speaker])),
        ]
        sections = [
            _attention(own, alone),
            findings,
            Section(_REPLICATION, [speaker_replication(own, config, speaker)]),
        ]
        yield f"{speaker.name}.html", _rendered(f"artiscope report: {speaker.name}", sections)


def _attention(results: Results, config: Config) -> Section:
    blocks: list[Block] = [Paragraph(text, warning=True) for text in warnings_of(results, config)]
    return Section("What needs attention", blocks or [Paragraph("Nothing: the recordings passed every check.")])


def _introduction(names: Names) -> list[Block]:
    return [Paragraph(glossary.ROLES), Paragraph(glossary.CONFIDENCE), Paragraph(names.key)]


def _links(speakers: list[Speaker]) -> list[Section]:
    links: list[Block] = [Link(speaker.name, f"{layout.SPEAKER_PAGES}/{speaker.name}.html") for speaker in speakers]
    text = f"Each has a page in the folder {layout.SPEAKER_PAGES}, with the role chart, the recordings and the checks."
    return [Section("Each speaker", [Paragraph(text), *links])] if speakers else []


def _corpus_replication(results: Results, name: str, features: list[str]) -> Section:
    blocks: list[Block] = [Paragraph(glossary.SYSTEMS)]
    blocks += [Paragraph(" ".join(continuum_findings(results, feature)), f"{feature}.") for feature in features]
    blocks.append(continuum_results(results, features))
    blocks += published_results(results.table(layout.PUBLISHED).query("feature != ''"), name)
    return Section(f"{name}: the three systems and published values", blocks, folded=True)


def _rendered(title: str, sections: list[Section]) -> str:
    script = CHART_SCRIPT.read_text(encoding="utf-8")
    # The page may run this script and no other, whatever a label holds.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _template().render(title=title, sections=sections, shading=shading, script=script, script_hash=digest)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REPORT_TEMPLATE.parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(REPORT_TEMPLATE.name)
