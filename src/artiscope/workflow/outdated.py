"""Results that have left their place but are kept, in `outdated/<date and time>/`.

Such a folder is laid out as the results are, so `artiscope predict` can use the models in it. A costly job's record
goes there with its results, and by that they are found when a job with the same identity starts.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from artiscope.support.shelves import OUTDATED
from artiscope.workflow.checksums import entries_below, is_unaltered
from artiscope.workflow.records import Record, below, record_path, recorded_jobs


def outdated_bytes(results: Path) -> int:
    """The disk space that all that is set aside takes."""
    folder = results / OUTDATED
    return sum(entry.lstat().st_size for entry in entries_below(folder)) if folder.is_dir() else 0


class Kept(NamedTuple):
    """A job whose results are set aside."""

    shelf: Path
    job: str
    record: Record

    def is_whole(self) -> bool:
        """Whether all its files are there, as they were written."""
        written = self.record.checksums or {}
        return all(is_unaltered(self.shelf / name, checksum) for name, checksum in written.items())

    def claim(self) -> bool:
        """Take its record away. False if another job has done that first."""
        try:
            record_path(self.shelf, self.job).unlink()
        except FileNotFoundError:
            return False
        remove_empty_parents(record_path(self.shelf, self.job), self.shelf.parent.parent)
        return True

    def new_names(self, outputs: list[str]) -> dict[str, str]:
        """Each of its files with the name that it has among `outputs`, which differs if a corpus has been renamed."""
        names: dict[str, str] = {}
        for old, new in zip(self.record.outputs, outputs, strict=True):
            names |= {old + rest: new + rest for rest in below(old, self.record.checksums or {})}
        return names


def kept_jobs(results: Path, rule: str) -> Iterator[Kept]:
    """Those of one rule, the latest first."""
    for shelf in sorted((results / OUTDATED).glob("[!.]*"), reverse=True):
        for job in sorted(recorded_jobs(shelf, rule)):
            if record := Record.load(shelf, job):
                yield Kept(shelf, job, record)


def remove_empty_parents(path: Path, results: Path) -> None:
    """Up to the results folder, which stays."""
    with suppress(OSError):
        for parent in path.relative_to(results).parents[:-1]:
            (results / parent).rmdir()
