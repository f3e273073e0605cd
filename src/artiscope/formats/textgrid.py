"""Praat TextGrids, long or short.

Both forms are one sequence of quoted strings and free-standing numbers, and are read as such. praatio's
reader is not used: it drops minus signs, fails on exponents, and loses intervals without a word.
"""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from artiscope.errors import FileError, listing
from artiscope.formats.records import Labels, Segment
from artiscope.formats.text import read_bytes, read_text

_VALUE = re.compile(r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])([-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?!\S)')
# Tried in order, so that a tier called "phones" wins over one called "phonology". SPPAS's "Phones" is not aligned.
_PHONE_TIERS = (r"^phonalign$", r"^(.* - )?phones?$", r"phon|^seg|^mau$")
_WORD_TIERS = (r"^tokensalign$", r"^(.* - )?words?$", r"word|^ort")
_SAVE_AS_TEXT = "Open it in Praat and save it as a text file."

Tier = tuple[str, list[Segment]]


def read_textgrid(path: Path, phone_tier: str | None = None, word_tier: str | None = None) -> Labels:
    """Its phones and words. A tier that is not named is found by its usual names."""
    tiers = read_interval_tiers(path)
    words = _matching(tiers, word_tier, _WORD_TIERS)
    phones = _matching(tiers, phone_tier, _PHONE_TIERS)
    if not phones and phone_tier is None and len(tiers) == 1 and not words:
        phones = tiers
    if len(phones) != 1:
        raise FileError(
            path,
            f"the phone tier is unclear; its interval tiers are {listing(repr(name) for name, _ in tiers)}",
            "Set `phone_tier` to a name that only one tier has.",
        )
    speaker, dash, _ = phones[0][0].rpartition(" - ")
    if dash and len(words) > 1:
        words = [tier for tier in words if tier[0].startswith(speaker + dash)]
    return Labels(phones[0][1], words[0][1] if len(words) == 1 else None)


def read_interval_tiers(path: Path) -> list[Tier]:
    """Those of a TextGrid in either of Praat's text formats."""
    return [tier for has_intervals, tier in _read_tiers(path) if has_intervals]


def read_point_tiers(path: Path) -> list[Tier]:
    """Each point is a segment that ends where it starts."""
    return [tier for has_intervals, tier in _read_tiers(path) if not has_intervals]


def _read_tiers(path: Path) -> list[tuple[bool, Tier]]:
    if read_bytes(path).startswith(b"ooBinaryFile"):
        raise FileError(path, "it is a binary TextGrid", _SAVE_AS_TEXT)
    values = deque(_values(read_text(path)))
    try:
        if not _text(values).startswith("ooTextFile") or _text(values) != "TextGrid":
            raise ValueError
        _number(values), _number(values)
        tiers = [_tier(values) for _ in range(int(_number(values)))]
        if values:
            raise ValueError
    except (ValueError, OverflowError, IndexError):
        raise FileError(path, "it is truncated, damaged or not a text TextGrid", _SAVE_AS_TEXT) from None
    return tiers


def _values(text: str) -> Iterator[str | float]:
    for match in _VALUE.finditer(text):
        if match[1] is not None:
            yield match[1].replace('""', '"')
        elif match[2] is not None:
            yield float(match[2])


def _tier(values: deque[str | float]) -> tuple[bool, Tier]:
    kind = _text(values)
    name = _text(values)
    _ = _number(values)
    _ = _number(values)
    size = _number(values)
    has_intervals = kind == "IntervalTier"
    entries = list[Segment]()
    # Files edited by hand can have more entries than they declare.
    while len(entries) < size or (values and isinstance(values[0], float)):
        start = _number(values)
        entries.append(Segment(start, _number(values) if has_intervals else start, _text(values).strip()))
    return has_intervals, (name, entries)


def _text(values: deque[str | float]) -> str:
    if not isinstance(value := values.popleft(), str):
        raise ValueError
    return value


def _number(values: deque[str | float]) -> float:
    if not isinstance(value := values.popleft(), float):
        raise ValueError
    return value


def _matching(tiers: list[Tier], name: str | None, patterns: tuple[str, ...]) -> list[Tier]:
    for pattern in patterns if name is None else (f"(?-i:^{re.escape(name)}$)", f"^{re.escape(name)}$"):
        if found := [tier for tier in tiers if re.search(pattern, tier[0].strip(), re.IGNORECASE)]:
            return found
    return []
