"""The tests of a comparison, as tables: each contrast on each measure, in each speaker and across the speakers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.across_speakers import group_tests
from artiscope.studies.comparisons.across_words import WordTests, with_shared_runs, word_tests
from artiscope.studies.comparisons.confounding import is_group_confounded, run_numbers
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, Contrast
from artiscope.studies.comparisons.design import Design
from artiscope.studies.comparisons.effects import Effects, speaker_effects
from artiscope.studies.comparisons.family import SECOND, STATISTICS, Scores, Tests, corrected, handicaps_of
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.shuffles import Shuffling
from artiscope.studies.comparisons.speaker_tests import smallest_p
from artiscope.studies.comparisons.values import Column, Values
from artiscope.studies.comparisons.within_speaker import own_tests

CELL = ["phone", "channel", "measure"]
_FIRST = ["speaker", "level", "other", *CELL]
_TERM = ["term", "interaction_level", "interaction_other"]
DIFFERENCE_COLUMNS = [
    *(*_FIRST, "difference", "low", "high", "p_corrected", "significant", "confounded", "unit", "n", "other_n"),
    *("shuffled", *_TERM, "detectable", "words", "p_words", "of_whole_speaker", "error", "freedom"),
]
EFFECT_COLUMNS = [*_FIRST, "effect", *_TERM]
# An interaction is the study's question, and is tested at the full level. The main term's p-values are multiplied by
# this, so that it adds little to the chance of a false finding.
BESIDE_INTERACTION = 4


class Tested(NamedTuple):
    differences: pd.DataFrame
    effects: pd.DataFrame


@dataclass(frozen=True)
class Tester:
    selection: Selection
    designs: Sequence[Design]
    shuffling: Shuffling
    is_of_pieces: bool = False

    def test(self, measures: Iterable[Values], *, each_speaker: bool = True) -> Tested:
        """The speakers' own rows are one family, and the group's another."""
        # By whether they are the group's, and whether they are of the interaction.
        families: dict[tuple[bool, bool], list[Tests]] = {}
        effect_tables = []
        for values in measures:
            pieces = values.pieces
            tester = Tester(pieces.selection, pieces.designs, self.shuffling, is_of_pieces=True) if pieces else self
            for number, design in enumerate(tester.designs):
                contrast = design.contrast
                effects = tester._effects(design, values)
                if each_speaker and not contrast.is_between:
                    tests = tester._own(number, values, effects)
                    families.setdefault((False, contrast.is_interaction), []).append(tests)
                if _speakers_with_effects(contrast, effects) > 1:
                    tests = tester._group(number, values, effects)
                    families.setdefault((True, contrast.is_interaction), []).append(tests)
                    effect_tables.append(tester._effect_table(number, values, effects))

        tables = []
        for (is_group, is_interaction), family in sorted(families.items()):
            is_beside_interaction = not is_interaction and (is_group, True) in families
            factor = BESIDE_INTERACTION if is_beside_interaction else 1
            table = corrected(family, self.shuffling.significance, factor)
            if is_group:
                # A multiplied p-value may be unable to reach the level, however large the effect.
                can_succeed = smallest_p(table) * factor <= self.shuffling.significance
                table["detectable"] = table.detectable.where(can_succeed)
            tables.append(table)
        differences = _joined(tables, DIFFERENCE_COLUMNS).astype({"significant": bool, "confounded": bool})
        return Tested(differences, _joined(effect_tables, EFFECT_COLUMNS))

    def _effects(self, design: Design, values: Values) -> Effects:
        contrast = design.contrast
        table = values.table[contrast.rows]
        if not contrast.is_within:
            table = table - values.centres[contrast.keys.speaker]
        words = design.words
        if values.ratios is not None:
            # Spread has had its words taken out already.
            words = words._replace(kinds=words.phones)
        return speaker_effects(contrast, table, words)

    def _own(self, number: int, values: Values, effects: Effects) -> Tests:
        contrast, words, timings = self.designs[number]
        ratios = None if values.ratios is None else values.ratios[contrast.rows]
        scores, counts, shuffled = own_tests(
            contrast, effects, ratios, timings, self.selection.speakers, self.shuffling, is_of_pieces=self.is_of_pieces
        )
        over_words = word_tests(
            contrast, effects, contrast.sets, words.differ_in_speakers, self.shuffling, is_group=False
        )
        firsts = contrast.sets.firsts
        is_confounded = np.array([timing.is_confounded for timing in timings])[contrast.speakers.codes[firsts]]
        labels = self._labels(number, firsts, is_group=False)
        labels |= {"confounded": is_confounded, "shuffled": shuffled}
        return self._tests(labels, values.columns, scores, counts, over_words)

    def _group(self, number: int, values: Values, effects: Effects) -> Tests:
        contrast, words, timings = self.designs[number]
        scores, counts, shuffled = group_tests(contrast, effects.fit, self.shuffling)
        cells = Groups(contrast.keys.cell)
        over_words = word_tests(contrast, effects, cells, words.differ_in_study, self.shuffling, is_group=True)
        if (runs := run_numbers(contrast, timings)).any():
            over_words = with_shared_runs(over_words, contrast, effects, runs, self.shuffling)
        labels = self._labels(number, cells.firsts, is_group=True)
        labels |= {"confounded": is_group_confounded(contrast, timings), "shuffled": shuffled}
        return self._tests(labels, values.columns, scores, counts, over_words)

    def _effect_table(self, number: int, values: Values, effects: Effects) -> pd.DataFrame:
        """For a term that differs between speakers, a row names the speaker's own level, and no other."""
        contrast = self.designs[number].contrast
        firsts = contrast.sets.firsts
        labels = self._labels(number, firsts, is_group=False)
        pairs = (NAME_COLUMNS[1:3], NAME_COLUMNS[3:])
        # Where the measure itself sets two levels against each other, the interaction's term is the only one.
        is_of_levels = contrast.is_interaction and len(contrast.factors) == 1
        for factor, (level, other) in zip(contrast.factors, pairs[is_of_levels:], strict=False):
            if factor.is_tested and not factor.is_within:
                labels |= {level: factor.term.labels[contrast.rows[firsts]], other: ""}
        return flattened(labels, values.columns, {"effect": effects.fit.effect})

    def _labels(self, number: int, firsts: np.ndarray, *, is_group: bool) -> dict[str, Any]:
        """For each set of a contrast's tokens, given its first, what names it and what it is sorted by."""
        contrast = self.designs[number].contrast
        keys = contrast.keys.of(firsts)
        names = np.array(self.selection.speakers, object)
        has_words = self.selection.words[contrast.rows[firsts]] != ""
        return contrast.names | {
            "speaker": "" if is_group else names[keys.speaker],
            "phone": np.array(self.selection.cells, object)[keys.cell],
            "has_words": has_words,
            "of_whole_speaker": self.is_of_pieces,
            "is_group": is_group,
            "is_interaction": contrast.is_interaction,
            "contrast": number,
            "speaker_number": 0 if is_group else keys.speaker,
            "cell": keys.cell,
            "handicap": handicaps_of(contrast.keys.cell)[firsts],
        }

    def _tests(
        self,
        labels: dict[str, Any],
        columns: list[Column],
        scores: Scores,
        counts: tuple[np.ndarray, np.ndarray],
        over_words: WordTests,
    ) -> Tests:
        scores = scores.divided(labels["handicap"])
        over_words = over_words._replace(scores=over_words.scores.divided(labels["handicap"]))
        is_needed = over_words.needs_words | over_words.needs_runs
        second = np.select([over_words.needs_words, over_words.needs_runs], [" and word", " and run"], "")
        labels = labels | {
            "needs_second": is_needed,
            "needs_words": over_words.needs_words,
            "shuffled": labels["shuffled"] + second.astype(object),
            "words": np.where(labels["has_words"], over_words.words, 0),
        }
        numbers = {name: getattr(scores, name) for name in STATISTICS}
        numbers |= {SECOND + name: getattr(over_words.scores, name) for name in STATISTICS}
        numbers |= {"n": counts[0].astype(int), "other_n": counts[1].astype(int), "p_words": over_words.p_shared}
        has_cells = ~np.isnan(scores.difference).all(axis=1)
        with_second = np.where((is_needed & has_cells)[:, None], over_words.scores.null_maxima, scores.null_maxima)
        return Tests(flattened(labels, columns, numbers), scores.null_maxima.max(axis=0), with_second.max(axis=0))


def flattened(labels: dict[str, Any], columns: list[Column], numbers: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for each set and column where the first of the `numbers` is known. `labels` are the sets'."""
    known = ~np.isnan(next(iter(numbers.values())))
    sets, places = np.nonzero(known)
    table = {name: label[sets] if isinstance(label, np.ndarray) else label for name, label in labels.items()}
    table |= dict(zip(Column._fields, np.array(columns, object)[places].T, strict=True))
    return pd.DataFrame(table | {name: np.broadcast_to(each, known.shape)[known] for name, each in numbers.items()})


def _speakers_with_effects(contrast: Contrast, effects: Effects) -> int:
    has_effect = ~np.isnan(effects.fit.effect).all(axis=1)
    return len(np.unique(contrast.keys.speaker[contrast.sets.firsts][has_effect]))


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    if not (tables := [table for table in tables if len(table)]):
        return pd.DataFrame(columns=columns)
    table = pd.concat(tables, ignore_index=True)
    order = np.lexsort([table[key] for key in ("cell", "speaker_number", "contrast", "is_interaction", "is_group")])
    return table[columns].take(order).reset_index(drop=True)
