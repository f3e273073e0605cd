"""Label files with one segment a line: MOCHA, HTK, ESPS, TIMIT and USC-TIMIT."""

import re
from pathlib import Path

from artiscope.errors import FileError
from artiscope.formats import htk
from artiscope.formats.htk import Lines
from artiscope.formats.records import Labels, Segment
from artiscope.formats.text import numbered_lines, read_text

_STARTS_WITH_TIMES = re.compile(r"([-+]?[\d.,]+(e[-+]?\d+)?(\s+|$)){2}", re.IGNORECASE)


def read_lab(path: Path, rate: float | None = None) -> list[Segment]:
    """Read a `.lab` file of any of the three kinds. `rate` overrides the time units per second."""
    lines = numbered_lines(read_text(path))
    texts = [line for _, line in lines]
    if "#" in texts:
        return _esps(path, lines[texts.index("#") + 1 :])
    whole_numbers = all(re.match(r"\d+\s+\d+\s", line) for line in texts)
    is_in_ticks = whole_numbers and texts and int(texts[-1].split()[1][:18]) >= 1000
    return parse_rows(path, lines, rate or (htk.TICKS_PER_SECOND if is_in_ticks else 1.0))


def parse_rows(path: Path, lines: Lines, rate: float) -> list[Segment]:
    """Rows of start, end and label, in which the label may be one of HTK's."""
    later_columns = [line.split()[3:] for _, line in lines]
    return htk.plain_phones(path, _timed(path, lines, rate), later_columns)


def is_transcript(lines: Lines) -> bool:
    """Whether the lines of a `.lab` file or an MLF entry are words or phones without times."""
    return bool(lines) and not any(line == "#" or _STARTS_WITH_TIMES.match(line) for _, line in lines)


def read_samples(path: Path, rate: float) -> list[Segment]:
    """Read a TIMIT `.phn` or `.wrd` file, whose times count samples."""
    return _timed(path, numbered_lines(read_text(path)), rate)


def read_trans(path: Path) -> Labels:
    """Read a USC-TIMIT `.trans` file: start, end, phone, word and sentence, between commas."""
    phones = []
    words = []
    for number, line in numbered_lines(read_text(path)):
        start, end, phone, word, *_ = [*line.split(","), "", "", ""]
        segment = Segment(_time(path, number, start), _time(path, number, end), phone.strip())
        # The corpus was aligned whole and then cut into files, which left some rows at the cuts running backwards.
        if segment.end >= segment.start:
            phones.append(segment)
            words.append(segment._replace(label=word.strip()))
    return Labels(phones, words)


def _timed(path: Path, lines: Lines, rate: float) -> list[Segment]:
    segments = []
    for number, line in lines:
        start, end, label, *_ = [*line.split(), "", ""]
        segments.append(Segment(_time(path, number, start) / rate, _time(path, number, end) / rate, label))
    return segments


def _esps(path: Path, lines: Lines) -> list[Segment]:
    segments = []
    start = 0.0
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
