"""Label files with one segment a line: MOCHA, HTK (and its master label files), ESPS and TIMIT."""

import re
from pathlib import Path, PurePosixPath

from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.text import numbered_lines, read_text

Lines = list[tuple[int, str]]

_HTK_TICKS_PER_SECOND = 1e7
_HTK_CONTEXT = re.compile(r"[^-+]+-([^+]+)\+.+")
_HTK_LATER_STATE = re.compile(r".*\[[3-9]\]")
# Such an entry holds no labels, but says which folder to search for them.
_MLF_POINTER = re.compile(r'".*"\s*[-=]>.*')
_STARTS_WITH_TIMES = re.compile(r"([-+]?[\d.,]+(e[-+]?\d+)?(\s+|$)){2}", re.IGNORECASE)


def read_lab(path: Path, rate: float | None = None) -> list[Segment]:
    """Read a `.lab` file of any of the three kinds. `rate` overrides the time units per second."""
    lines = numbered_lines(read_text(path))
    texts = [line for _, line in lines]
    if "#" in texts:
        return _esps(path, lines[texts.index("#") + 1 :])
    whole_numbers = all(re.match(r"\d+\s+\d+\s", line) for line in texts)
    if whole_numbers and rate is None and texts and int(texts[-1].split()[1][:18]) >= 1000:
        return parse_htk(path, lines)
    return _timed(path, lines, rate or 1.0)


def is_transcript(lines: Lines) -> bool:
    """Whether the lines of a `.lab` file or an MLF entry are words or phones without times."""
    return bool(lines) and not any(line == "#" or _STARTS_WITH_TIMES.match(line) for _, line in lines)


def read_samples(path: Path, rate: float) -> list[Segment]:
    """Read a TIMIT `.phn` or `.wrd` file, whose times count samples."""
    return _timed(path, numbered_lines(read_text(path)), rate)


def read_mlf(path: Path) -> list[tuple[PurePosixPath, Lines]]:
    """The entries of an HTK master label file: each file name with its lines."""
    entries: list[tuple[PurePosixPath, Lines]] = []
    inside = False
    for number, line in numbered_lines(read_text(path)):
        if inside:
            inside = line != "."
            if inside:
                entries[-1][1].append((number, line))
        elif _MLF_POINTER.fullmatch(line):
            continue
        elif line.startswith('"'):
            entries.append((PurePosixPath(line.strip('"').replace("\\", "/")), []))
            inside = True
        elif line != "#!MLF!#":
            raise FileError(path, f"line {number} should be a file name in quotes", "Correct the line.")
    if inside:
        raise FileError(path, "it is truncated: the last entry does not end with a full stop")
    return entries


def parse_htk(path: Path, lines: Lines) -> list[Segment]:
    """HTK rows, with context-dependent names cut to their centre and states joined into phones."""
    segments: list[Segment] = []
    for start, end, label in _timed(path, lines, _HTK_TICKS_PER_SECOND):
        if segments and _HTK_LATER_STATE.fullmatch(label):
            segments[-1] = segments[-1]._replace(end=end)
        else:
            context = _HTK_CONTEXT.fullmatch(label)
            segments.append(Segment(start, end, context[1] if context else label.removesuffix("[2]")))
    return segments


def _timed(path: Path, lines: Lines, rate: float) -> list[Segment]:
    segments = []
    for number, line in lines:
        start, end, label, *_ = [*line.split(), "", ""]
        segments.append(Segment(_time(path, number, start) / rate, _time(path, number, end) / rate, label))
    return segments


def _esps(path: Path, lines: Lines) -> list[Segment]:
    segments, start = [], 0.0
    for number, line in lines:
        end, _, label, *_ = [*line.split(None, 2), "", ""]
        segments.append(Segment(start, _time(path, number, end), label.partition(";")[0].strip()))
        start = segments[-1].end
    return segments


def _time(path: Path, line: int, text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise FileError(
            path,
            f"line {line} has '{text[:40]}' for a time, so it is damaged or a plain transcript",
            "Give time-aligned phone labels.",
        ) from None
