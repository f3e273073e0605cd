"""What a comparison left out, could not test or had to assume, and why."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.english import counted, listing
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, Contrast
from artiscope.studies.comparisons.design import Design
from artiscope.studies.comparisons.measures import POSITION, SPREAD, Measurer
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.shuffles import arrangements
from artiscope.studies.comparisons.speaker_tests import fewest_speakers, smallest_p
from artiscope.studies.comparisons.within_speaker import FEWEST_TOKENS


def caveats(
    differences: pd.DataFrame, effects: pd.DataFrame, measurer: Measurer, designs: Sequence[Design]
) -> list[str]:
    """A note for each contrast in which something was left out or not tested, after those on the whole comparison."""
    selection = measurer.selection
    notes = list(_on_positions(differences, measurer, designs))
    wholes = [values for values in measurer.measures() if values.pieces]
    notes += [note for values in wholes if values.pieces for note in values.pieces.notes]
    of_whole = {values.columns[0].measure for values in wholes}
    of_tokens = [each for each in selection.comparison.measures if column_name(each) not in of_whole]
    by_contrast = dict(list(differences.groupby(NAME_COLUMNS)))
    for contrast, _, timings in designs:
        rows = by_contrast.get(tuple(contrast.names.values()), differences[:0])
        sentences: list[str] = []
        if of_tokens:
            sentences += _on_left_out(rows[~rows.measure.isin(of_whole)], of_tokens, effects, contrast, selection)
        sentences += _on_untested(rows, selection)
        if shifts := [timing.shift for timing in timings if timing.shift]:
            sentences.append(
                f"Nearly all phones differ alike, by up to {listing(shifts, 100)}. Drift does that to levels that are "
                "recorded in blocks, and the order of recording was only assumed, so these differences are marked as "
                "confounded. To settle it, add `order` to the metadata."
            )
        if sentences:
            notes.append(f"For {contrast.title}: {' '.join(sentences)}")
    return notes


def _on_positions(differences: pd.DataFrame, measurer: Measurer, designs: Sequence[Design]) -> Iterator[str]:
    has_drift = measurer.study.drift.to_numpy(float).any()
    if has_drift and not measurer.is_corrected and differences.measure.isin([POSITION, SPREAD]).any():
        yield (
            "Positions are tested as recorded, without drift correction. It could take away a real effect where "
            "levels come in blocks, and add a false one where phones are pooled."
        )
    measures = map(column_name, measurer.selection.comparison.measures)
    if POSITION not in measures or all(design.contrast.is_within for design in designs):
        return
    if measurer.study.is_audio:
        yield (
            "Between speakers, a formant is relative to the speaker's other vowels. With few vowels, a shift of one "
            "makes the others seem to differ, and a shift of them all cannot be told from the size of the vocal tract."
        )
        if lacking := sorted(measurer.study.unnormalised):
            yield f"Left out, since a single vowel cannot be normalised: {listing(lacking, 20)}."
    else:
        yield (
            "Sensors never sit alike in two mouths, so between speakers a position is measured from the centre of that "
            "speaker's phones. That takes at least two phones. With few, a shift of one makes the others seem to "
            "differ."
        )


def _on_left_out(
    rows: pd.DataFrame, measures: list[str], effects: pd.DataFrame, contrast: Contrast, selection: Selection
) -> Iterator[str]:
    if rows.empty:
        yield (
            f"Nothing could be tested: no phone has {FEWEST_TOKENS} values in both levels in one speaker, or any in "
            "two speakers. Check `where`, or pool the phones."
        )
        return
    tested = set(map(column_name, rows.measure.unique()))
    if absent := [each for each in measures if column_name(each) not in tested]:
        yield f"No phone has enough values of {listing(absent)}."
    term = contrast.within.tested
    speakers = np.array(selection.speakers)[contrast.keys.speaker[contrast.speakers.firsts]]
    if contrast.is_within:
        speakers = speakers[contrast.speakers.means(contrast.speakers.centred(term) ** 2) > 1e-12 * np.var(term)]
    if lacking := [name for name in selection.speakers if name not in speakers]:
        yield f"Left out, for want of {'either' if contrast.is_between else 'one'} level: {listing(lacking)}."
    in_group = set(effects.speaker[effects.term == contrast.names["term"]])
    if in_group and (lost := [name for name in speakers if name not in in_group]):
        yield (
            "Left out of the group, since they have no values, or the words and other terms leave nothing of this "
            f"one: {listing(lost)}."
        )
    if contrast.is_between:
        return
    names = np.array(selection.speakers)[contrast.keys.speaker[contrast.sets.firsts]]
    phones = np.array(selection.cells)[contrast.keys.cell[contrast.sets.firsts]]
    lacking_rows = set(zip(names, phones, strict=True)) - set(zip(rows.speaker, rows.phone, strict=True))
    if rare := sorted({phone for name, phone in lacking_rows if name in speakers}):
        what = _phones(rare, 100) or "the pooled phones"
        yield f"A speaker has no row of their own where they have under {FEWEST_TOKENS} values in a level: {what}."
        if len(speakers) > 1:
            yield "Their tokens still count across speakers."


def _on_untested(rows: pd.DataFrame, selection: Selection) -> Iterator[str]:
    needs_words = rows.shuffled.str.endswith("word")
    if needs_words.any():
        where = f" for {phones}" if (phones := _phones(rows.phone[needs_words].unique())) else ""
        yield f"The levels have different words or neighbours{where}, so a difference must hold beyond them."
    untested = rows[rows.p_corrected.isna()]
    if len(own := untested[untested.speaker != ""]):
        yield (
            f"There is no p-value for {counted(len(own), 'difference')} (speakers: {listing(own.speaker.unique())}): "
            "the recordings or words are too few to shuffle, or the channel does not vary."
        )
    if len(group := untested[untested.speaker == ""]):
        yield _too_few_speakers(group, rows[rows.speaker == ""], selection.comparison.significance)


def _too_few_speakers(untested: pd.DataFrame, group: pd.DataFrame, significance: float) -> str:
    if not group.shuffled.str.startswith("speaker").any():
        need = f"{fewest_speakers(significance)} speakers"
        have = f"{group.n.max()}"
    else:
        fewest = next(size for size in count(2) if arrangements(np.repeat([0, 1], size)) >= 1 / significance)
        need = f"{fewest} speakers in each level"
        have = f"{group.n.max()} and {group.other_n.max()}"
    if group.p_corrected.notna().any() or 0 < smallest_p(group).min() <= significance:
        where = f" They are in {phones}." if (phones := _phones(untested.phone.unique(), 40)) else ""
        return (
            f"Across speakers, there is no p-value for {counted(len(untested), 'difference')}, because too few "
            f"speakers have the phone or the channel, or too little is left to vary.{where}"
        )
    return (
        f"Across speakers the differences have no p-value: with too few speakers ({have}), no test could be "
        f"significant. That takes {need}."
    )


def _phones(phones: Iterable[str], most: int = 12) -> str:
    """Empty if the phones are pooled."""
    named = [f"[{phone}]" for phone in phones if phone]
    return listing(named, most) if named else ""
