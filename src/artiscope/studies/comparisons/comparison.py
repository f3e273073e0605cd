"""One comparison: every pair of its levels, in each speaker and across the speakers."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name, merged_cells_error
from artiscope.errors import ArtiscopeError
from artiscope.studies.comparisons.across_speakers import CELL
from artiscope.studies.comparisons.caveats import caveats
from artiscope.studies.comparisons.family import Tests, corrected
from artiscope.studies.comparisons.levels import assign_levels
from artiscope.studies.comparisons.mean_curves import mean_curves
from artiscope.studies.comparisons.pair import Pair, Quantity
from artiscope.studies.comparisons.quantities import (
    LAG_OF_MEASURE,
    grand_frame,
    measures_of,
    require_known,
    trajectories_of,
)
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.comparisons.words import words_of
from artiscope.support.provenance import Step

_DIFFERENCE_COLUMNS = ["speaker", "level", "other", *CELL, "difference", "low", "high", "p_corrected", "significant"]
_DIFFERENCE_COLUMNS += ["confounded", "unit", "n", "other_n", "shuffled"]
_EFFECT_COLUMNS = ["speaker", "level", "other", *CELL, "effect"]
# By what is shuffled.
TESTS_IN_A_SPEAKER = Step("shuffles within a speaker")
TESTS_ACROSS_SPEAKERS = Step("shuffles of the signs of speakers' effects")
TESTS_BETWEEN_GROUPS = Step("shuffles of speakers")
TESTS_OVER_WORDS = Step("shuffles of words")


class Compared(NamedTuple):
    differences: pd.DataFrame  # `speaker` is empty for the group
    effects: pd.DataFrame  # each speaker's part in the group's rows
    counts: pd.DataFrame  # of tokens, by speaker, level and phone
    notes: list[str]
    curves: pd.DataFrame  # the differences in time; empty without `over_time`
    curve_means: pd.DataFrame


class Divided(NamedTuple):
    """The speakers' tokens, divided into levels."""

    names: list[str]
    levels: dict[str, pd.Series]  # for each speaker, each token's level, or empty
    notes: list[str]


def divide(speakers: Sequence[SpeakerTokens], comparison: Comparison) -> Divided:
    """Give each token of each speaker its level."""
    tables = [speaker.tokens.assign(speaker=speaker.name) for speaker in speakers]
    everyone = pd.concat(tables, ignore_index=True)
    try:
        _refuse_merged_cells(speakers, comparison)
        levels = assign_levels(everyone, comparison)
        require_known(speakers, comparison)
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the comparison '{comparison.name}', {error}") from None
    by_speaker = {name: own.reset_index(drop=True) for name, own in levels.of_tokens.groupby(everyone.speaker)}
    return Divided(levels.names, by_speaker, levels.notes)


def compare_levels(speakers: Sequence[SpeakerTokens], divided: Divided, comparison: Comparison, seed: int) -> Compared:
    """The measures, and then the whole trajectories, which are corrected apart from them."""
    tokens = {speaker.name: _compared_tokens(speaker, divided.levels[speaker.name], comparison) for speaker in speakers}
    differences, effects, on_pairs = _tested(speakers, tokens, divided.names, comparison, seed, measures_of)
    counts = _counts(tokens, divided.names)
    notes = divided.notes + caveats(differences, counts, list(tokens), comparison, speakers[0].method.min_tokens)
    notes += on_pairs
    if copies := sum((own != "").sum() for own in divided.levels.values()) - counts.tokens.sum():
        notes.append(f"{copies:,} tokens are copies of others in their level, and are not tested a second time.")

    in_time = differences[:0]
    if comparison.over_time:
        in_time, _, on_pairs = _tested(speakers, tokens, divided.names, comparison, seed, trajectories_of)
        notes += [note for note in on_pairs if note not in notes]
    curves = in_time.assign(measure=in_time.measure.map(LAG_OF_MEASURE)).rename(columns={"measure": "lag"})
    curves = curves.sort_values(["speaker", "level", "other", "phone", "channel", "lag"])
    means = mean_curves(speakers if comparison.over_time else [], tokens, comparison)
    return Compared(differences, effects, counts, notes, curves, means)


