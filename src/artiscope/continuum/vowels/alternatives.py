"""Where a dictionary has a word with either of two vowels, an aligner chooses between them by ear.

Such tokens are sorted by their sound, which would make a merged pair look distinct.
"""

from pathlib import Path

import pandas as pd

from artiscope.alignment.dictionary import other_vowels
from artiscope.corpus.clusters import word_numbers
from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.phonetics.vowels import ARPABET_VOWELS, VOWEL_CLASSES

NONE = "none"


def alternatives(segments: pd.DataFrame, pronunciations: Path | None) -> pd.Series:
    """For each vowel in ARPAbet, the others that its word may have there, or `NONE`. Empty where that is unknown.

    `segments` are all that the labels give, in order.
    """
    spelling = Spelling(SpellingSettings(spelling="arpabet"))
    words = word_numbers(segments)
    vowels = segments[segments["class"].isin(VOWEL_CLASSES) & words.notna()]
    plain = vowels.phone.map({phone: spelling.normal(phone) for phone in vowels.phone.unique()})
    by_word = vowels.groupby(words)
    places = vowels.assign(plain=plain, count=by_word.phone.transform("size"), place=by_word.cumcount())
    places = places.loc[plain.isin(ARPABET_VOWELS), ["word", "count", "place", "plain"]]
    choices = other_vowels(places.word.unique(), pronunciations)

    def others(word: str, count: int, place: int, phone: str) -> str:
        listed = {spelling.normal(label) for label in choices[word, count][place]} if (word, count) in choices else {}
        return (" ".join(sorted(set(listed) - {phone})) or NONE) if phone in listed else ""

    rows = list(places.itertuples(index=False, name=None))
    found = {row: others(*row) for row in set(rows)}
    return pd.Series([found[row] for row in rows], places.index, dtype=str).reindex(segments.index, fill_value="")
