"""Corrections files: drop or keep an utterance; relabel, retime or delete one segment."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from artiscope.corpus.recordings import Recording
from artiscope.english import suggestion
from artiscope.errors import FileError
from artiscope.formats.delimited import layout_of, parse_number, read_records, refuse_misspelt_columns
from artiscope.formats.records import Segment

_COLUMNS = ("utterance", "action", "start", "end", "phone", "reason")
_ACTIONS = ("drop", "keep", "relabel", "retime", "delete")
# Times copied from a screen are rounded.
_SAME_SECONDS = 0.005 + 1e-9


@dataclass(frozen=True)
class Correction:
    path: Path
    line: int
    action: str
    start: float  # NaN if not given
    end: float
    phone: str
    reason: str

    def error(self, problem: str, fix: str = "Correct or remove the row.") -> FileError:
        """An error that names this row's file and line."""
        return FileError(self.path, f"line {self.line} {problem}", fix)


def read_corrections(
    path: Path, chosen: dict[str, Recording], takes: list[Recording]
) -> dict[Recording, list[Correction]]:
    """The rows for each recording.

    A name means one of the `chosen` recordings if it can. A row for one of the other `takes` has no effect.
    """
    columns, records = read_records(path, _COLUMNS[:2])
    refuse_misspelt_columns(path, columns, _COLUMNS)
    # Twins in two formats are one utterance, whichever file the row names.
    used_file = {(recording.folder, recording.key): recording for recording in chosen.values()}
    known_as: dict[str, set[Recording]] = defaultdict(set)
    for name, recording in chosen.items():
        known_as[name.casefold()].add(recording)
    for take in takes:
        used = used_file.get((take.folder, take.key))
        for spelling in take.spellings:
            known_as[spelling.casefold()].update([used] if used else [])
    # A spreadsheet drops the zeros from a name such as 0010.
    exact_names = set(known_as)
    for name in filter(str.isdecimal, exact_names):
        if str(int(name)) not in exact_names:
            known_as[str(int(name))] |= known_as[name]

    corrections = defaultdict(list)
    for line, record in records:
        # A file without the columns start and end may have them after the action, as in "delete 1.2 1.3".
        action, *times = record["action"].split() or [""]
        if len(times) == 2:
            record |= {"action": action, "start": times[0], "end": times[1]}
        row = Correction(
            path=path,
            line=line,
            action=record["action"].lower(),
            start=parse_number(path, line, record.get("start", "")),
            end=parse_number(path, line, record.get("end", "")),
            phone=record.get("phone", ""),
            reason=record.get("reason", ""),
        )
        _check(row)
        name = record["utterance"]
        if name.casefold() not in known_as:
            hint = suggestion(name, chosen)
            raise row.error(f"matches nothing: there is no recording '{name}'", f"Correct or remove the row. {hint}")
        found = known_as[name.casefold()]
        if len(found) > 1:
            example = next(name for name, recording in chosen.items() if recording in found)
            raise row.error(f"matches {len(found)} recordings", f"Name one, such as {example}.")
        for recording in found:
            corrections[recording].append(row)
            if {"drop", "keep"} <= {earlier.action for earlier in corrections[recording]}:
                raise row.error(f"contradicts an earlier row: {name} is both dropped and kept")
    return corrections


def row_layout(path: str | None) -> dict[str, object]:
    """What the report needs to write a row that can be added to this corrections file, or to a new one."""
    columns, separator = layout_of(Path(path), _COLUMNS[:2]) if path else (list(_COLUMNS[:4]), "\t")
    return {"file": Path(path).name if path else "", "columns": columns, "separator": separator}


def _check(row: Correction) -> None:
    timed = not (math.isnan(row.start) and math.isnan(row.end))
    if row.action not in _ACTIONS:
        raise row.error(f"has the unknown action '{row.action}'", suggestion(row.action, _ACTIONS))
    if row.action in ("drop", "keep") and (timed or row.phone):
        raise row.error(
            f"gives a time or phone, but {row.action} acts on the whole utterance",
            "Empty those cells, or use delete for one segment.",
        )
    if row.action == "relabel" and not (timed and row.phone):
        raise row.error("needs the segment's start or end, and its new phone")
    if row.action == "retime" and not -math.inf < row.start < row.end < math.inf:
        raise row.error("needs the segment's new start and, after it, its new end")
    if row.action == "delete" and not (timed or row.phone):
        raise row.error("needs the segment's start, end or phone")


def apply_corrections(segments: list[Segment], rows: list[Correction], normal: Callable[[str], str]) -> list[Segment]:
    """After the rows that act on one segment, in the file's order. Labels are matched as `normal` spells them."""
    segments = list(segments)
    for row in rows:
        everything = list(range(len(segments)))
        named = [index for index in everything if normal(row.phone) in ("", normal(segments[index].label))]
        if row.action == "relabel":
            index = _locate(segments, row, everything)
            segments[index] = segments[index]._replace(label=row.phone)
        elif row.action == "delete":
            del segments[_locate(segments, row, named)]
        elif row.action == "retime":
            _retime(segments, row, named)
    return segments


def _locate(segments: list[Segment], row: Correction, candidates: list[int]) -> int:
    def is_elsewhere(segment: Segment) -> bool:
        return abs(segment.start - row.start) > _SAME_SECONDS or abs(segment.end - row.end) > _SAME_SECONDS

    return _only([index for index in candidates if not is_elsewhere(segments[index])], row)


def _only(found: list[int], row: Correction) -> int:
    if len(found) != 1:
        raise row.error(
            f"matches {len(found)} segments" if found else "matches nothing: no segment has those times and that phone",
            "Give the times as they stand in the label file, in seconds.",
        )
    return found[0]


def _retime(segments: list[Segment], row: Correction, candidates: list[int]) -> None:
    """Move the segment that overlaps the new span most. Boundaries that it shares move with it."""
    overlaps = {
        index: min(segments[index].end, row.end) - max(segments[index].start, row.start) for index in candidates
    }
    most = max(overlaps.values(), default=0)
    index = _only([index for index, overlap in overlaps.items() if overlap > max(most - 1e-9, 0)], row)
    old = segments[index]
    segments[index] = segments[index]._replace(start=row.start, end=row.end)
    if index > 0 and segments[index - 1].end > min(old.start - _SAME_SECONDS, row.start):
        segments[index - 1] = segments[index - 1]._replace(end=row.start)
    if index + 1 < len(segments) and segments[index + 1].start < max(old.end + _SAME_SECONDS, row.end):
        segments[index + 1] = segments[index + 1]._replace(start=row.end)
    for neighbour in segments[max(index - 1, 0) : index + 2]:
        if neighbour.end <= neighbour.start:
            raise row.error(f"would swallow the neighbouring '{neighbour.label}'", "Delete that in an earlier row.")
