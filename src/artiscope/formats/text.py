"""Reading users' files, within the size limits."""

import json
import re
import unicodedata
from pathlib import Path

from artiscope import limits
from artiscope.errors import FileError
from artiscope.sources.listing import is_broken_link


def require_present(path: Path) -> None:
    if is_broken_link(path):
        raise FileError(
            path, f"it is a link to {path.readlink()}, which is missing", "Connect the drive that holds it."
        )


def read_bytes(path: Path, limit: int = limits.TRACK_FILE_BYTES) -> bytes:
    require_present(path)
    try:
        if path.stat().st_size > limit:
            raise FileError(path, f"it is larger than the limit of {limit / 1e6:.0f} MB", "Split it.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"it cannot be read ({error.strerror})", "Check its path and permissions.") from None


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16 text, with composed characters and Unix line ends."""
    content = read_bytes(path, limits.TEXT_FILE_BYTES)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise FileError(path, "it is not UTF-8 or UTF-16 text", "Save it as UTF-8.") from None
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
