"""What each comparison found, and what it could not test."""

from collections.abc import Iterator, Mapping

import pandas as pd

from artiscope.config import Config
from artiscope.ema.report import in_symbols, plain_names_of, symbols_of
from artiscope.english import counted, listing
from artiscope.page.blocks import Block, Bullets, Paragraph, Section, picture_files, pictures, table
from artiscope.page.part import Part, Remark
from artiscope.phonetics.names import Names
from artiscope.studies.comparisons.analysis import (
    COMPARISON_FIGURES,
    COMPARISON_NOTES,
    CURVES,
    DIFFERENCES,
    LEVEL_AGREEMENT,
    LEVEL_COUNTS,
    LEVEL_ROLES,
)
from artiscope.studies.comparisons.comparison import (
    TESTS_ACROSS_SPEAKERS,
    TESTS_BETWEEN_GROUPS,
    TESTS_IN_A_SPEAKER,
    TESTS_OVER_WORDS,
)
from artiscope.studies.comparisons.quantities import CURVE_LAGS
from artiscope.studies.comparisons.sentences import CELL, difference_sentences, shown_unit
from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.results import Results

_MOST_NAMED = 5
_MOST_LISTED = 60
_DRIFT = "the levels were, or may have been, recorded in blocks, so they cannot be told from the sensors' drift"
_SHUFFLED = {
    "utterance": "whole utterances",
    "unit": "utterances, or pieces of long ones",
    "token": "each phone's tokens",
    "word": "words, where the levels have different ones",
    "sign": "the signs of the speakers' effects",
    "speaker": "the speakers",
}
_TESTS = {
    TESTS_IN_A_SPEAKER: (
        "In each speaker, every phone with enough tokens in both levels was tested on every measure and channel by "
        "permutation: spread by the log variance ratio, and the others by Welch's t. Each statistic was divided by its "
        "standard deviation under the null."
    ),
    TESTS_ACROSS_SPEAKERS: (
        "Across speakers, each speaker's effect (for positions, in units of their grand standard deviation) was tested "
        "by t, divided by its standard deviation under the null, as a family of its own."
    ),
    TESTS_BETWEEN_GROUPS: (
        "Between groups, spread was the log variance in the channel's own unit, and speakers were shuffled with the "
        "groups' unequal scatter allowed for."
    ),
    TESTS_OVER_WORDS: "Where a phone's words differed between the levels, the difference had to hold over whole words.",
}
_CORRECTION = (
    "The p-values and intervals were corrected by the maximum over all phones, channels, pairs of levels and speakers "
    "(Nichols and Holmes, 2002). Separate comparisons were not corrected for each other. Differences between levels "
    "that lie in blocks of the recording order are marked as confounded with drift."
)
_TERMS = (
    "A comparison sets two kinds of token, its levels, against each other. For every phone and channel it tests the "
    "position (where the articulator is) and the spread (how much it varies), or other measures if it names them. A "
    "difference is significant if chance would rarely give one as large anywhere among all those tests; p is how "
    "rarely, and the range in brackets holds its likely size. Across speakers, positions are in each one's standard "
    "deviations (SD), since mouths differ."
)


def _summary(rows: pd.DataFrame, names: Names, *, is_group: bool) -> list[Block]:
    """For the group, or for the speakers one by one."""
    lead = "Across speakers." if is_group else "In each speaker."
    blocks: list[Block] = [Paragraph(_outcome(rows, is_group=is_group), lead, warning=bool(rows.confounded.any()))]
    found = [own for _, own in rows[rows.significant & ~rows.confounded].groupby(CELL, sort=False)]
    found.sort(key=lambda own: (-len(own), own.p_corrected.min(), -own.difference.abs().max()))
    sentences = [sentence for own in found[:_MOST_NAMED] for sentence in difference_sentences(own, names)]
    if len(found) > _MOST_NAMED:
        sentences.append(f"And {len(found) - _MOST_NAMED} more: see the figures and the table.")
    return [*blocks, Bullets(list(map(Paragraph, sentences)))] if sentences else blocks


