"""What was found for one speaker, and for the speakers together."""

from collections.abc import Iterator

from artiscope.config import Config, Speaker
from artiscope.ema.report import plain_names_of, symbols_of
from artiscope.english import counted, joined, listing
from artiscope.page.blocks import (
    Block,
    Bullets,
    Headline,
    Link,
    Paragraph,
    Section,
    first_picture,
    pictures,
    pictures_by_name,
    table,
)
from artiscope.page.part import About, Part, Remark, speaker_title
from artiscope.roles.analysis import (
    AGREEMENT_FIGURES,
    CRITICAL_COUNTS,
    MARKS,
    MEAN_AGREEMENT,
    ROLE_FIGURES,
    ROLES,
    SPEAKER_AGREEMENT,
)
from artiscope.roles.marks import STABLE_FREQUENCY
from artiscope.roles.sections.chart import (
    CHART_SCRIPT,
    CHART_STYLE,
    by_threshold,
    controls,
    first_threshold,
    for_dimension,
    role_chart,
)
from artiscope.roles.sections.sentences import agreement_findings, group_sentences, role_sentences, split_half_finding
from artiscope.roles.sections.stops import resampled_marks
from artiscope.roles.stability import BOOTSTRAP, DRAWS, HALVING
from artiscope.support.results import Results

_GROUP_TITLE = "All speakers"
_ROLE_TERMS = (
    "A token is one occurrence of a phone. An articulator is critical for a phone if that phone's tokens hold it in a "
    "place of their own, or hold it unusually steady, compared with the speaker's speech as a whole (the grand "
    "distribution). How far they differ is the divergence: 0 is no difference, and above a threshold the articulator "
    "counts as critical. One that only moves with a critical one is dependent, and the rest are free (redundant, in "
    "the tables)."
)
_CONFIDENCE_TERMS = (
    "To see how sure a role is, the analysis is repeated on resamples: sets of recordings drawn at random from the "
    "real ones. A role is no better than chance if as many random tokens would often seem as special. It is fragile "
    f"if under {STABLE_FREQUENCY:.0%} of the resamples have it."
)


def at_headline(results: Results, config: Config) -> Results:
    """The first dimension, at the threshold nearest the paper's."""
    dimension = config.roles.dimensions[0]
    return results.within(dimension=dimension, threshold=config.roles.headline_threshold(dimension))


def headline_words(results: Results) -> str:
    """For a sentence on results `at_headline`, which does not follow the page's slider."""
    return f"in {results.keys['dimension']}D at threshold {results.keys['threshold']}"


def _speaker_findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    names = plain_names_of(results, [speaker])
    symbols = symbols_of(results, [speaker])
    blocks: list[Block] = [controls(config.roles)]
    for dimension in config.roles.dimensions:
        own = results.within(dimension=dimension)
        closing = {each: _closing(own.within(threshold=each)) for each in config.roles.thresholds}
        chart = role_chart(own, config.roles, symbols, names)
        blocks.append(for_dimension(dimension, [chart, *by_threshold(config.roles, closing)]))
    return blocks


def _closing(results: Results) -> list[Block]:
    marks = results.table(MARKS)
    fragile = marks.is_fragile.sum()
    star = f" A star marks a fragile role: {fragile} of the {(marks.role == 'critical').sum()} are." if fragile else ""
    text = f"These are the critical roles.{star} {split_half_finding(results)} For a paper, the chart is in"
    files = [picture.file for picture in pictures_by_name(results, ROLE_FIGURES, ("roles",)).values()]
    return [Paragraph(text, links=tuple(Link(file, file) for file in files))]


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    roles = at_headline(results, config).table(ROLES, method="dfs")
    symbols = symbols_of(results, [speaker])
    if rare := [f"[{symbols[phone]}]" for phone in roles.phone[roles.role == "too_few_tokens"].unique()]:
        brief = f"{counted(len(rare), 'phone')} too rare for roles"
        yield Remark(f"{brief}, with under {config.roles.min_tokens} tokens: {listing(rare)}.", brief)


def _group_findings(results: Results, config: Config) -> list[Section]:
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
    return [Section(_GROUP_TITLE, [*blocks, Section("Each pair of speakers", pairs, folded=True, is_printed=False)])]


def _headlines(results: Results, config: Config) -> Iterator[Headline]:
    """In the first dimension, at the threshold that the page opens at."""
    if not config.asks_for("roles"):
        return
    results = at_headline(results, config)
    dimension, threshold = config.roles.dimensions[0], first_threshold(config.roles)
    symbols = symbols_of(results, config.speakers)
    names = plain_names_of(results, config.speakers)
    first, *others = config.speakers
    if others:
        counts = results.table(CRITICAL_COUNTS).query("dimension == @dimension and threshold == @threshold")
        sentences = group_sentences(counts, symbols, names)
        picture = first_picture(results, AGREEMENT_FIGURES, f"agreement-{dimension}d-{threshold}")
    else:
        results = results.within(speaker=first.name)
        sentences = role_sentences(resampled_marks(results, threshold), symbols, names, threshold)
        picture = first_picture(results, ROLE_FIGURES, "roles")
    text = " ".join(sentences)
    star = f" A star marks a role that {'not all speakers have' if others else 'is fragile'}." * ("*" in text)
    yield Headline(_GROUP_TITLE if others else speaker_title(first), [text + star], picture)


def _introduction(results: Results, speakers: list[Speaker]) -> list[Block]:
    return [Paragraph(_ROLE_TERMS), Paragraph(_CONFIDENCE_TERMS)]


def _methods(results: Results, config: Config) -> Iterator[str]:
    roles = config.roles
    dimensions = joined(f"{dimension}D" for dimension in roles.dimensions)
    thresholds = f"{'thresholds' if roles.thresholds[1:] else 'threshold'} of {joined(roles.thresholds)}"
    text = (
        "Critical, dependent and redundant articulators were identified by the method of Jackson and Singampalli "
        f"(2009), in {dimensions}."
    )
    unless = f"or not significant at the {roles.significance:g} level"
    if 1 in roles.dimensions:
        text += f" Correlations between channels were set to zero if they were under {roles.min_correlation:g},"
        text += f" {unless} by the t-test."
    if max(roles.dimensions) > 1:
        text += " Canonical correlations between sensors were set to zero if they were under"
        text += f" {roles.min_canonical_correlation:g}, {unless} by Bartlett's test."
    text += (
        f" Each phone with at least {roles.min_tokens} tokens was searched greedily (DFS), with a dependence threshold "
        f"of {roles.dependence_threshold:g} and the convergence {thresholds}."
    )
    if results.took(BOOTSTRAP):
        text += f" Each role's stability was estimated from {roles.resamples} bootstrap resamples of the utterances."
    if results.took(HALVING):
        text += f" Split-half agreement is the mean over {DRAWS} random halvings of the utterances."
    if config.speakers:
        yield text


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_speaker_findings),
    introduction=_introduction,
    headlines=_headlines,
    findings=_group_findings,
    methods=_methods,
    style=CHART_STYLE,
    script=CHART_SCRIPT,
)
