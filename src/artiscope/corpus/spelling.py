"""From the symbols in label files to the phones of an analysis."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from artiscope.config import SpellingSettings
from artiscope.errors import FileError, listing

# Without stress these are other vowels: schwa, and r-coloured schwa.
_UNSTRESSED = {"ah0": "ax", "er0": "axr"}


class Spelling:
    def __init__(self, settings: SpellingSettings) -> None:
        self._arpabet = settings.spelling == "arpabet"
        self.phone_map = {self.normal(old): self.normal(new) for old, new in settings.phone_map.items()}
        self._silence = {"", *map(str.casefold, settings.silence)}
        self._ignored = set(map(str.casefold, settings.ignore))

    def normal(self, label: str) -> str:
        label = unicodedata.normalize("NFC", " ".join(label.split()))
        if not self._arpabet:
            return label
        return _UNSTRESSED.get(label.lower()) or re.sub(r"(?<=[a-z])[012]$", "", label.lower())

    def phone(self, normal_label: str) -> str:
        return self.phone_map.get(normal_label, normal_label)

    def is_silence(self, phone: str) -> bool:
        return phone.casefold() in self._silence

    def is_ignored(self, phone: str) -> bool:
        return phone.casefold() in self._ignored

    def is_speech(self, phone: str) -> bool:
        return not (self.is_silence(phone) or self.is_ignored(phone))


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
