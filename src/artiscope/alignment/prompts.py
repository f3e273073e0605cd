"""What was said in a recording, as words."""

import re
import unicodedata
from pathlib import Path

from artiscope.formats.lab import is_transcript
from artiscope.formats.text import numbered_lines, read_text

# TIMIT's transcripts begin with their first and last sample.
_SAMPLE_SPAN = re.compile(r"\A\s*0\s+\d{4,}\s")
_WORD = re.compile(r"[^\W_]+(?:['.,-][^\W_]+)*")


def read_prompt(path: Path) -> str:
    """Empty for a `.lab` file that has times, and so is no transcript."""
    text = read_text(path)
    if path.suffix.lower() == ".lab" and not is_transcript(numbered_lines(text)):
        return ""
    return " ".join(_SAMPLE_SPAN.sub("", text).split())


def words_of(prompt: str) -> list[str]:
    """In lower case, without the punctuation around them."""
    text = unicodedata.normalize("NFKC", prompt).casefold().replace("’", "'")
    return _WORD.findall(re.sub(r"(?<!\d),|,(?!\d)", " ", text))
