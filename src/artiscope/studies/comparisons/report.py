"""What each comparison found, and what it could not test."""

from collections.abc import Iterator, Mapping

import pandas as pd

from artiscope.config import Config
from artiscope.corpus.analysis import PHONE_SET, of_corpus
from artiscope.ema.report import distinct_symbols, in_symbols, plain_names_of, symbols_of
from artiscope.english import counted, joined, listing
from artiscope.page.blocks import (
    Block,
    Bullets,
    Headline,
    Paragraph,
    Section,
    first_picture,
    picture_files,
    pictures,
    table,
)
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
    MEANS,
    R_MODEL,
    ROBUSTNESS,
)
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.methods import methods
from artiscope.studies.comparisons.of_audio import NAMES
from artiscope.studies.comparisons.sentences import CELL, amount, difference_sentences, shown_unit, times_of
from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.results import Results

_MOST_NAMED = 5
_MOST_HEADLINED = 3
_MOST_LISTED = 60
_DRIFT = "the levels were, or may have been, recorded in blocks, so they cannot be told from the sensors' drift"
_TERMS = (
    "A comparison sets two kinds of token, its levels, against each other, or finds the slope over a number. For "
    "every phone and channel it tests the "
    "position (where the articulator or the formant is) and the spread (how much it varies), or other measures if it "
    "names them. A difference is significant if chance would rarely give one as large anywhere among all those tests; "
    "p is how rarely, and the range in brackets holds its likely size. An interaction asks whether that difference is "
    "itself different between groups or conditions."
)


def _summary(rows: pd.DataFrame, names: Names, significance: float, *, is_group: bool) -> list[Block]:
    """For the group, or for the speakers one by one."""
    lead = "Across speakers." if is_group else "In each speaker."
    blocks: list[Block] = [Paragraph(_outcome(rows, is_group=is_group), lead, warning=bool(rows.confounded.any()))]
    sentences = _found(rows, names, significance, _MOST_NAMED)
    return [*blocks, Bullets(list(map(Paragraph, sentences)))] if sentences else blocks


def _found(rows: pd.DataFrame, names: Names, significance: float, most: int) -> list[str]:
    """Sentences on the clearest findings."""
    found = [own for _, own in rows[rows.significant & ~rows.confounded].groupby(CELL, sort=False)]
    # An interaction is the question of the study that asks for one.
    found.sort(
        key=lambda own: (":" not in own.term.iloc[0], -len(own), own.p_corrected.min(), -own.difference.abs().max())
    )
    # The measures take turns, so that one with many findings does not crowd out the others.
    kinds = [(own.term.iloc[0], own.measure.iloc[0]) for own in found]
    turns = [(":" not in kind[0], kinds[:place].count(kind)) for place, kind in enumerate(kinds)]
    found = [found[place] for place in sorted(range(len(found)), key=turns.__getitem__)]
    sentences = [sentence for own in found[:most] for sentence in difference_sentences(own, names, significance)]
    if len(found) > most:
        sentences.append(f"And {len(found) - most} more.")
    return sentences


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
        none = f"None of the {len(tested):,} differences is" if len(tested) > 1 else "The difference is not"
        text = f"{none} significant. {_detectable(tested)}"
    else:
        text = f"Significant: {tested.significant.sum():,} of {counted(len(tested), 'difference')}."
    if len(confounded := rows[rows.confounded]):
        who = "" if is_group else f" for {listing(confounded.speaker.unique())}"
        text += (
            f" {len(confounded):,} differences, {confounded.significant.sum():,} of them significant, are "
            f"confounded{who}: {_DRIFT}."
        )
    return text


