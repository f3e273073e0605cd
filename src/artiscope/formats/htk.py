"""What HTK makes of phone names: contexts, states and escapes, and its master label files (MLF)."""

import re
from pathlib import Path, PurePosixPath

from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.text import numbered_lines, read_text

Lines = list[tuple[int, str]]

TICKS_PER_SECOND = 1e7
_TRIPHONE = re.compile(r"[^-+]+-([^+]+)\+.+")
# TIMIT has one phone with a hyphen in its name.
_PHONE = r"ax-h|[^-+]+"
_IN_CONTEXT = re.compile(rf"(?:(?P<left>{_PHONE})-)??(?P<centre>{_PHONE})(?:\+(?P<right>{_PHONE}))?")
_STATE_OF_PHONE = re.compile(r"(.+)\[(\d)\]")
_BARE_STATE = re.compile(r"(.+_)?s\d+", re.IGNORECASE)
_SCORE = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE)
_OCTAL_BYTES = re.compile(r"(?:\\[0-3][0-7]{2})+")
# Such an entry holds no labels, but says which folder to search for them.
_MLF_POINTER = re.compile(r'".*"\s*[-=]>.*')
_FIRST_STATE = "2"


def read_mlf(path: Path) -> list[tuple[PurePosixPath, Lines]]:
    """Each entry's file name with its lines."""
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
            entries.append((PurePosixPath(_unescaped_name(line.strip('"'))), []))
            inside = True
        elif line != "#!MLF!#":
            raise FileError(path, f"line {number} should be a file name in quotes", "Correct the line.")
    if inside:
        raise FileError(path, "it is truncated: the last entry does not end with a full stop")
    return entries


def plain_phones(path: Path, segments: list[Segment], later_columns: list[list[str]]) -> list[Segment]:
    """One segment for each phone, under its plain name. `later_columns` is what follows each segment's label."""
    phones = _without_contexts(_joined_states(path, segments, later_columns))
    return [phone._replace(label=_unescaped(phone.label)) for phone in phones]


def _joined_states(path: Path, segments: list[Segment], later_columns: list[list[str]]) -> list[Segment]:
    are_bare_states = all(_BARE_STATE.fullmatch(segment.label) for segment in segments)
    phones: list[Segment] = []
    for segment, columns in zip(segments, later_columns, strict=True):
        names = [column for column in columns if not _SCORE.fullmatch(column)]
        if state := _STATE_OF_PHONE.fullmatch(segment.label):
            name = state[1]
            starts_a_phone = state[2] == _FIRST_STATE or not phones
        elif are_bare_states and (names or phones):
            # The phone is named beside its first state only.
            name = names[0] if names else ""
            starts_a_phone = bool(names)
        elif are_bare_states and len(segments) > 1:
            raise FileError(path, "it names HMM states but not their phones", "Align again with HVite's -m option.")
        else:
            name = segment.label
            starts_a_phone = True
        if starts_a_phone:
            phones.append(segment._replace(label=name))
        else:
            phones[-1] = phones[-1]._replace(end=segment.end)
    return phones


def _without_contexts(phones: list[Segment]) -> list[Segment]:
    """`a-b+c` is b. At the edge of a word, so are `a-b` and `b+c`, if the file's names show their neighbours."""
    parts = [_IN_CONTEXT.fullmatch(phone.label) for phone in phones]
    centres = [part["centre"] if part else phone.label for part, phone in zip(parts, phones, strict=True)]
    true_lefts = sum(part["left"] == before for part, before in zip(parts[1:], centres, strict=False) if part)
    true_rights = sum(part["right"] == after for part, after in zip(parts, centres[1:], strict=False) if part)
    # A lab's own `t-h` may follow `t` now and then.
    has_contexts = true_rights > 0 or 2 * true_lefts > len(phones)
    plain = []
    for phone, part in zip(phones, parts, strict=True):
        if part and has_contexts:
            plain.append(phone._replace(label=part["centre"]))
        elif triphone := _TRIPHONE.fullmatch(phone.label):
            plain.append(phone._replace(label=triphone[1]))
        else:
            plain.append(phone)
    return plain


def _unescaped(label: str) -> str:
    """HTK writes each byte outside ASCII as a backslash and three octal digits."""

    def decoded(match: re.Match[str]) -> str:
        content = bytes(int(digits, 8) for digits in match[0].split("\\")[1:])
        return content.decode("utf-8" if _is_utf8(content) else "latin-1")

    return _OCTAL_BYTES.sub(decoded, label)


def _is_utf8(content: bytes) -> bool:
    return content.decode("utf-8", "ignore").encode() == content


def _unescaped_name(name: str) -> str:
    """In a path from Windows, as in data\\001.lab, a backslash is no escape."""
    return re.sub(r"(?:\\[23][0-7]{2}){2,}", lambda match: _unescaped(match[0]), name).replace("\\", "/")
