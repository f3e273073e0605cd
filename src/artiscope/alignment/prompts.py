"""What was said in a recording, as words."""

import math
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import pairwise
from pathlib import Path

from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.errors import FileError
from artiscope.formats.aaa import read_prompt_file
from artiscope.formats.lab import is_transcript
from artiscope.formats.labels import require_no_elan_file
from artiscope.formats.mview import read_mview_prompt
from artiscope.formats.records import Segment
from artiscope.formats.text import numbered_lines, read_text
from artiscope.formats.tiers import TierChoice, read_prompt_tiers

# TIMIT's transcripts begin with their first and last sample.
_SAMPLE_SPAN = re.compile(r"\A\s*0\s+\d{4,}\s")
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘´`ʼ′", "'"))
NOTE = re.compile(r"\(\([^()]*\)\)|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|<[^<>]*>")
# What is never spoken: spaces, dashes, double quotes, and the marks that end a clause. A number keeps its own.
_BETWEEN_WORDS = r"""[\s;!?¿¡"“”„«»—–]|--+|\.\.+|(?<!\d)[,:]|[,:](?!\d)"""
_PIECES = re.compile(f"({NOTE.pattern})|{_BETWEEN_WORDS}")


# Each speaker's prompts, with their times. See formats/tiers.py for the names.
Prompts = dict[str, list[Segment]]


def whole_prompt(recording: Path, offered: Iterable[str], fix: str) -> Prompts:
    """The first text that has words, for the whole recording. An MVIEW file's own sentence comes last."""
    own = [read_mview_prompt(recording)] if recording.suffix.lower() == ".mat" else []
    for text in [*offered, *own]:
        if _pieces(text):
            return {"": [Segment(0.0, math.inf, text)]}
    require_no_elan_file(recording)
    raise FileError(recording, "it has neither labels nor a transcript", fix)


def is_whole(prompt: Segment) -> bool:
    """Whether it is for the whole recording, and not for one interval."""
    return prompt.end == math.inf


def timed_prompts(textgrid: Path, choice: TierChoice) -> Prompts:
    """Those of a TextGrid, without the intervals that only mark a pause."""
    spelling = Spelling(SpellingSettings())
    prompts = {}
    for speaker, intervals in read_prompt_tiers(textgrid, choice).items():
        spoken = [each for each in intervals if _pieces(each.label) and not spelling.is_silence(each.label)]
        prompts[speaker] = [each._replace(label=" ".join(each.label.split())) for each in spoken]
    if not any(prompts.values()):
        raise FileError(textgrid, "it has no words", "Type each prompt into its interval.")
    return prompts


def read_prompt(path: Path) -> str:
    """Empty for a `.lab` file that has times, and so is no transcript."""
    if of_aaa := read_prompt_file(path):
        return of_aaa.text
    text = read_text(path)
    if path.suffix.lower() == ".lab" and not is_transcript(numbered_lines(text)):
        return ""
    return " ".join(_SAMPLE_SPAN.sub("", text).split())


def as_listed(text: str) -> str:
    """In lower case, and with one kind of apostrophe and of space, as a dictionary has it."""
    plain = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).replace("‐", "-")
    visible = "".join(char for char in plain if unicodedata.category(char) != "Cf")
    return " ".join(visible.casefold().split())


def words_of(prompt: str, known: Container[str]) -> list[str]:
    """Each piece of the prompt as the `known` words spell it. Only marks that are surely unspoken are taken off.

    Anything else stays as it was written, and so is unknown: a note in brackets, a symbol, a number, a false start.
    """
    pieces = [_without_full_stop(piece, known) for piece in _pieces(prompt)]
    return [word for piece in _unquoted(pieces, known) for word in _spelt(piece, known)]


def _pieces(prompt: str) -> list[str]:
    return [piece for piece in _PIECES.split(as_listed(prompt)) if piece and piece.strip(".-")]


def _without_full_stop(piece: str, known: Container[str]) -> str:
    """Initials keep theirs, since "u.s." is not "us"."""
    if "." in piece.rstrip(".'"):
        return next((form for form in (piece, f"{piece}.") if form in known), piece.removesuffix("."))
    return re.sub(r"\.(?='?$)", "", piece)


def _unquoted(pieces: list[str], known: Container[str]) -> list[str]:
    """Single quotes come in pairs. A lone one stands for a lost sound, as in 'em and goin'."""
    pieces = list(pieces)
    opening = None
    for index, piece in enumerate(pieces):
        if piece.startswith("'") and piece != "'" and (opening is None or pieces[opening] in known):
            opening = index
        if piece.endswith("'") and opening is not None and not (pieces[opening] in known and piece in known):
            pieces[opening] = pieces[opening].removeprefix("'")
            pieces[index] = pieces[index].removesuffix("'")
            opening = None
    return [piece for piece in pieces if piece.strip("'")]


def _spelt(piece: str, known: Container[str]) -> list[str]:
    if piece in known:
        return [piece]
    parts = piece.split("-")
    is_false_start = any(after != part and after.startswith(part) for part, after in pairwise(parts))
    if len(parts) > 1 and all(parts) and not is_false_start and not NOTE.fullmatch(piece):
        return parts
    is_possessive = piece.endswith("s'")
    return [piece.removesuffix("'") if is_possessive else piece]
