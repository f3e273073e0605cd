"""Checksums of files, remembered so that each run need not read every recording and result again."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from artiscope.support.files import read_json, sha256, write_json
from artiscope.support.system import changed_ns, is_litter
from artiscope.workflow.records import PROVENANCE

# Snakemake dates a folder by this file in it.
TIMESTAMP = ".snakemake_timestamp"
# A file saved twice within one tick of its file system's clock would look unchanged.
_TICK_NS = 2_000_000_000


class Checksums:
    """A checksum is reused while its file's size and both of its times stay the same."""

    def __init__(self, results: Path) -> None:
        self._memo = results / PROVENANCE / "checksums.json"
        self._remembered: dict[str, list] = {}
        self._used: dict[str, list] = {}
        with suppress(OSError, ValueError, TypeError):
            self._remembered = dict(read_json(self._memo))

    def of(self, file: Path) -> str:
        """A file's SHA-256."""
        name = str(file.absolute())
        status = file.stat()
        state = [status.st_ino, status.st_size, status.st_mtime_ns, changed_ns(status)]
        known = self._used.get(name) or self._remembered.get(name)
        if known and known[:-1] == state:
            self._used[name] = known
            return known[-1]
        is_settled = time.time_ns() - changed_ns(status) > _TICK_NS
        checksum = sha256(file)
        if is_settled:
            self._used[name] = [*state, checksum]
        return checksum

    def save(self) -> None:
        """Only where a run has been, so that a dry run creates no results folder."""
        if self._used != self._remembered and self._memo.parent.is_dir():
            with suppress(OSError):
                write_json(self._memo, self._used)
                self._remembered = dict(self._used)


def entries_below(path: Path) -> list[Path]:
    """A file itself, or every file and link in a folder, hidden ones too. Links are not followed."""
    if not path.is_dir():
        return [path]
    entries = []
    for parent, folders, files in os.walk(path):
        entries += [Path(parent, name) for name in files]
        entries += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
    return sorted(entries)


def entry_checksum(entry: Path, file_checksum: Callable[[Path], str] = sha256) -> str:
    """A link that leads to no file is known by where it leads."""
    return file_checksum(entry) if entry.is_file() else f"link to {entry.readlink()}"


def checksums_below(path: Path, name: str) -> dict[str, str]:
    """Those of a file, or of a folder's files, under the names that they have if `path` is called `name`."""
    entries = [entry for entry in entries_below(path) if entry.name != TIMESTAMP and not is_litter(entry.name)]
    return {(name / entry.relative_to(path)).as_posix(): entry_checksum(entry) for entry in entries}


def is_unaltered(file: Path, recorded: str, file_checksum: Callable[[Path], str] = sha256) -> bool:
    """False, too, if the file is missing."""
    try:
        return entry_checksum(file, file_checksum) == recorded
    except OSError:
        return False
