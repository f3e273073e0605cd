"""What was found for one speaker, and for the speakers together."""

from collections.abc import Iterator

from artiscope.ema.outputs import PHONES, SAMPLING
from artiscope.ema.report import plain_names_of, symbols_of
from artiscope.english import counted, joined, listing
from artiscope.page.blocks import Block, Bullets, Link, Paragraph, Section, pictures, pictures_by_name, table
from artiscope.page.part import About, Part, Remark
from artiscope.papers.details import role_results
from artiscope.papers.ipa import ipa_note
from artiscope.roles.marks import STABLE_FREQUENCY
from artiscope.roles.outputs import (
    AGREEMENT_FIGURES,
    CRITICAL_COUNTS,
    MEAN_AGREEMENT,
    ROLE_FIGURES,
    ROLES,
    SPEAKER_AGREEMENT,
)
from artiscope.roles.sections.chart import CHART_SCRIPT, CHART_STYLE, by_threshold, controls, for_dimension, role_chart
from artiscope.roles.sections.sentences import agreement_findings, group_sentences, split_half_finding
from artiscope.roles.sections.stops import marks_at
from artiscope.support.resources import shipped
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


def at_headline(results: Results, config: WholeConfig) -> Results:
    """The first dimension, at the threshold nearest the paper's."""
    dimension = config.roles.dimensions[0]
    return results.within(dimension=dimension, threshold=config.roles.headline_threshold(dimension))


def headline_words(results: Results) -> str:
    """For a sentence on results `at_headline`, which does not follow the page's slider."""
    return f"in {results.keys['dimension']}D at threshold {results.keys['threshold']}"


def _speaker_findings(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    names = plain_names_of(results, [speaker])
    symbols = symbols_of(results, [speaker])
    blocks: list[Block] = [controls(config.roles)]
    for dimension in config.roles.dimensions:
        own = results.within(dimension=dimension)
        closing = {each: _closing(own.within(threshold=each), each) for each in config.roles.thresholds}
        chart = role_chart(own, config.roles, symbols, names)
        blocks.append(for_dimension(dimension, [chart, *by_threshold(config.roles, closing)]))
    return blocks


def _closing(results: Results, threshold: float) -> list[Block]:
    marks = marks_at(results, threshold)
    fragile = marks.is_fragile.sum()
    star = f" A star marks a fragile role: {fragile} of the {(marks.role == 'critical').sum()} are." if fragile else ""
    text = f"These are the critical roles.{star} {split_half_finding(results)} For a paper, the chart is in"
    files = [picture.file for picture in pictures_by_name(results, ROLE_FIGURES, ("roles",)).values()]
    return [Paragraph(text, links=tuple(Link(file, file) for file in files))]


def _remarks(results: Results, config: WholeConfig, speaker: Entry) -> Iterator[Remark]:
    roles = at_headline(results, config).table(ROLES, method="dfs")
    symbols = symbols_of(results, [speaker])
    if rare := [f"[{symbols[phone]}]" for phone in roles.phone[roles.role == "too_few_tokens"].unique()]:
        brief = f"{counted(len(rare), 'phone')} too rare for roles"
        yield Remark(f"{brief}, with under {config.roles.min_tokens} tokens: {listing(rare)}.", brief)


def _ipa_remark(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    note = ipa_note(results.table(PHONES), results.json(SAMPLING)["channels"])
    return [Paragraph(note)] if note else []


def _details(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    symbols = symbols_of(results, [speaker])
    sections = [role_results(results.within(dimension=each), config, each, symbols) for each in config.roles.dimensions]
    return [Paragraph(_SEARCH_TERMS), *sections]


def _group_findings(results: Results, config: WholeConfig) -> list[Section]:
    if len(config.speakers) < 2:
        return []
    symbols = symbols_of(results, config.speakers)
    names = plain_names_of(results, config.speakers)

    def agreement(dimension: int, threshold: float) -> list[Block]:
        counts, means = (
            each[(each.dimension == dimension) & (each.threshold == threshold)]
            for each in map(results.table, (CRITICAL_COUNTS, MEAN_AGREEMENT))
        )
        text = f"Those hold in {dimension}D at threshold {threshold} for most speakers, and without a star for all."
        return [
            Bullets(list(map(Paragraph, group_sentences(counts, symbols, names)))),
            Paragraph(" ".join([text, *agreement_findings(means)])),
            *pictures(results, AGREEMENT_FIGURES, only=(f"agreement-{dimension}d-{threshold}",)),
        ]

    blocks: list[Block] = [controls(config.roles)]
    for dimension in config.roles.dimensions:
        variants = {threshold: agreement(dimension, threshold) for threshold in config.roles.thresholds}
        blocks.append(for_dimension(dimension, by_threshold(config.roles, variants)))
    caption = (
        "Percent of common phones with the same list and set of critical articulators; overlap is of those critical "
        "for either. Split half is the same set in two random halves of each speaker"
    )
    pairs = table(caption, results.table(SPEAKER_AGREEMENT), 0)
    return [Section("All speakers", [*blocks, Section("Each pair of speakers", pairs, folded=True, is_printed=False)])]


def _introduction(results: Results, speakers: list[Entry]) -> list[Block]:
    return [Paragraph(_ROLE_TERMS), Paragraph(_CONFIDENCE_TERMS), Paragraph(plain_names_of(results, speakers).key)]


def _methods(results: Results, config: WholeConfig) -> Iterator[str]:
    roles = config.roles
    limit = "" if roles.max_level is None else f", to a depth of {roles.max_level}"
    thresholds = f"{'thresholds' if roles.thresholds[1:] else 'threshold'} of {joined(roles.thresholds)}"
    if config.speakers:
        yield (
            "Critical, dependent and redundant articulators were identified by the method of Jackson and Singampalli "
            f"(2009), in {joined(f'{dimension}D' for dimension in roles.dimensions)}. Correlations between "
            f"articulators were set to zero if they were under {roles.min_correlation:g} (canonical ones under "
            f"{roles.min_canonical_correlation:g}), or not significant at the {roles.significance:g} level, by the "
            f"t-test in 1D and by Bartlett's test otherwise. Each phone with at least {roles.min_tokens} tokens was "
            f"searched both greedily (DFS) and exhaustively (ES){limit}, with a dependence threshold of "
            f"{roles.dependence_threshold:g} and the convergence {thresholds}. The stability of each role was "
            f"estimated from {roles.resamples} bootstrap resamples of the utterances, and the fit to unseen data by "
            f"{roles.folds}-fold cross-validation over the utterances."
        )
    if any(speaker.phones in shipped("phones") for speaker in config.speakers):
        yield (
            "The articulators that the IPA chart implies were taken from artiscope's own table. It is model-labelled, "
            "that is, written by a language model, because the paper does not print its table."
        )


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_speaker_findings, recordings=_ipa_remark, details=_details),
    introduction=_introduction,
    findings=_group_findings,
    methods=_methods,
    style=CHART_STYLE,
    script=CHART_SCRIPT,
)
