"""Reading users' files, within the size limits."""

import math
import re
import unicodedata
from pathlib import Path

import charset_normalizer

from artiscope.errors import FileError
from artiscope.sources.listing import is_broken_link
from artiscope.support import limits

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]


def require_present(path: Path) -> None:
    """Raise `FileError` for a link that leads nowhere."""
    if is_broken_link(path):
        raise FileError(
            path, f"it is a link to {path.readlink()}, which is missing", "Connect the drive that holds it."
        )


def require_size(path: Path, limit: int) -> None:
    """Raise `FileError` for a file of over `limit` bytes."""
    require_present(path)
    if path.exists() and path.stat().st_size > limit:
        raise FileError(path, f"it is larger than the limit of {limit / 1e6:.0f} MB", "Split it.")


def read_bytes(path: Path, limit: int = limits.TRACK_FILE_BYTES) -> bytes:
    """A file's content, or else a `FileError` with the cause."""
    try:
        require_size(path, limit)
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"it cannot be read ({error.strerror})", "Check its path and permissions.") from None


def read_text(path: Path) -> str:
    """With composed characters and Unix line ends."""
    content = read_bytes(path, limits.TEXT_FILE_BYTES)
    # IPA looks like noise to the library, which would rule it out or prefer a garbled reading. So take them in order.
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    texts = [str(reading) for reading in sorted(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))]
    text = next((text for text in texts if "\0" not in text), None)
    if text is None:
        raise FileError(path, "it is not text in UTF-8, UTF-16 or Windows-1252", "Save it as UTF-8.")
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
