"""Praat TextGrids: long, short or chronological.

Each form is one sequence of quoted strings and free-standing numbers, and is read as such. praatio's
reader is not used: it drops minus signs, fails on exponents, and loses intervals without a word.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.text import read_bytes, read_text

_VALUE = re.compile(r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])([-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?!\S)')
_SAVE_AS_TEXT = "Open it in Praat and save it as a text file."

Tier = tuple[str, list[Segment]]


def read_interval_tiers(path: Path) -> list[Tier]:
    """Those of a TextGrid in any of Praat's text formats."""
    return [tier for has_intervals, tier in _read_tiers(path) if has_intervals]


def read_point_tiers(path: Path) -> list[Tier]:
    """Each point is a segment that ends where it starts."""
    return [tier for has_intervals, tier in _read_tiers(path) if not has_intervals]


def _read_tiers(path: Path) -> list[tuple[bool, Tier]]:
    if read_bytes(path).startswith(b"ooBinaryFile"):
        raise FileError(path, "it is a binary TextGrid", _SAVE_AS_TEXT)
    return [(has_intervals, (name, list(own))) for has_intervals, (name, own) in _parsed(path, read_text(path))]


# A recording's TextGrid is asked for its kind, its speakers and its labels in turn.
@lru_cache(maxsize=1)
def _parsed(path: Path, text: str) -> list[tuple[bool, Tier]]:
    values = deque(_values(text))
    try:
        is_chronological = (kind := _text(values)).startswith("Praat chronological TextGrid")
        if not is_chronological and (not kind.startswith("ooTextFile") or _text(values) != "TextGrid"):
            raise ValueError
        _number(values), _number(values)
        count = int(_number(values))
        tiers = _chronological_tiers(values, count) if is_chronological else [_tier(values) for _ in range(count)]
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
        entries.append(_entry(values, has_intervals=has_intervals))
    return has_intervals, (name, entries)


def _chronological_tiers(values: deque[str | float], count: int) -> list[tuple[bool, Tier]]:
    """The tiers' headings come first, and then all entries in the order of time, each after its tier's number."""
    tiers: list[tuple[bool, Tier]] = []
    for _ in range(count):
        tiers.append((_text(values) == "IntervalTier", (_text(values), [])))
        _number(values), _number(values)
    while values:
        has_intervals, (_, entries) = tiers[int(_number(values)) - 1]
        entries.append(_entry(values, has_intervals=has_intervals))
    return tiers


def _entry(values: deque[str | float], *, has_intervals: bool) -> Segment:
    start = _number(values)
    return Segment(start, _number(values) if has_intervals else start, _text(values).strip())


def _text(values: deque[str | float]) -> str:
    if not isinstance(value := values.popleft(), str):
        raise ValueError
    return value


def _number(values: deque[str | float]) -> float:
    if not isinstance(value := values.popleft(), float):
        raise ValueError
    return value
