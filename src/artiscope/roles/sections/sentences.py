"""The roles in plain sentences. Every claim in them is decided by the tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from artiscope.english import joined
from artiscope.phonetics.names import Names
from artiscope.roles.analysis import SPLIT_HALF
from artiscope.roles.sections.stops import Marks
from artiscope.support.results import Results

_MOVES = {"up": "is raised", "down": "is lowered", "forward": "is fronted", "backward": "is drawn back"}
_MOVES |= {"left": "is to the left", "right": "is to the right", "higher": "is large", "lower": "is small"}
_MOVES |= {"none": "is held steady", "none-y": "is held at a steady height"}
_MOVES |= {"none-x": "is held steady from front to back", "none-z": "is held steady from side to side"}
_NEARLY = 0.7  # of the threshold


def role_sentences(marks: Marks, symbols: Mapping[str, str], names: Names, threshold: float) -> list[str]:
    """A star marks a fragile role."""
    by_articulator = [
        mark for column in zip(*marks.values(), strict=True) for mark in column if mark.role == "critical"
    ]
    moves: dict[str, dict[str, dict[str, bool]]] = defaultdict(lambda: defaultdict(dict))
    for mark in by_articulator:
        channel = names.channel(mark.articulator)
        subject = names.articulator(channel.sensor or mark.articulator)
        for direction in () if mark.is_doubtful else mark.direction.split():
            way = f"none-{channel.axis}" if direction == "none" and channel.axis else direction
            moves[subject][way][mark.phone] = mark.is_fragile

    def listed(phones: Mapping[str, bool]) -> str:
        return _bracketed(symbols[phone] + ("*" if is_fragile else "") for phone, is_fragile in phones.items())

    sentences = []
    if closing := _take_lip_closures(moves):
        sentences.append(f"The lips come together for {listed(closing)}.")
    for subject, by_direction in moves.items():
        parts = [f"{_MOVES[way]} for {listed(by_direction[way])}" for way in _MOVES if by_direction.get(way)]
        if parts:
            sentences.append(f"{subject[0].upper()}{subject[1:]} {joined(parts)}.")
    sentences += _without_roles(marks, symbols, names, threshold)
    if doubtful := [symbols[phone] for phone, own in marks.items() if any(mark.is_doubtful for mark in own)]:
        sentences.append(f"The roles of {_bracketed(doubtful)} are no better than chance.")
    if rare := [symbols[phone] for phone, own in marks.items() if own[0].role == "too_few_tokens"]:
        sentences.append(f"There are too few tokens of {_bracketed(rare)} to tell.")
    return sentences


def _take_lip_closures(moves: dict[str, dict[str, dict[str, bool]]]) -> dict[str, bool]:
    """The phones whose upper lip comes down while the lower goes up. They are taken out of `moves`."""
    upper, lower = (
        moves.get(lip, {}).get(way, {}) for lip, way in (("the upper lip", "down"), ("the lower lip", "up"))
    )
    return {phone: upper.pop(phone) | lower.pop(phone) for phone in list(upper) if phone in lower}


def _without_roles(marks: Marks, symbols: Mapping[str, str], names: Names, threshold: float) -> list[str]:
    free = [own for own in marks.values() if all(mark.role in ("dependent", "redundant") for mark in own)]
    if not free:
        return []
    nearest = [max(own, key=lambda mark: mark.divergence) for own in free]
    near = [
        f"{names.articulator(mark.articulator)} for [{symbols[mark.phone]}] ({mark.divergence:.1f})"
        for mark in nearest
        if mark.divergence >= _NEARLY * threshold
    ]
    sentence = f"No articulator is critical for {_bracketed(symbols[mark.phone] for mark in nearest)}."
    return [
        f"{sentence} Near the threshold of {threshold} {'is' if len(near) == 1 else 'are'} {joined(near)}."
        if near
        else sentence
    ]


def group_sentences(counts: pd.DataFrame, symbols: Mapping[str, str], names: Names) -> list[str]:
    """From the number of speakers for whom each articulator is critical, at one dimension and threshold."""
    shared = counts[(counts.speakers > 1) & (2 * counts.critical_for > counts.speakers)]
    sentences = []
    for articulator in counts.articulator.unique():
        if len(own := shared[shared.articulator == articulator]):
            phones = _bracketed(
                symbols[row.phone] + ("*" if row.critical_for < row.speakers else "") for row in own.itertuples()
            )
            subject = names.articulator(articulator)
            sentences.append(f"{subject[0].upper()}{subject[1:]} is critical for {phones}.")
    return sentences or ["No articulator is critical for the same phone in most speakers."]


def _bracketed(symbols: Iterable[str]) -> str:
    return f"[{' '.join(symbols)}]"


def split_half_finding(results: Results) -> str:
    """The yardstick for every other agreement."""
    halves = results.table(SPLIT_HALF).iloc[0]
    if pd.isna(halves.same_set):
        return "The recordings are too few to see how well two halves of them agree."
    return (
        f"Two random halves of the recordings give the same set of critical articulators for {halves.same_set:.0f}% of "
        "phones."
    )


def agreement_findings(means: pd.DataFrame) -> list[str]:
    """`means` has one row, or none."""
    return [
        f"Two speakers have the same critical set for {row.same_set:.0f}% of their common phones"
        + (f", on average over {row.pairs} pairs." if row.pairs > 1 else ".")
        + (f" Two random halves of one speaker do for {row.split_half:.0f}%." if pd.notna(row.split_half) else "")
        for row in means.itertuples()
    ] or ["No two speakers share phones and articulators."]
