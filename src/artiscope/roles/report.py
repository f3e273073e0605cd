"""What was found for one speaker, and for the speakers together."""

from collections.abc import Iterator, Mapping

import pandas as pd

from artiscope.ema.outputs import PHONES, SAMPLING
from artiscope.ema.report import plain_names_of
from artiscope.errors import counted, listing
from artiscope.page.blocks import Block, Bullets, Paragraph, Section, pictures, table
from artiscope.page.part import About, Part, Remark
from artiscope.roles.ipa import ipa_note
from artiscope.roles.marks import STABLE_FREQUENCY
from artiscope.roles.outputs import AGREEMENT_FIGURES, CRITICAL_COUNTS, MEAN_AGREEMENT, ROLE_FIGURES, SPEAKER_AGREEMENT
from artiscope.roles.sections.chart import CHART_SCRIPT, CHART_STYLE, marks_at, role_chart
from artiscope.roles.sections.details import role_results
from artiscope.roles.sections.findings import agreement_findings, split_half_finding
from artiscope.roles.sections.sentences import group_sentences, role_sentences
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig

_ROLE_TERMS = (
    "A token is one occurrence of a phone. An articulator is critical for a phone if that phone's tokens hold it in a "
    "place of their own, or hold it unusually steady, compared with the speaker's speech as a whole (the grand "
    "distribution). How far they differ is the divergence: 0 is no difference, and above a threshold the articulator "
    "counts as critical. One that only moves with a critical one is dependent, and the rest are free (redundant, in "
    "the tables)."
)
_CONFIDENCE_TERMS = (
    "To see how sure a role is, the analysis is repeated on resamples: sets of recordings drawn at random from the "
    f"real ones. A role is fragile if under {STABLE_FREQUENCY:.0%} of them have it, or if a small change of the "
    "settings takes it away. "
    "It is no better than chance if as many random tokens would often seem as special."
)
_SEARCH_TERMS = (
    "The roles above come from the greedy search (DFS), which takes the most divergent articulator first. The "
    "exhaustive search (ES) tries every order. The evaluation divergence says how far a model with those roles is "
    "from the phone's real distribution, and the IPA models take their critical articulators from the phone table. In "
    "1D each channel is an articulator; in 2D and 3D each sensor is."
)


def _symbols_of(phones: pd.DataFrame) -> dict[str, str]:
    shared = phones.ipa.duplicated(keep=False)
    return {
        row.phone: f"{row.ipa}({row.phone})" if both else row.ipa
        for row, both in zip(phones.itertuples(), shared, strict=True)
    }


def at_headline(results: Results, config: WholeConfig) -> Results:
    """The first dimension, at the threshold nearest the paper's."""
    dimension = config.roles.dimensions[0]
    return results.within(dimension=dimension, threshold=config.roles.headline_threshold(dimension))


