"""Which of a speaker's labels are vowels, and which are consonants."""

import numpy as np
import pandas as pd

from artiscope.phonetics.consonants import is_spelt_as_consonant, spells_as_english
from artiscope.phonetics.vowels import VOWEL_CLASSES, vowels_among

VOWEL = "vowel"
CONSONANT = "consonant"
_LEAST_KNOWN = 0.8


def symbols_of_phones(phones: pd.DataFrame, labels: pd.Index) -> pd.Series:
    """Each label's symbol in the phone table, or else the label itself."""
    symbols = phones.set_index("phone").ipa.reindex(labels).astype(object).fillna("")
    return symbols.where(symbols != "", labels)


def kinds_of_phones(phones: pd.DataFrame, speech: pd.DataFrame, *, is_labelled_throughout: bool) -> pd.Series:
    """For each label of the `speech` tokens: "vowel", "consonant", or empty if nothing shows which."""
    labels = pd.Index(speech.phone.unique())
    symbols = symbols_of_phones(phones, labels)
    is_code = symbols.str.fullmatch(r"\d\d+")
    by_spelling = [symbols.isin(vowels_among(symbols)) & ~is_code, symbols.map(is_spelt_as_consonant) & ~is_code]
    guessed = pd.Series(np.select(by_spelling, [VOWEL, CONSONANT], ""), labels)
    # The IPA's y is a vowel, but a set that spells as English does has it for [j].
    if "y" in guessed and spells_as_english(symbols) and "j" not in set(symbols):
        guessed["y"] = CONSONANT
    # Running speech has both kinds, so labels that show only one are some other code.
    has_both = {VOWEL, CONSONANT} <= set(guessed)
    if (speech.phone.map(guessed) != "").mean() < _LEAST_KNOWN or (is_labelled_throughout and not has_both):
        guessed[:] = ""
    classes = phones.set_index("phone")["class"].reindex(labels).astype(object).fillna("")
    return guessed.where(classes == "", np.where(classes.isin(VOWEL_CLASSES), VOWEL, CONSONANT))