def _detectable(tested: pd.DataFrame) -> str:
    """What a result without findings rules out, for the last term."""
    row = tested.iloc[-1]
    own = tested[tested.term == row.term].groupby(["measure", "unit"], sort=False)
    typical = own.detectable.median().dropna().head(_MOST_NAMED)
    sizes = [f"{amount(size, unit)[1:]} {shown_unit(unit)} for {measure}" for (measure, unit), size in typical.items()]
    kind = "interaction" if ":" in row.term else "difference"
    if not row.level:
        kind = f"{'interaction' if ':' in row.term else 'slope'}, for each unit of {row.term.partition(':')[0]},"
    return f"In a typical cell, this study would find a true {kind} of {joined(sizes)} four times in five." * bool(
        sizes
    )


def _in_time(results: Results, curves: pd.DataFrame) -> list[Block]:
    if curves.empty:
        return []
    keys = ["speaker", *NAME_COLUMNS, "phone", "channel"]
    found = curves[curves.significant].assign(lag=times_of(curves), speaker=curves.speaker.replace("", "all speakers"))
    unit = "percent" if curves.point.notna().any() else "ms"
    edges = {f"first_{unit}": ("lag", "min"), f"last_{unit}": ("lag", "max")}
    stretches = found.groupby(keys).agg(**edges, p=("p_corrected", "min"), confounded=("confounded", "any"))
    shown = stretches.sort_values(["confounded", "p"]).reset_index()
    shown = shown.assign(p=shown.p.map("{:.2g}".format), confounded=shown.confounded.map({True: "yes", False: ""}))
    tested = len(curves[curves.p_corrected.notna()].groupby(keys))
    text = f"{len(stretches):,} of the {tested:,} that were tested differ at some time ({results.name(CURVES)})."
    numbers = table("The first and last time at which each differs", _without_empty_names(shown), 0, _MOST_LISTED)
    return [
        Paragraph(text, "Whole trajectories."),
        *pictures(results, COMPARISON_FIGURES, only=("curves",)),
        *([Section("When they differ", numbers, folded=True)] if numbers else []),
    ]


def _between_levels(results: Results, symbols: Mapping[str, str]) -> list[Block]:
    """Each speaker's own distances and merger scores."""
    means = in_symbols(results.table(MEANS, text=["level"]), symbols)
    rows = means[(means.other != "") & (means.speaker != "")]
    columns = ["speaker", "phone", "level", "other", "interaction_level", "measure", "mean", "low", "high", "unit"]
    shown = rows[[column for column in columns if (rows[column] != "").any()]].rename(columns={"mean": "value"})
    caption = (
        "With 95% intervals. Both measures are zero on average for a merger, so some fall below "
        f"({results.name(MEANS)})"
    )
    return [Section("How far apart the levels are in each speaker", table(caption, shown, 2), folded=True)] * bool(
        len(rows)
    )


