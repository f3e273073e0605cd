"""The tables' names for columns and for changes of method, as a paper would word them."""

import re

from artiscope.studies.comparisons.sentences import plain_measure

_COLUMNS = {
    "previous": "the previous phone",
    "next": "the next phone",
    "previous_class": "the class of the previous phone",
    "next_class": "the class of the next phone",
    "previous_vowel": "the previous vowel",
    "next_vowel": "the next vowel",
    "word_position": "the position in the word",
    "cluster_position": "the cluster's position in the word",
    "next_in_word": "the next phone in the word",
    "rate": "speech rate",
    "order": "the order of recording",
    "text": "the prompt",
    "class": "the phone's class",
    "alternatives": "the dictionary's other vowel",
}
_MEASURES = {
    "sti": "the spatiotemporal index",
    "pillai": "Pillai's trace",
    "measured": "the share of gestures measured",
    **{f"f{number}": f"F{number}" for number in (1, 2, 3)},
}
_CHANGES = {
    r"filter (.*)": r"with the filter at \1",
    r"sampling point (.*)": r"with positions read at \1 of the token",
    "drift correction on": "with drift correction",
    "drift correction off": "without drift correction",
    r"threshold (.*)": r"with landmarks at \1 of the peak velocity",
    "definition mview": "with landmarks as MVIEW defines them",
    "definition projection": "with landmarks on the projected signal",
}


def plain_column(column: str) -> str:
    """A column of the table of tokens. A user's own keeps their words."""
    return _COLUMNS.get(column, column.replace("_", " "))


def measure_in_full(measure: str) -> str:
    """With any abbreviation spelt out."""
    return _MEASURES.get(measure, plain_measure(measure))


def plain_change(change: str) -> str:
    """A `change` of the table of robustness, as a phrase that begins with "with" or "without"."""
    for pattern, phrase in _CHANGES.items():
        if found := re.fullmatch(pattern, change):
            return found.expand(phrase)
    return change
