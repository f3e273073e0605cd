"""Whether a job's results on disk are the ones that its recipe would make."""

import os
from collections.abc import Container
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from artiscope.corpus.source_files import ANY_SUFFIX
from artiscope.support.analysis import is_source
from artiscope.workflow.checksums import TIMESTAMP, Checksums, entries_below, is_unaltered
from artiscope.workflow.recipes import Recipes
from artiscope.workflow.records import Record, below, checksum_of


class Freshness:
    """The state of a results folder at one moment. Each job is looked at once."""

    def __init__(self, recipes: Recipes, checksums: Checksums) -> None:
        self._recipes = recipes
        self._results = recipes.results
        self._checksums = checksums
        self.record = cache(partial(Record.load, self._results))
        self.is_current = cache(self._is_current)
        self.read_other_bytes = cache(self._read_other_bytes)

    def is_stale(self, job: str) -> bool:
        """True unless the job has finished, from what the config and the data now say."""
        return self._finished(job) is None or self.read_other_bytes(job)

    def _is_current(self, job: str) -> bool:
        """An output that is missing altogether does not count here: Snakemake rebuilds it when it is needed."""
        record = self._finished(job)
        if record is None or self.is_stale(job):
            return False
        for output in record.outputs:
            if (self._results / output).exists():
                written = below(output, record.checksums or {})
                if not all(self.is_unaltered(output + rest, checksum) for rest, checksum in written.items()):
                    return False
        return not self.intruders(record.outputs, record.checksums or {})

    def _finished(self, job: str) -> Record | None:
        record = self.record(job)
        if record is None or record.checksums is None or record.shelf:
            return None
        return record if record.fingerprint == self._recipes.by_job[job].record.fingerprint else None

    def _read_other_bytes(self, job: str) -> bool:
        """An earlier job may run again with the same fingerprint and write something else, as a download can."""
        record = self._finished(job)
        if record is None:
            return False
        for name, maker in record.makers.items():
            made = self._finished(maker)
            if made and checksum_of(name, made.checksums or {}) != record.read[name]:
                return True
            if self.read_other_bytes(maker):
                return True
        return False

    def is_unaltered(self, name: str, recorded: str) -> bool:
        """Whether a result is there, as it was written."""
        return is_unaltered(self._results / name, recorded, self._checksums.of)

    def intruders(self, outputs: list[str], written: Container[str]) -> list[str]:
        """A file of the user's among the figures does no harm, but one among unpacked recordings would be analysed."""
        files = [file for output in filter(is_source, outputs) for file in entries_below(self._results / output)]
        readable = [file for file in files if file.suffix.lower() in ANY_SUFFIX and not file.name.startswith(".")]
        names = [file.relative_to(self._results).as_posix() for file in readable if os.path.lexists(file)]
        return [name for name in names if name not in written]


def date_after_inputs(record: Record, results: Path) -> None:
    """Copying or cloning results shuffles their dates, and Snakemake would rebuild those that seem too old."""
    # The folder may be read-only, or another run may be clearing it.
    with suppress(OSError):
        newest = max((file.stat().st_mtime_ns for file in _dated_files(results, list(record.inputs))), default=0)
        for file in _dated_files(results, record.outputs):
            if file.stat().st_mtime_ns < newest:
                os.utime(file, ns=(newest, newest))


def _dated_files(results: Path, names: list[str]) -> list[Path]:
    paths = [results / name for name in names]
    return [path / TIMESTAMP if (path / TIMESTAMP).exists() else path for path in paths if path.exists()]