def _weight(rows: pd.DataFrame) -> tuple[bool, bool]:
    """Findings come first, and what could not be tested last."""
    return not (rows.significant & ~rows.confounded).any(), bool(rows.p_corrected.isna().all())


def _outcome(rows: pd.DataFrame, *, is_group: bool) -> str:
    tested = rows[rows.p_corrected.notna()]
    if tested.empty:
        text = (
            f"There are too few {'speakers' if is_group else 'recordings'} or words for a test; the effects are given."
        )
    elif not tested.significant.any():
        text = f"None of the {len(tested):,} differences is significant. That does not show that there is none."
    else:
        text = f"Significant: {tested.significant.sum():,} of {len(tested):,} differences."
    if len(confounded := rows[rows.confounded]):
        who = "" if is_group else f" for {listing(confounded.speaker.unique())}"
        text += (
            f" {len(confounded):,} differences, {confounded.significant.sum():,} of them significant, are "
            f"confounded{who}: {_DRIFT}."
        )
    return text


def _in_time(results: Results, curves: pd.DataFrame) -> list[Block]:
    if curves.empty:
        return []
    keys = ["speaker", "level", "other", "phone", "channel"]
    found = curves[curves.significant].assign(lag=1000 * curves.lag, speaker=curves.speaker.replace("", "all speakers"))
    stretches = found.groupby(keys).agg(
        first_ms=("lag", "min"), last_ms=("lag", "max"), p=("p_corrected", "min"), confounded=("confounded", "any")
    )
    shown = stretches.sort_values(["confounded", "p"]).head(_MOST_LISTED).reset_index()
    shown = shown.assign(p=shown.p.map("{:.2g}".format), confounded=shown.confounded.map({True: "yes", False: ""}))
    tested = len(curves[curves.p_corrected.notna()].groupby(keys))
    text = f"{len(stretches):,} of the {tested:,} that were tested differ at some time ({results.name(CURVES)})."
    numbers = table("The first and last time from the midpoint at which each differs", shown, 0)
    return [
        Paragraph(text, "Whole trajectories."),
        *pictures(results, COMPARISON_FIGURES, only=("curves",)),
        *([Section("When they differ", numbers, folded=True)] if numbers else []),
    ]


def _section(results: Results, comparison: Comparison, names: Names, symbols: Mapping[str, str]) -> Section:
    differences, curves = (in_symbols(results.table(each, text=["level"]), symbols) for each in (DIFFERENCES, CURVES))
    scopes = sorted(differences.groupby(differences.speaker != ""), key=lambda scope: _weight(scope[1]))
    blocks = [block for is_own, rows in scopes for block in _summary(rows, names, is_group=not is_own)]
    blocks += [Paragraph(note) for note in results.json(COMPARISON_NOTES)]
    counts = results.table(LEVEL_COUNTS, text=["level"]).groupby(["speaker", "level"], sort=False).tokens.sum()
    details = table(f"The levels of {comparison.by} ({results.name(LEVEL_COUNTS)})", counts[counts > 0].reset_index())
    shown_in_full = [(_weight(curves), _in_time(results, curves))]
    folded: list[Block] = []
    for is_own, rows in scopes:
        charts = pictures(results, COMPARISON_FIGURES, only=("differences" if is_own else "group",))
        if rows.p_corrected.isna().all() or (is_own and len(charts) > _MOST_NAMED):
            title = "Each speaker's chart" if is_own else "Pictures across speakers, which are not tested"
            folded.append(Section(title, charts, folded=True))
        else:
            shown_in_full.insert(-1, (_weight(rows), charts))
    blocks += [block for _, own in sorted(shown_in_full, key=lambda each: each[0]) for block in own]
    found = differences[differences.significant.astype(bool)].sort_values(["confounded", "p_corrected"], kind="stable")
    shown = found.head(_MOST_LISTED)
    shown = shown.assign(
        **{
            column: shown[column].mask(shown.unit == "s", 1000 * shown[column])
            for column in ("difference", "low", "high")
        },
        unit=shown.unit.map(shown_unit),
        speaker=shown.speaker.replace("", "all speakers"),
        p_corrected=shown.p_corrected.map("{:.2g}".format),
        confounded=shown.confounded.map({True: "yes", False: ""}),
    )
    columns = ["speaker", "level", "other", "phone", "channel", "measure", "difference", "low", "high", "unit"]
    details += table(
        f"Significant, as level minus other: {len(shown)} of {len(found)} ({results.name(DIFFERENCES)})",
        shown[[*columns, "p_corrected", "confounded"]],
    )
    blocks.append(Section("The numbers", details, folded=True))
    blocks += folded
    roles: list[Block] = [Paragraph(f"The roles of every level are in {results.name(LEVEL_ROLES)}.")]
    roles += table(
        "Percent of phones with the same list and set in two levels. Split half is the same set in two random halves "
        "of the speaker: levels that agree about as well show no difference",
        results.table(LEVEL_AGREEMENT, text=["level"]),
        0,
    )
    roles += picture_files(results, COMPARISON_FIGURES, only=("roles",))
    return Section(_title(comparison), [*blocks, Section("Roles in each level", roles, folded=True)])


