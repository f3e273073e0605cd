"""Tables that hold many recordings: AAA's export, and a CSV file with a column `utterance`."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from artiscope.errors import FileError
from artiscope.formats.aaa import Exported, is_aaa_export, read_export
from artiscope.formats.csv_track import beginning_of, split_by_utterance, track_of_rows
from artiscope.formats.delimited import Row
from artiscope.formats.records import Track

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


class Bundle(NamedTuple):
    """Its members are known by what their rows have in one column. Another kind of file has none."""

    exported: dict[str, Exported]
    header: list[str]
    rows: dict[str, list[Row]]


def read_bundle(path: Path) -> Bundle:
    """The file is read once, however many of its recordings are asked for."""
    status = path.stat()
    return _read(path, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=4)
def _read(path: Path, state: tuple[int, int]) -> Bundle:
    beginning = beginning_of(path) if path.suffix.lower() in TABLE_SUFFIXES else ""
    if is_aaa_export(beginning):
        return Bundle(read_export(path), [], {})
    if "utterance" in beginning.casefold():
        return Bundle({}, *split_by_utterance(path))
    return Bundle({}, [], {})


def member_track(path: Path, member: str, wanted: Sequence[str], rate: float | None) -> Track:
    """`wanted` and `rate` are as for any CSV track."""
    bundle = read_bundle(path)
    if member in bundle.rows:
        return track_of_rows(path, bundle.header, bundle.rows[member], wanted, rate)
    if member not in bundle.exported:
        raise FileError(path, "it has no rows for this recording", "Export it too, if it should be analysed.")
    return deepcopy(bundle.exported[member].track)
