"""Which labels are vowels, where no phone table says."""

import re
import unicodedata
from collections.abc import Iterable

_DIPHTHONGS = {"aw", "ay", "ey", "ow", "oy"}
_VOWELS = {*_DIPHTHONGS, "aa", "ae", "ah", "ao", "ax", "axr", "eh", "er", "ih", "ix", "iy", "uh", "uw", "ux"}
# Labels of ARPAbet and TIMIT that begin with a vowel's letter, but are consonants or voiceless.
_LOOK_ALIKES = {"ax-h", "el", "em", "en", "eng", "epi"}
_VOWEL_LETTERS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏ" + "AEIOUVQY@{}&123679"


def vowels_among(phones: Iterable[str]) -> set[str]:
    """In ARPAbet, if the labels show that they are; otherwise those that begin with a vowel of the IPA or SAMPA."""
    plain = {phone: _plain(phone) for phone in phones}
    if is_arpabet(plain):
        return {phone for phone, label in plain.items() if label in _VOWELS}
    first_letters = {phone: unicodedata.normalize("NFD", phone.lstrip("ˈˌ\"%'"))[:1] for phone in plain}
    return {phone for phone, letter in first_letters.items() if letter and letter in _VOWEL_LETTERS}


def monophthongs_among(phones: Iterable[str]) -> set[str]:
    """The vowels that are no diphthongs."""
    labels = list(phones)
    if is_arpabet(labels):
        return {phone for phone in vowels_among(labels) if _plain(phone) not in _DIPHTHONGS}
    return {phone for phone in vowels_among(labels) if len(set(phone) & set(_VOWEL_LETTERS)) < 2}


def _plain(phone: str) -> str:
    return re.sub(r"(?<=[a-z])[012]$", "", phone.lower())


def is_arpabet(labels: Iterable[str]) -> bool:
    """Other sets share a few of ARPAbet's vowel labels, but not most."""
    like_vowels = {label for label in map(_plain, labels) if label[:1] in tuple("aeiou@") and label not in _LOOK_ALIKES}
    return len(like_vowels & _VOWELS) > 0.8 * len(like_vowels)


VOWEL_CLASSES = ("vowel", "diphthong")