def _design(results: Results, comparison: Comparison) -> str:
    tested = results.table(DIFFERENCES, text=["level"]).dropna(subset="p_corrected")
    shuffled = tested.shuffled.str.split(" and ").explode().unique()
    levels = "; ".join(f"{name}: {listing(values)}" for name, values in comparison.levels.items() if values != [name])
    limits = comparison.where | {"phone": comparison.phones, "channel": comparison.channels}
    only = "".join(f", only where {key} is {' or '.join(values)}" for key, values in limits.items() if values)
    measures = f", on {listing(comparison.measures)}"
    if comparison.over_time:
        step_ms = 1000 * (CURVE_LAGS[1] - CURVE_LAGS[0])
        measures += (
            f", and as a family of their own on the positions every {step_ms:g} ms within {1000 * CURVE_LAGS[-1]:g} ms "
            "of the midpoint"
        )
    return (
        f"The comparison {comparison.name} was by {comparison.by}{f' ({levels})' if levels else ''}{only}{measures}, "
        f"at the {comparison.significance:g} level, with {comparison.shuffles:,} shuffles of "
        f"{' and of '.join(_SHUFFLED[kind] for kind in shuffled) or 'nothing'}."
    )


def _findings(results: Results, config: Config) -> list[Section]:
    names = plain_names_of(results, config.speakers)
    symbols = symbols_of(results, config.speakers)
    sections = [_section(results.within(comparison=each.name), each, names, symbols) for each in config.comparisons]
    sections[0].blocks.insert(0, Paragraph(_TERMS))
    return sections


def _remarks(results: Results, config: Config) -> Iterator[tuple[str, Remark]]:
    for comparison in config.comparisons:
        title = _title(comparison)
        own = results.within(comparison=comparison.name)
        differences = own.table(DIFFERENCES, text=["level"])
        if differences.empty:
            yield title, Remark("Nothing could be tested.", section=title)
        elif count := (differences.significant & differences.confounded).sum():
            yield title, Remark(f"{counted(count, 'significant difference')} may not be real: {_DRIFT}.", section=title)
        curves = own.table(CURVES, text=["level"])
        if (curves.significant & curves.confounded).any():
            yield title, Remark(f"Differences between whole trajectories may not be real: {_DRIFT}.", section=title)
        if count := differences.p_corrected.isna().sum():
            brief = f"{counted(count, 'difference')} without a p-value"
            yield title, Remark(f"{brief}.", brief, title)
        for note in (notes := own.json(COMPARISON_NOTES)):
            yield title, Remark(note, f"{counted(len(notes), 'note')} on what was left out or assumed", title)


def _title(comparison: Comparison) -> str:
    return f"Comparison {comparison.name}"


def _methods(results: Results, config: Config) -> Iterator[str]:
    designs = [_design(results.within(comparison=each.name), each) for each in config.comparisons]
    tests = [sentence for step, sentence in _TESTS.items() if results.took(step)]
    yield " ".join([*designs, *tests, _CORRECTION] if tests else designs)


REPORT = Part(remarks=_remarks, findings=_findings, methods=_methods)
