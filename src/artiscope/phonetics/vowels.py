"""Which labels are vowels, where no phone table says."""

import re
import unicodedata
from collections.abc import Iterable

VOWEL_CLASSES = ("vowel", "diphthong")
ARPABET_VOWELS = {
    "aa": "ɑ", "ae": "æ", "ah": "ʌ", "ao": "ɔ", "ax": "ə", "axr": "ɚ", "eh": "ɛ", "er": "ɝ", "ih": "ɪ", "ix": "ɨ",
    "iy": "i", "uh": "ʊ", "uw": "u", "ux": "ʉ", "aw": "aʊ", "ay": "aɪ", "ey": "eɪ", "ow": "oʊ", "oy": "ɔɪ",
}  # fmt: skip
# Labels of ARPAbet and TIMIT that begin with a vowel's letter, but are consonants or voiceless.
_LOOK_ALIKES = {"ax-h", "el", "em", "en", "eng", "epi"}
_IPA_ONLY = "æøœɐɑɒɔɘəǝɚɛεɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɩɷɿʅʮʯʚᴀᴇ"
_LETTERS = "aeiouy" + _IPA_ONLY + "AEIOUVQY@{}&"
_SAMPA_DIGITS = "123679"
_GLIDES = "jwɥɰ"


def vowels_among(phones: Iterable[str]) -> set[str]:
    """In ARPAbet, if the labels show that they are; otherwise in the IPA or SAMPA."""
    return {phone for phone, symbol in _symbols(phones).items() if qualities_of(symbol)}


def _symbols(phones: Iterable[str]) -> dict[str, str]:
    labels = list(phones)
    if is_arpabet(labels):
        return {label: ARPABET_VOWELS.get(plain_arpabet(label), "") for label in labels}
    return {label: label for label in labels}


def qualities_of(symbol: str) -> int:
    """How many different vowels and glides a label passes through; 0 for a consonant."""
    marked = unicodedata.normalize("NFD", symbol.lstrip("\"%'"))
    # Stress, length, tone and other diacritics are marks or modifier letters.
    letters = [char for char in marked if unicodedata.category(char) not in ("Mn", "Lm", "Sk")]
    nucleus = "".join(letters).lstrip(_GLIDES)
    if not nucleus or nucleus[0] not in _LETTERS + _SAMPA_DIGITS:
        return 0
    # After a letter, a digit is a tone or a stress.
    return len({nucleus[0], *(char for char in letters if char in _LETTERS + _GLIDES)})


def plain_arpabet(phone: str) -> str:
    """In small letters, and without its stress digit."""
    return re.sub(r"(?<=[a-z])[012]$", "", phone.lower())


def is_arpabet(labels: Iterable[str]) -> bool:
    """Other sets share a few of ARPAbet's vowel labels, but not most."""
    labels = list(labels)
    if _mixes_cases(labels):
        return False
    plain = {plain_arpabet(label) for label in labels} - _LOOK_ALIKES
    first_letters = {label: unicodedata.normalize("NFD", label.lstrip("ˈˌ"))[:1] for label in plain}
    like_vowels = {label for label, letter in first_letters.items() if letter in tuple("aeiou@" + _IPA_ONLY)}
    return len(like_vowels & ARPABET_VOWELS.keys()) > 0.8 * len(like_vowels)


def _mixes_cases(labels: list[str]) -> bool:
    """SAMPA has capitals beside small letters, as in `d OY t S`. ARPAbet's files may differ, but so do their vowels."""
    cases = {label.islower() for label in labels if len(label) == 1 and label.isalpha()}
    vowels = {label.islower() for label in labels if plain_arpabet(label) in ARPABET_VOWELS}
    return len(cases) > 1 and len(vowels) == 1
