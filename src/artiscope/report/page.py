"""The whole page: summary, comparisons, speakers, corpora, methods."""

from collections.abc import Mapping

import jinja2
import pandas as pd

from artiscope import layout
from artiscope.config import Config
from artiscope.corpus.ledger import Ledger
from artiscope.report.audio_sections import tongue_finding, tongue_section, vowel_finding, vowel_section
from artiscope.report.blocks import Block, Paragraph, Section, pictures, table
from artiscope.report.comparison_sections import comparison_section, comparison_summary
from artiscope.report.data_sections import corpus_data, metadata_warnings, speaker_data
from artiscope.report.findings import agreement_findings, continuum_findings, role_findings
from artiscope.report.methods import methods_section
from artiscope.report.result_sections import continuum_results, published_results, role_results
from artiscope.report.study_sections import coarticulation_section, sensitivity_finding
from artiscope.resources import REPORT_TEMPLATE
from artiscope.results import Results
from artiscope.sources.addresses import is_demo


def render(results: Results, config: Config, features: Mapping[str, list[str]], inputs: pd.DataFrame) -> str:
    """`features` are each corpus's, and `inputs` lists the sources and tables with their checksums."""
    published = results.table(layout.PUBLISHED)
    sections = [_summary(results, config, features)]
    sections += [comparison_section(results.within(comparison=each.name), each) for each in config.comparisons]
    for speaker in config.speakers:
        own = results.within(speaker=speaker.name)
        blocks: list[Block] = [speaker_data(own)]
        for dimension in config.roles.dimensions:
            blocks.append(role_results(own.within(dimension=dimension), config, dimension))
        blocks.append(coarticulation_section(own))
        if speaker.scored_by:
            blocks.append(tongue_section(own.within(scored=speaker.name), speaker.scored_by))
        blocks += published_results(published.dropna(subset="dimension"), speaker.name)
        sections.append(Section(f"Speaker {speaker.name}", blocks))
    if len(config.speakers) > 1:
        caption = (
            "Percent of common phones with the same list and set; overlap is of the articulators critical for either. "
            "Split half is the same set in two random halves of each speaker"
        )
        blocks = table(caption, results.table(layout.SPEAKER_AGREEMENT), 0)
        blocks += pictures(results, layout.AGREEMENT_FIGURES)
        sections.append(Section("Agreement between speakers", blocks))
    for name, own_features in features.items():
        own = results.within(corpus=name)
        blocks = [
            corpus_data(own, own_features),
            vowel_section(own, own_features),
            continuum_results(own, own_features),
        ]
        blocks += published_results(published.query("feature != ''"), name)
        sections.append(Section(f"Corpus {name}", blocks))
    sections.append(methods_section(results, config, inputs))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REPORT_TEMPLATE.parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(REPORT_TEMPLATE.name).render(sections=sections)


def _summary(results: Results, config: Config, features: Mapping[str, list[str]]) -> Section:
    blocks = _warnings(results, config)
    for comparison in config.comparisons:
        blocks += comparison_summary(results.within(comparison=comparison.name))
    dimension = config.roles.dimensions[0]
    threshold = config.roles.headline_threshold(dimension)
    for speaker in config.speakers:
        own = results.within(speaker=speaker.name, dimension=dimension, threshold=threshold)
        findings = [*role_findings(own, threshold), sensitivity_finding(own), own.json(layout.SAMPLING)["drift"]]
        blocks.append(Paragraph(" ".join(findings), f"{speaker.name}, {dimension}D, threshold {threshold}."))
        if speaker.scored_by:
            blocks.append(Paragraph(tongue_finding(own.within(scored=speaker.name)), f"{speaker.name}, audio."))
    if len(config.speakers) > 1:
        means = results.table(layout.MEAN_AGREEMENT)
        headline = means[(means.dimension == dimension) & (means.threshold == threshold)]
        blocks.append(Paragraph(" ".join(agreement_findings(headline)), "Between speakers."))
    for name, own_features in features.items():
        blocks.append(Paragraph(vowel_finding(results.within(corpus=name)), f"{name}, vowels."))
        for feature in own_features:
            findings = continuum_findings(results.within(corpus=name), feature)
            blocks.append(Paragraph(" ".join(findings), f"{name}, {feature}."))
    return Section("Summary", blocks)


def _warnings(results: Results, config: Config) -> list[Block]:
    blocks: list[Block] = []
    if synthetic := [entry.name for entry in config.entries if is_demo(entry.source)]:
        text = f"Synthetic data: the results for {', '.join(synthetic)} say nothing about real speech."
        blocks.append(Paragraph(text, warning=True))
    for speaker in config.speakers:
        blocks += _warnings_of(results.within(speaker=speaker.name), layout.SPEAKER_LEDGER, layout.TRACK_CHECKS)
        for text in metadata_warnings(results.within(speaker=speaker.name)):
            blocks.append(Paragraph(text, f"{speaker.name}:", warning=True))
    for corpus in config.corpora:
        blocks += _warnings_of(results.within(corpus=corpus.name), layout.AUDIO_LEDGER, layout.AUDIO_CHECKS)
    return blocks


def _warnings_of(results: Results, ledger_pattern: str, checks: str) -> list[Block]:
    ledger = Ledger.load(results.path(ledger_pattern))
    texts = list(ledger.warnings)
    for row in results.table(checks).itertuples():
        if row.outcome == "confirmed":
            texts.append(f"{row.summary} The config confirms that this is right (`confirmed: [{row.check}]`).")
        elif row.outcome == "not checked":
            texts.append(row.summary)
    return [Paragraph(text, f"{ledger.subject}:", warning=True) for text in texts]
