"""What a label shows of its consonant, in the IPA, SAMPA or ARPAbet."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from artiscope.phonetics.vowels import is_arpabet

BILABIAL = "bilabial"
LABIAL_VELAR = "labial-velar"
LABIODENTAL = "labiodental"
CORONAL = "coronal"
PALATAL = "palatal"
DORSAL = "dorsal"
GLOTTAL = "glottal"
_LETTERS_OF_PLACE = {
    BILABIAL: "pbmβɸɓʙ",
    LABIAL_VELAR: "wʍɥ",
    LABIODENTAL: "fvʋɱ",
    CORONAL: "tdnszlrθðʃʒʂʐʈɖɳɭɻɽɾɹɺɫɬɮɗʧʤʦʣɕʑ",
    PALATAL: "cjyɟɲçʝʎʄ",
    DORSAL: "kgɡŋxɣɰɠʟqɢɴχʁʀ",
    GLOTTAL: "hɦʔ?",
}
_PLACE_OF_LETTER = {letter: place for place, letters in _LETTERS_OF_PLACE.items() for letter in letters}
_NASALS = "mnŋɲɳɴɱ"
_SAMPA = dict(zip("BCDFGHJKLNPRSTWXZ45", "βçðɱɣɥɲɬʎŋʋʁʃθʍχʒɾɫ", strict=True))
# Pairs of letters whose first letter alone would mislead.
_DIGRAPHS = {"ng": "ŋ", "pf": "f", "j\\": "ʝ", "J\\": "ɟ", "el": "l", "em": "m", "en": "n", "eng": "ŋ"}
_ENGLISH = {"ch": "ʧ", "jh": "ʤ", "q": "ʔ"}
_ONLY_IN_ENGLISH = {"sh", "zh", "th", "dh", "jh", "ng"}
_STRESS_MARKS = "ˈˌ\"%'"


class Consonant(NamedTuple):
    place: str = ""  # empty if the label does not show it
    is_nasal: bool = False


def is_spelt_as_consonant(label: str) -> bool:
    """Ask first whether it is a vowel: SAMPA has some that look like consonants."""
    letter = _letter(label.lower(), spells_as_english=False)
    return letter in _PLACE_OF_LETTER or letter in ("ħ", "ʕ")


def spells_as_english(labels: Iterable[str]) -> bool:
    """Whether the set writes [ʃ] as sh, [ŋ] as ng and so on, as ARPAbet and MOCHA do."""
    plain = {label.lower() for label in labels}
    return is_arpabet(plain) or not _ONLY_IN_ENGLISH.isdisjoint(plain)


def consonants_of(labels: Iterable[str]) -> dict[str, Consonant]:
    """What each of one speaker's labels is, if it is a consonant. Together they show which alphabet it is."""
    labels = list(labels)
    # Capitals have a meaning of their own only beside small letters, as in SAMPA.
    is_caseless = all(label == label.upper() for label in labels) or is_arpabet(labels)
    is_english = spells_as_english(labels)
    consonants = {}
    for label in labels:
        letter = _letter(label.lower() if is_caseless else label, spells_as_english=is_english)
        consonants[label] = Consonant(_PLACE_OF_LETTER.get(letter, ""), letter in tuple(_NASALS))
    return consonants


def _letter(label: str, *, spells_as_english: bool) -> str:
    """The letter of the IPA that has the label's place. That of an affricate or a geminate is its first."""
    label = unicodedata.normalize("NFC", label.lstrip(_STRESS_MARKS))
    digraphs = _DIGRAPHS | _ENGLISH if spells_as_english else _DIGRAPHS
    letters = re.sub(r"(?<=.)[^\w\\].*|(?<=.)[\d_ʰːʲʷ].*", "", label)
    if letters in digraphs:
        return digraphs[letters]
    first = label[:1] if label[:1] == "ç" else unicodedata.normalize("NFD", label)[:1]
    return _SAMPA.get(first, first.lower())
