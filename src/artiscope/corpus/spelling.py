"""From the symbols in label files to the phones of an analysis."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from artiscope.corpus.settings import SpellingSettings
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.trigraphs import without_trigraphs

# What aligners and corpora write for pauses and breaths, and for noises and words that they could not align.
SILENCE = ("sil", "sp", "pau", "h#", "breath", "silB", "silE", "<sil>", "<p:>", "<p>", "[SIL]", "#", "_", "{SL}")
IGNORED = ("spn", "<usb>", "<nib>", "[UNK]", "br", "cg", "lg", "ls", "ns", "{BR}", "{CG}", "{LG}", "{LS}", "{NS}")
# Without stress these are other vowels: schwa, and r-coloured schwa.
UNSTRESSED = {"ah": "ax", "er": "axr"}
_ARPABET_VOWEL = re.compile(r"(?:a[aehowxy]|axr|e[hry]|i[hxy]|o[wy]|u[hwx])([012])", re.IGNORECASE)
# Kaldi marks a phone as its word's beginning, inside or end, or as a single one.
WORD_POSITION = re.compile(r"(?<=.)_[BIES]$")
_IPA_STRESSES = {"ˈ": "1", "ˌ": "2"}


class Spelling:
    def __init__(self, settings: SpellingSettings) -> None:
        self.is_arpabet = settings.spelling == "arpabet"
        self._as_written = set(settings.speech)
        self.phone_map = {self.normal(old): self.normal(new) for old, new in settings.phone_map.items()}
        speech = self._speech = self._folded(settings.speech)
        silence = self._folded(settings.silence)
        ignored = self._folded(settings.ignore)
        # What the config says of a label wins over the defaults.
        self._silence = {""} | silence | (self._folded(SILENCE) - speech - ignored)
        self._ignored = (ignored | (self._folded(IGNORED) - speech)) - self._silence

    def _folded(self, labels: Iterable[str]) -> set[str]:
        return {self.normal(label).casefold() for label in labels}

    def normal(self, label: str) -> str:
        """A label's one spelling: composed, without trigraphs or Kaldi's marks, and ARPAbet without case or stress."""
        label = unicodedata.normalize("NFC", without_trigraphs(" ".join(label.split())))
        if label not in self._as_written:
            label = WORD_POSITION.sub("", label)
        if not self.is_arpabet:
            return label
        vowel = re.fullmatch(r"(.*[a-z])([012])", label.lower())
        if not vowel:
            return label.lower()
        return UNSTRESSED.get(vowel[1], vowel[1]) if vowel[2] == "0" else vowel[1]

    def phone(self, normal_label: str) -> str:
        """The phone that `phone_map` makes of a label."""
        return self.phone_map.get(normal_label, normal_label)

    def tone_of(self, label: str) -> str:
        """Only an audio corpus's labels are read for tones."""
        return ""

    def is_silence(self, phone: str) -> bool:
        """Whether it marks a pause."""
        return phone.casefold() in self._silence

    def is_ignored(self, phone: str) -> bool:
        """Whether it marks noise or unknown speech."""
        return phone.casefold() in self._ignored

    def is_stated_speech(self, phone: str) -> bool:
        """Whether the config lists it in `speech`."""
        return phone.casefold() in self._speech

    def is_speech(self, phone: str) -> bool:
        """Whether it is a phone, and no mark."""
        return not (self.is_silence(phone) or self.is_ignored(phone))


def stress_of(label: str) -> str:
    """1 for primary stress, 2 for secondary and 0 for none, if the label as written says; else empty."""
    if vowel := _ARPABET_VOWEL.fullmatch(WORD_POSITION.sub("", label.strip())):
        return vowel[1]
    symbols = without_trigraphs(label)
    return next((stress for mark, stress in _IPA_STRESSES.items() if mark in symbols), "")


def require_known(table: Path, known: Collection[str], seen: list[tuple[str, str]]) -> None:
    """Stop if any of the phones `seen`, each with its label file, is missing from the table."""
    unknown = [(phone, file) for phone, file in seen if phone not in known]
    if unknown:
        first = dict(reversed(unknown))
        counts = Counter(phone for phone, _ in unknown).most_common()
        described = (f"'{phone}' ({count} times, first in {first[phone]})" for phone, count in counts)
        raise FileError(
            table,
            f"the labels have symbols that this table lacks: {listing(described, 200)}",
            "Correct the labels, add the symbols to a copy of the table, or list them in `phone_map` or `silence`.",
        )
