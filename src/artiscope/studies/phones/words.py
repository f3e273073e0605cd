"""What the tables say of one phone, in sentences."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from artiscope.corpus.neighbours import PAUSE
from artiscope.corpus.spelling import SILENCE
from artiscope.english import joined
from artiscope.gestures.names import VELIC
from artiscope.phonetics.channels import COMPARATIVES
from artiscope.phonetics.names import Names
from artiscope.studies.phones.mixtures import FEWEST_TOKENS, TWO_KINDS

_SIDES = {"previous": "after", "next": "before"}
_HALVES = {"duration": "in the {} of the tokens", "order": "in the {} of the session"}


def named(names: Names, articulator: str, remark: str = "") -> str:
    """As in "the height of the tongue tip (TTy)"."""
    return f"{names.articulator(articulator)} ({articulator}{f'; {remark}' if remark else ''})"


def gesture_sentence(median: Any, names: Names) -> str:
    """From a row of the gestures' medians."""
    subject = "The velum's lowering" if median.kind == VELIC else f"The gesture of {_gesturer(median, names)}"
    in_mm = median.articulator in (*names.sensors, "LA") or names.unit(median.articulator)
    unit = " mm" if in_mm else ""
    durations = {"closes in": median.closing_duration, "holds for": median.plateau_duration}
    durations |= {"opens in": median.opening_duration}
    if median.kind == VELIC:
        durations = dict(zip(("takes", "holds for", "is undone in"), durations.values(), strict=True))
    clauses = [f"{verb} {1000 * seconds:.0f} ms" for verb, seconds in durations.items() if pd.notna(seconds)]
    if not clauses:
        return f"{subject} could not be measured in any token."
    speed = f"{median.peak_velocity:.0f}{unit}{'/s' if unit else ' a second'}"
    movement = f" It moves {median.displacement:.1f}{unit}, at up to {speed}." if pd.notna(median.displacement) else ""
    counts = f"These are medians; {median.whole:,.0f} of {median.tokens:,.0f} gestures are whole."
    return f"{subject} {joined(clauses)}.{movement} {counts}"


def _gesturer(median: Any, names: Names) -> str:
    return "the lips (LA)" if median.articulator == "LA" else named(names, median.articulator)


def kind_sentences(kinds: pd.DataFrame, tokens: int, names: Names, symbols: Mapping[str, str]) -> str:
    """From a phone's rows of the table of kinds."""
    if kinds.empty:
        few = f"With under {FEWEST_TOKENS} tokens, it cannot be told whether the phone is two things."
        return few if tokens < FEWEST_TOKENS else "On no channel do two Gaussians fit clearly better than one."
    row, *others = kinds.itertuples()
    unit = f" {names.unit(row.channel)}".rstrip()
    offset = row.other_mean - row.mean
    direction = names.channel(row.channel).direction(offset)
    has_dip = row.shape == TWO_KINDS
    shape, most, rest = (
        ("are of two kinds", "commoner", "rarer kind") if has_dip else ("have a long tail", "core", "tail")
    )
    text = (
        f"In {named(names, row.channel)}, the tokens {shape}. The {most}, {row.share:.0%}, has a standard deviation of "
        f"{row.sd:.1f}{unit}. The {rest}, {row.other_share:.0%}, lies {abs(offset):.1f}{unit} "
        f"{COMPARATIVES[direction]}, with one of {row.other_sd:.1f}{unit}. "
    )
    if row.context:
        text += (
            f"The {rest} is {row.other_share_in_context:.0%} of the tokens "
            f"{context_phrase(row.context, row.value, symbols)}, and {row.other_share_elsewhere:.0%} of the others."
        )
    else:
        text += "No context or condition tells them apart."
    further = [f"{each.channel} ({each.shape})" for each in others]
    return text + (f" One Gaussian also fits {joined(further)} badly." if others else "")


def context_phrase(column: str, value: str, symbols: Mapping[str, str]) -> str:
    """As in "before a vowel"."""
    side, _, what = column.partition("_")
    if side in _SIDES and not what and value not in symbols and value in (PAUSE, *SILENCE):
        return f"{_SIDES[side]} a pause"
    if side in _SIDES and not what:
        return f"{_SIDES[side]} {f'[{symbols[value]}]' if value in symbols else f'“{value}”'}"
    if side in _SIDES and what == "class":
        return f"{_SIDES[side]} {'an' if value[0] in 'aeiou' else 'a'} {value}"
    if side in _SIDES and what == "vowel":
        return f"whose {side} vowel is [{symbols.get(value, value)}]"
    return _HALVES[column].format(value) if column in _HALVES else f"whose {column.replace('_', ' ')} is “{value}”"


def pull_phrase(row: Any, symbols: Mapping[str, str]) -> str:
    """From a row of the table of pulls."""
    phrase = f"{row.shift:+.1f} {context_phrase(row.side, row.other_phone, symbols)} ({row.tokens})"
    return phrase.replace(" ", "\u00a0")
