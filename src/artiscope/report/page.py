"""The whole page: summary, speakers, corpora, methods."""

from pathlib import Path

import jinja2

from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.data_sections import corpus_data, corpus_ledger, speaker_data, speaker_ledger
from artiscope.report.findings import agreement_findings, continuum_findings, role_findings
from artiscope.report.methods import methods_section
from artiscope.report.result_sections import continuum_results, headline_threshold, published_results, role_results
from artiscope.report.results import Tables, corpus_tables, role_tables
from artiscope.sources.addresses import is_demo
from artiscope.study.plan import Study


def render(study: Study) -> str:
    summaries = Tables(study.results / "summary")
    sections = [_summary(study, summaries)]
    for name in study.speakers:
        roles = [role_results(study, name, dimension) for dimension in study.config.roles.dimensions]
        published = published_results(summaries["published"].dropna(subset="dimension"), name)
        sections.append(Section(f"Speaker {name}", [speaker_data(study, name), *roles, *published]))
    if len(study.speakers) > 1:
        caption = (
            "Percent of common phones with the same list and set; overlap is of the articulators critical for either"
        )
        blocks = [*table(caption, summaries["speaker_agreement"], 0), *pictures(study.results, "agreement")]
        sections.append(Section("Agreement between speakers", blocks))
    for name in study.corpora:
        published = published_results(summaries["published"].query("feature != ''"), name)
        sections.append(
            Section(f"Corpus {name}", [corpus_data(study, name), continuum_results(study, name), *published])
        )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template("report.html.jinja").render(sections=[*sections, methods_section(study)])


def _summary(study: Study, summaries: Tables) -> Section:
    blocks: list[Block] = []
    if synthetic := [entry.name for entry in [*study.config.speakers, *study.config.corpora] if is_demo(entry.source)]:
        blocks.append(
            Paragraph(
                f"Synthetic data: the results for {', '.join(synthetic)} say nothing about real speech.", warning=True
            )
        )
    ledgers = [speaker_ledger(study, name) for name in study.speakers] + [
        corpus_ledger(study, name) for name in study.corpora
    ]
    blocks += [Paragraph(text, f"{ledger.subject}:", warning=True) for ledger in ledgers for text in ledger.warnings]
    dimension = study.config.roles.dimensions[0]
    threshold = headline_threshold(study, dimension)
    for name in study.speakers:
        findings = role_findings(role_tables(study.results, name, dimension), threshold)
        blocks.append(Paragraph(" ".join(findings), f"{name}, {dimension}D, threshold {threshold}."))
    if len(study.speakers) > 1:
        agreement = summaries["speaker_agreement"]
        agreement = agreement[(agreement.dimension == dimension) & (agreement.threshold == threshold)]
        blocks.append(Paragraph(" ".join(agreement_findings(agreement)), "Between speakers."))
    for name, features in study.features.items():
        tables = corpus_tables(study.results, name)
        blocks += [
            Paragraph(" ".join(continuum_findings(tables, feature)), f"{name}, {feature}.") for feature in features
        ]
    return Section("Summary", blocks)
