"""What a comparison could not test, and why."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.english import listing
from artiscope.studies.comparisons.across_speakers import fewest_speakers
from artiscope.studies.comparisons.family import can_succeed
from artiscope.studies.comparisons.quantities import POSITION, SPREAD
from artiscope.studies.comparisons.settings import Comparison


def caveats(
    differences: pd.DataFrame, counts: pd.DataFrame, speakers: list[str], comparison: Comparison, min_tokens: int
) -> list[str]:
    """A note for each pair of levels in which something was left out or not tested."""
    present = counts[counts.tokens > 0]
    has = set(zip(present.speaker, present.level, strict=True))
    notes = []
    for level, other in combinations(counts.level.unique(), 2):
        rows = differences[(differences.level == level) & (differences.other == other)]
        own = rows[rows.speaker != ""]
        group = rows[rows.speaker == ""]
        with_both = [name for name in speakers if (name, level) in has and (name, other) in has]
        with_neither = [name for name in speakers if (name, level) not in has and (name, other) not in has]
        tested = set(map(column_name, rows.measure.unique()))
        sentences = []
        if rows.empty:
            sentences.append(f"Nothing could be tested: no phone has {min_tokens} tokens in both.")
        elif too_few := [name for name in with_both if name not in set(own.speaker)]:
            sentences.append(f"No phone has {min_tokens} tokens in both for {listing(too_few)}.")
        if len(rows) and (rare := _rare_phones(counts, [level, other], has, min_tokens)):
            sentences.append(f"Left out where they have under {min_tokens} tokens in a level: {listing(rare, 100)}.")
        if len(rows) and (absent := [each for each in comparison.measures if column_name(each) not in tested]):
            sentences.append(f"No phone has {min_tokens} values of {listing(absent)} in both.")
        elif set(comparison.measures) - {POSITION, SPREAD}:
            sentences.append(f"A measure is tested only for the phones that have {min_tokens} values of it in both.")
        if lacking := [name for name in speakers if name not in with_both] if with_both else with_neither:
            sentences.append(f"Left out, for want of {'one' if with_both else 'either'} level: {listing(lacking)}.")
        sentences += _on_words(rows[rows.shuffled.str.endswith("word")])
        if len(untested := own[own.p_corrected.isna() & (own.shuffled != "word")]):
            sentences.append(
                f"For {listing(untested.speaker.unique())}, {len(untested)} of the differences have no p-value: the "
                "recordings are too few to shuffle, or the channel does not vary."
            )
        group = group[~group.shuffled.str.endswith("word")]
        if group.p_corrected.isna().any():
            sentences.append(_too_few_speakers(group, comparison.significance))
        if sentences:
            notes.append(f"{level} against {other}. {' '.join(sentences)}")
    return notes


def _on_words(rows: pd.DataFrame) -> Iterator[str]:
    """`rows` are those for which words were shuffled."""
    if len(rows):
        yield (
            f"The levels have different words or neighbours for {_phones(rows)}, so those were shuffled whole: a "
            "difference must hold beyond them."
        )
    if len(untested := rows[rows.p_corrected.isna()]):
        yield (
            f"For {_phones(untested)} the words are too few for a p-value. If just these words are the "
            "question, compare by `word`."
        )


def _phones(rows: pd.DataFrame) -> str:
    return listing((f"[{phone}]" for phone in rows.phone.unique()), 12)


def _rare_phones(counts: pd.DataFrame, levels: list[str], has: set[tuple[str, str]], min_tokens: int) -> list[str]:
    rare = counts[counts.level.isin(levels) & (counts.tokens < min_tokens)]
    return sorted({f"[{row.phone}]" for row in rare.itertuples() if (row.speaker, row.level) in has})


def _too_few_speakers(group: pd.DataFrame, significance: float) -> str:
    if (group.shuffled == "sign").all():
        need = f"{fewest_speakers(significance)} speakers with both levels"
        have = f"{group.n.max()}"
    else:
        need = f"{next(n for n in range(2, 99) if can_succeed(n, n, significance))} speakers in each level"
        have = f"{group.n.max()} and {group.other_n.max()}"
    untested = group[group.p_corrected.isna()]
    if len(untested) < len(group):
        return (
            f"Across speakers, {len(untested)} differences have no p-value, because too few of the speakers have "
            f"enough tokens or the channel. They are in the phones {listing(untested.phone.unique())}."
        )
    return (
        f"Across speakers the differences have no p-value: with too few speakers ({have}), no test could be "
        f"significant. That takes {need}."
    )