def _tested(
    speakers: Sequence[SpeakerTokens],
    tokens: dict[str, pd.DataFrame],
    levels: list[str],
    comparison: Comparison,
    seed: int,
    read: Quantity,
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Differences, effects and notes. The speakers' own rows are one family, and the group's another."""
    columns = [column for speaker in speakers for column in speaker.columns]
    own_family: list[Tests] = []
    group_family: list[Tests] = []
    word_family: list[Tests] = []
    effects = []
    notes = []
    for names in combinations(levels, 2):
        pair = Pair(*names, comparison, seed, read)
        in_pair = {name: own[own.level.isin(names)] for name, own in tokens.items()}
        with_both = [speaker for speaker in speakers if in_pair[speaker.name].level.nunique() == 2]
        parts = []
        for speaker in with_both:
            tests = pair.own_tests(speaker, in_pair[speaker.name])
            own_family += tests
            parts += [_effects_of_difference(speaker, each.cells) for each in tests]
        if not with_both:
            parts = [pair.effects_of_level(speaker, in_pair[speaker.name]) for speaker in speakers]
        if parts and (group := pair.group_tests(table := pd.concat(parts), columns, is_within=bool(with_both))):
            group_family += group
            word_family += pair.word_tests(with_both or speakers, in_pair)
            effects.append(table)
        notes += pair.notes()

    families = [corrected(family, comparison.significance) for family in (own_family, group_family) if family]
    if word_family:
        families[-1] = _holding_in_both(families[-1], corrected(word_family, comparison.significance))
    differences = _joined(families, _DIFFERENCE_COLUMNS).astype({"significant": bool, "confounded": bool})
    _record_steps(differences[differences.p_corrected.notna()])
    return differences, _joined(effects, _EFFECT_COLUMNS).drop_duplicates(), notes


def _record_steps(tested: pd.DataFrame) -> None:
    shuffled = {kind for kinds in tested.shuffled for kind in kinds.split(" and ")}
    if (tested.speaker != "").any():
        TESTS_IN_A_SPEAKER.take()
    for kind, step in {
        "sign": TESTS_ACROSS_SPEAKERS,
        "speaker": TESTS_BETWEEN_GROUPS,
        "word": TESTS_OVER_WORDS,
    }.items():
        if kind in shuffled:
            step.take()


def _refuse_merged_cells(speakers: Sequence[SpeakerTokens], comparison: Comparison) -> None:
    for speaker, column in product(speakers, map(column_name, [comparison.by, *comparison.where])):
        if column in speaker.merged_columns:
            raise merged_cells_error(f"the metadata of '{speaker.name}'", column)


def _compared_tokens(speaker: SpeakerTokens, levels: pd.Series, comparison: Comparison) -> pd.DataFrame:
    """In the order of recording. A recording that is there twice would make a difference look surer than it is."""
    tokens = speaker.tokens[["phone", "utterance", "unit", "order", "start"]]
    tokens = tokens.assign(level=levels, word=words_of(speaker.tokens, comparison), original=speaker.samples.originals)
    tokens = tokens[levels != ""]
    return tokens.sort_values(["order", "unit", "start"]).drop_duplicates(["level", "original", "start"])


def _effects_of_difference(speaker: SpeakerTokens, cells: pd.DataFrame) -> pd.DataFrame:
    """A difference of position in grand standard deviations. Any other stays in its own unit."""
    return cells.assign(effect=cells.difference / grand_frame(speaker, cells)[1])


def _holding_in_both(over_speakers: pd.DataFrame, over_words: pd.DataFrame) -> pd.DataFrame:
    """Where a cell was also tested over words, it takes the larger p-value and the wider interval."""
    keys = ["level", "other", *CELL]
    words = over_speakers[keys].merge(over_words, how="left")
    margin = np.maximum(over_speakers.high - over_speakers.difference, words.high - words.difference)
    both = over_speakers.assign(
        low=over_speakers.difference - margin,
        high=over_speakers.difference + margin,
        p_corrected=np.maximum(over_speakers.p_corrected, words.p_corrected),
        significant=over_speakers.significant & words.significant.eq(True),
        shuffled=over_speakers.shuffled + " and word",
    )
    is_tested_twice = words.shuffled.notna() & over_speakers.p_corrected.notna()
    return pd.concat([both[is_tested_twice], over_speakers[~is_tested_twice]]).sort_index()


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def _counts(tokens: dict[str, pd.DataFrame], levels: list[str]) -> pd.DataFrame:
    """With a row for every level of each phone that a speaker has in any."""
    rows = []
    for speaker, own in tokens.items():
        counts = own.groupby(["level", "phone"]).size()
        rows += [(speaker, *cell, counts.get(cell, 0)) for cell in product(levels, own.phone.unique())]
    return pd.DataFrame(rows, columns=["speaker", "level", "phone", "tokens"])
