"""The alphabet that one speaker's labels are in, and what it makes of each label."""

import re
from collections.abc import Collection
from enum import StrEnum

from artiscope.phonetics.consonants import is_spelt_as_consonant
from artiscope.phonetics.vowels import ARPABET_VOWELS, is_arpabet, plain_arpabet, qualities_of

# CELEX's DISC has one character for each phone of English, German and Dutch.
_DISC_VOWELS = {
    **dict(zip("IE{VQU@AOY/}", "ɪɛæʌɒʊəɑɔʏœʉ", strict=True)),
    **{label: f"{symbol}ː" for label, symbol in zip("i#$u3y)e|oa*<!(", "iɑɔuɜyɛeøoaœɒiy", strict=True)},
    **{"1": "eɪ", "2": "aɪ", "4": "ɔɪ", "5": "əʊ", "6": "aʊ", "7": "ɪə", "8": "ɛə", "9": "ʊə"},
    **{"W": "ai", "B": "au", "X": "ɔy", "K": "ɛi", "L": "œy", "M": "ɑu", "c": "æ̃", "q": "ɑ̃ː", "0": "æ̃ː", "~": "ɒ̃ː"},
}
# SAMPA has few of these, and never without labels of two characters.
_TYPICAL_OF_DISC = set("#$_124578")
_FEWEST_TYPICAL = 3
_TONE_LETTERS = re.compile("[˥˦˧˨˩]+|[¹²³⁴⁵]+$")
_TONE_DIGITS = re.compile(r"(?<=[^\W\d_])[1-6]{1,3}$")
# ARPAbet's stress has only 1 and 2, and German SAMPA only 6.
_FEWEST_TONES = 3


class Alphabet(StrEnum):
    ARPABET = "ARPAbet"
    DISC = "CELEX's DISC"
    TONE_DIGITS = "letters with tone digits, as in pinyin"
    IPA = "the IPA or SAMPA"

    @classmethod
    def of(cls, labels: Collection[str]) -> "Alphabet":
        """From all of a speaker's labels, without those that surely mark pauses."""
        tones = {found[0] for label in labels if (found := _TONE_DIGITS.search(label))}
        if len(tones) >= _FEWEST_TONES:
            return cls.TONE_DIGITS
        if all(len(label) == 1 for label in labels) and len(_TYPICAL_OF_DISC.intersection(labels)) >= _FEWEST_TYPICAL:
            return cls.DISC
        return cls.ARPABET if is_arpabet(labels) else cls.IPA

    def split_tone(self, label: str) -> tuple[str, str]:
        """The label without its tone, and that tone."""
        marks = _TONE_DIGITS if self is Alphabet.TONE_DIGITS else _TONE_LETTERS
        return marks.sub("", label) or label, "".join(marks.findall(label))

    def vowel_symbol(self, label: str) -> str:
        """In the IPA where the alphabet's own would mislead, and otherwise as it is. Empty for what is no vowel."""
        plain, _ = self.split_tone(label)
        if self is Alphabet.ARPABET:
            return ARPABET_VOWELS.get(plain_arpabet(label), "")
        if self is Alphabet.DISC:
            return _DISC_VOWELS.get(label, "")
        if self is Alphabet.TONE_DIGITS:
            # Keyboards lack pinyin's ü.
            plain = re.sub("^v", "ü", plain)
        return plain if qualities_of(plain) else ""

    def is_consonant(self, label: str) -> bool:
        """Of a label that is no vowel."""
        return self is Alphabet.DISC or is_spelt_as_consonant(label) or label.lower() in ("ax-h", "epi")
