"""What a label shows of its consonant, in the IPA, SAMPA or ARPAbet."""

import re
import unicodedata

# Length, aspiration, a closure's mark and the like.
_MARKS = r"(_?h|cl|[\W\u02b0-\u036f\d])*"
_LETTERS = "bcdfghjklmnpqrstvwxyzçðħŋɓɕɖɗɟɠɡɢɣɥɦɫɬɭɮɰɱɲɳɴɸɹɺɻɽɾʀʁʂʃʄʈʋʍʎʐʑʒʔʕʙʝʟʤʧʦʣβθχ?45"


def is_spelt_as_consonant(label: str) -> bool:
    """Ask first whether it is a vowel: SAMPA has some that look like consonants."""
    first = unicodedata.normalize("NFD", label.lstrip("ˈˌ\"%'"))[:1].lower()
    return (bool(first) and first in _LETTERS) or label in ("el", "em", "en", "eng")


def is_bilabial(label: str) -> bool:
    """[w] counts as one."""
    return bool(re.fullmatch(rf"(([pbmwβɸɓʍ])\2?|em){_MARKS}", label, re.IGNORECASE))


def needs_the_lips(label: str) -> bool:
    """True for the bilabials and labiodentals, but for [w], which the tongue makes too."""
    is_labiodental = re.fullmatch(rf"p?[fvʋɱ]{{1,2}}{_MARKS}", label, re.IGNORECASE)
    return bool(is_labiodental or is_bilabial(label)) and label[0] not in "wWʍ"


def is_nasal(label: str) -> bool:
    """By its letter."""
    return bool(re.fullmatch(rf"([mnŋɲɳɴɱ]{{1,2}}|ng|nx|e[mn]|eng){_MARKS}", label, re.IGNORECASE))


def is_glottal(label: str) -> bool:
    """No sensor in the mouth makes such a consonant."""
    return bool(re.fullmatch(r"hh?|hv|h\\|[ɦʔ?]", label.lower()))