def _without_empty_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that this kind of comparison leaves empty."""
    return rows.drop(columns=[column for column in (*NAME_COLUMNS, "phone") if (rows[column] == "").all()])


def _wording(results: Results, config: Config, comparison: Comparison) -> tuple[Names, dict[str, str]]:
    """The names of its channels, and the symbols of its phones."""
    if corpus := config.corpus_of(comparison):
        return NAMES, distinct_symbols([results.table(of_corpus(PHONE_SET), corpus=corpus.name)])
    return plain_names_of(results, config.speakers), symbols_of(results, config.speakers)


def _headlines(results: Results, config: Config) -> Iterator[Headline]:
    """The group's findings if the group could be tested, and else the speakers' own."""
    for comparison in config.comparisons:
        own = results.within(comparison=comparison.name)
        names, symbols = _wording(own, config, comparison)
        differences, curves = (in_symbols(own.table(each, text=["level"]), symbols) for each in (DIFFERENCES, CURVES))
        is_group = differences.p_corrected[differences.speaker == ""].notna().any()
        rows = differences[(differences.speaker == "") == is_group]
        sentences = _found(rows, names, comparison.significance, _MOST_HEADLINED) if len(rows) else []
        if len(rows) and (not sentences or rows.confounded.any()):
            sentences.append(_outcome(rows, is_group=is_group))
        if len(curves) and (curves.significant & ~curves.confounded).any():
            sentences.append("Whole trajectories differ at some times.")
        picture = first_picture(own, COMPARISON_FIGURES, "means", "contrasts")
        yield Headline(_title(comparison), sentences or ["Its values are given without a test."], picture)


def _section(results: Results, config: Config, comparison: Comparison) -> Section:
    names, symbols = _wording(results, config, comparison)
    differences, curves = (in_symbols(results.table(each, text=["level"]), symbols) for each in (DIFFERENCES, CURVES))
    scopes = sorted(differences.groupby(differences.speaker != ""), key=lambda scope: _weight(scope[1]))
    blocks = [
        block
        for is_own, rows in scopes
        for block in _summary(rows, names, comparison.significance, is_group=not is_own)
    ]
    blocks += pictures(
        results, COMPARISON_FIGURES, only=("means", "contrasts", "vowel-space", "contours", "robustness")
    )
    blocks += _between_levels(results, symbols)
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
    columns = ["speaker", *NAME_COLUMNS, "phone", "channel", "measure", "difference", "low", "high", "unit"]
    details += table(
        f"Significant, as level minus other: {len(shown)} of {len(found)} ({results.name(DIFFERENCES)})",
        _without_empty_names(shown[[*columns, "p_corrected", "confounded"]]),
    )
    files = f"Each level's mean is in {results.name(MEANS)}"
    if (~differences.of_whole_speaker.astype(bool) & (differences.measure != "spread")).any():
        files += f", and a matching mixed model in {results.name(R_MODEL)}"
    details.append(Paragraph(f"{files}."))
    blocks.append(Section("The numbers", details, folded=True))
    blocks += folded
    if config.corpus_of(comparison) or (not differences.empty and not differences.level.iloc[0]):
        return Section(_title(comparison), blocks)
    roles: list[Block] = [Paragraph(f"The roles of every level are in {results.name(LEVEL_ROLES)}.")]
    roles += table(
        "Percent of phones with the same list and set in two levels. Split half is the same set in two random halves "
        "of the speaker: levels that agree about as well show no difference",
        results.table(LEVEL_AGREEMENT, text=["level"]),
        0,
    )
    roles += picture_files(results, COMPARISON_FIGURES, only=("roles",))
    return Section(_title(comparison), [*blocks, Section("Roles in each level", roles, folded=True)])


def _findings(results: Results, config: Config) -> list[Section]:
    sections = [_section(results.within(comparison=each.name), config, each) for each in config.comparisons]
    sections[0].blocks.insert(0, Paragraph(_TERMS))
    return sections


def _remarks(results: Results, config: Config) -> Iterator[tuple[str, Remark]]:
    for comparison in config.comparisons:
        title = _title(comparison)
        own = results.within(comparison=comparison.name)
        differences = own.table(DIFFERENCES, text=["level"])
        if differences.empty and (own.table(MEANS, text=["level"]).other == "").all():
            yield title, Remark("Nothing could be tested.", section=title)
        elif count := (differences.significant & differences.confounded).sum():
            yield title, Remark(f"{counted(count, 'significant difference')} may not be real: {_DRIFT}.", section=title)
        curves = own.table(CURVES, text=["level"])
        if (curves.significant & curves.confounded).any():
            yield title, Remark(f"Differences between whole trajectories may not be real: {_DRIFT}.", section=title)
        if count := ((differences.fails_under != "") & ~differences.confounded).sum():
            text = f"{counted(count, 'finding')} did not hold under some other choice ({own.name(ROBUSTNESS)})."
            yield title, Remark(text, section=title)
        if count := differences.p_corrected.isna().sum():
            brief = f"{counted(count, 'difference')} without a p-value"
            yield title, Remark(f"{brief}.", brief, title)
        for note in (notes := own.json(COMPARISON_NOTES)):
            yield title, Remark(note, f"{counted(len(notes), 'note')} on what was left out or assumed", title)


def _title(comparison: Comparison) -> str:
    return f"Comparison {comparison.name}"


REPORT = Part(remarks=_remarks, headlines=_headlines, findings=_findings, methods=methods)
