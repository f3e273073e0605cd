"""What was found for one speaker, and for the speakers together."""

from collections.abc import Mapping

import pandas as pd

from artiscope import layout
from artiscope.config import Config, Speaker
from artiscope.report.audio_sections import tongue_section
from artiscope.report.blocks import Block, Bullets, Paragraph, Section, pictures, table
from artiscope.report.data_sections import speaker_data
from artiscope.report.findings import agreement_findings, split_half_finding
from artiscope.report.glossary import SEARCHES, Names
from artiscope.report.phonetics import group_sentences, role_sentences
from artiscope.report.result_sections import published_results, role_results
from artiscope.report.role_chart import marks_at, role_chart
from artiscope.report.study_sections import coarticulation_section, sensitivity_section, time_section
from artiscope.results import Results


def symbols_of(phones: pd.DataFrame) -> dict[str, str]:
    shared = phones.ipa.duplicated(keep=False)
    return {
        row.phone: f"{row.ipa}({row.phone})" if both else row.ipa
        for row, both in zip(phones.itertuples(), shared, strict=True)
    }


def _headline(results: Results, config: Config) -> Results:
    """The first dimension, at the threshold nearest the paper's."""
    dimension = config.roles.dimensions[0]
    return results.within(dimension=dimension, threshold=config.roles.headline_threshold(dimension))


def speaker_findings(results: Results, config: Config, speaker: Speaker) -> Section:
    names = Names.of(results, [speaker])
    symbols = symbols_of(results.table(layout.PHONES))
    first, *others = config.roles.dimensions
    headline = _headline(results, config)
    threshold = config.roles.headline_threshold(first)
    marks = marks_at(headline, threshold)
    sentences = role_sentences(marks, symbols, names, threshold)
    star = f" A star marks a fragile role: {marks.is_fragile.sum()} of the {(marks.role == 'critical').sum()} are."
    blocks: list[Block] = [
        role_chart(headline, config.roles, first, symbols, names),
        Bullets(list(map(Paragraph, sentences))),
        Paragraph(
            f"These are the critical roles.{star * bool(marks.is_fragile.any())} {split_half_finding(headline)} For a "
            f"paper, the chart is in {headline.name(layout.ROLE_FIGURES)}."
        ),
    ]
    for dimension in others:
        chart = role_chart(results.within(dimension=dimension), config.roles, dimension, symbols, names)
        title = "Each channel alone" if dimension == 1 else "Each sensor as a whole"
        blocks.append(Section(f"{title} ({dimension}D)", [chart], folded=True))
    blocks += [time_section(headline), coarticulation_section(results), sensitivity_section(headline)]
    if speaker.scored_by:
        blocks.append(tongue_section(results.within(scored=speaker.name), speaker.scored_by))
    return Section(f"Speaker {speaker.name}", [*blocks, speaker_data(results)])


def speaker_replication(results: Results, config: Config, speaker: Speaker) -> Section:
    blocks: list[Block] = [Paragraph(SEARCHES)]
    blocks += [role_results(results.within(dimension=each), config, each) for each in config.roles.dimensions]
    blocks += published_results(results.table(layout.PUBLISHED).dropna(subset="dimension"), speaker.name)
    return Section(f"{speaker.name}: searches, IPA baselines and published values", blocks, folded=True)


def group_findings(results: Results, config: Config) -> Section:
    headline = _headline(results, config)
    dimension = headline.keys["dimension"]
    threshold = headline.keys["threshold"]
    counts, means = (
        each[(each.dimension == dimension) & (each.threshold == threshold)]
        for each in map(results.table, (layout.CRITICAL_COUNTS, layout.MEAN_AGREEMENT))
    )
    symbols: Mapping[str, str] = {}
    for speaker in config.speakers:
        symbols = symbols_of(results.table(layout.PHONES, speaker=speaker.name)) | dict(symbols)
    own_figure = f"agreement-{dimension}d-{threshold}"
    figures = pictures(results, layout.AGREEMENT_FIGURES)
    main = pictures(results, layout.AGREEMENT_FIGURES, only=(own_figure,))
    caption = (
        "Percent of common phones with the same list and set of critical articulators; overlap is of those critical "
        "for either. Split half is the same set in two random halves of each speaker"
    )
    details = [figure for figure in figures if figure not in main] + table(
        caption, results.table(layout.SPEAKER_AGREEMENT), 0
    )
    blocks: list[Block] = [
        *main,
        Bullets(list(map(Paragraph, group_sentences(counts, symbols, Names.of(results, config.speakers))))),
        Paragraph(f"Those hold for most speakers, and without a star for all. {' '.join(agreement_findings(means))}"),
        Section("Other thresholds, and each pair of speakers", details, folded=True),
    ]
    return Section("All speakers", blocks)