def _speaker_findings(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    names = plain_names_of(results, [speaker])
    symbols = _symbols_of(results.table(PHONES))
    first, *others = config.roles.dimensions
    headline = at_headline(results, config)
    threshold = config.roles.headline_threshold(first)
    marks = marks_at(headline, threshold)
    sentences = role_sentences(marks, symbols, names, threshold)
    fragile = marks.is_fragile.sum()
    star = f" A star marks a fragile role: {fragile} of the {(marks.role == 'critical').sum()} are." if fragile else ""
    blocks: list[Block] = [
        role_chart(headline, config.roles, first, symbols, names),
        Bullets(list(map(Paragraph, sentences))),
        Paragraph(
            f"These are the critical roles.{star} {split_half_finding(headline)} For a "
            f"paper, the chart is in {headline.name(ROLE_FIGURES)}."
        ),
    ]
    for dimension in others:
        chart = role_chart(results.within(dimension=dimension), config.roles, dimension, symbols, names)
        title = "Each channel alone" if dimension == 1 else "Each sensor as a whole"
        blocks.append(Section(f"{title} ({dimension}D)", [chart], folded=True))
    return blocks


def _remarks(results: Results, config: WholeConfig, speaker: Entry) -> Iterator[Remark]:
    marks = marks_at(at_headline(results, config), config.roles.headline_threshold(config.roles.dimensions[0]))
    if len(rare := marks.phone[marks.role == "too_few_tokens"].unique()):
        brief = f"{counted(len(rare), 'phone')} too rare for roles"
        yield Remark(f"{brief}, with under {config.roles.min_tokens} tokens: {listing(rare)}.", brief)


def _ipa_remark(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    note = ipa_note(results.table(PHONES), results.json(SAMPLING)["channels"])
    return [Paragraph(note)] if note else []


def _details(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    sections = [role_results(results.within(dimension=each), config, each) for each in config.roles.dimensions]
    return [Paragraph(_SEARCH_TERMS), *sections]


def _group_findings(results: Results, config: WholeConfig) -> list[Section]:
    if len(config.speakers) < 2:
        return []
    headline = at_headline(results, config)
    dimension = headline.keys["dimension"]
    threshold = headline.keys["threshold"]
    counts, means = (
        each[(each.dimension == dimension) & (each.threshold == threshold)]
        for each in map(results.table, (CRITICAL_COUNTS, MEAN_AGREEMENT))
    )
    symbols: Mapping[str, str] = {}
    for speaker in config.speakers:
        symbols = _symbols_of(results.table(PHONES, speaker=speaker.name)) | dict(symbols)
    own_figure = f"agreement-{dimension}d-{threshold}"
    figures = pictures(results, AGREEMENT_FIGURES)
    main = pictures(results, AGREEMENT_FIGURES, only=(own_figure,))
    caption = (
        "Percent of common phones with the same list and set of critical articulators; overlap is of those critical "
        "for either. Split half is the same set in two random halves of each speaker"
    )
    details = [figure for figure in figures if figure not in main] + table(caption, results.table(SPEAKER_AGREEMENT), 0)
    blocks: list[Block] = [
        *main,
        Bullets(list(map(Paragraph, group_sentences(counts, symbols, plain_names_of(results, config.speakers))))),
        Paragraph(f"Those hold for most speakers, and without a star for all. {' '.join(agreement_findings(means))}"),
        Section("Other thresholds, and each pair of speakers", details, folded=True),
    ]
    return [Section("All speakers", blocks)]


def _introduction(results: Results, speakers: list[Entry]) -> list[Block]:
    return [Paragraph(_ROLE_TERMS), Paragraph(_CONFIDENCE_TERMS), Paragraph(plain_names_of(results, speakers).key)]


def _methods(results: Results, config: WholeConfig) -> Iterator[str]:
    roles = config.roles
    limit = "" if roles.max_level is None else f" (to level {roles.max_level})"
    if config.speakers:
        yield (
            f"Roles follow Jackson and Singampalli (2009). Correlations under {roles.min_correlation:g} (canonical "
            f"ones under {roles.min_canonical_correlation:g}) or not significant at {roles.significance:g} (by the "
            f"t-test in 1D, and Bartlett's test above) were set to zero. Phones with at least {roles.min_tokens} "
            f"tokens were searched greedily (DFS) and exhaustively (ES){limit}, with dependence threshold "
            f"{roles.dependence_threshold:g} and convergence threshold {' or '.join(map(str, roles.thresholds))}. "
            f"Stability is from {roles.resamples} bootstrap resamples of utterances, and the held-out fit from "
            f"{roles.folds} folds of utterances. The shipped IPA tables are model-labelled, since the paper does not "
            "print its own."
        )


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_speaker_findings, recordings=_ipa_remark, details=_details),
    introduction=_introduction,
    findings=_group_findings,
    methods=_methods,
    style=CHART_STYLE,
    script=CHART_SCRIPT,
)
