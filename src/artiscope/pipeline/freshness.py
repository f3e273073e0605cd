"""Whether a job's results on disk are the ones that its recipe would make."""

import os
from contextlib import suppress
from pathlib import Path

from artiscope import layout
from artiscope.pipeline.checksums import Checksums, entries_below, entry_checksum
from artiscope.pipeline.recipes import Recipe
from artiscope.pipeline.records import Record

# Snakemake dates a folder by this file in it.
TIMESTAMP = ".snakemake_timestamp"


def is_current(recipe: Recipe, results: Path, checksums: Checksums) -> bool:
    """An output that is missing altogether does not count here: Snakemake rebuilds it when it is needed."""
    record = Record.load(results, recipe.job)
    if record is None or record.checksums is None or record.fingerprint != recipe.record.fingerprint:
        return False
    for output in record.outputs:
        if not (results / output).exists():
            continue
        written = {name: value for name, value in record.checksums.items() if f"{name}/".startswith(f"{output}/")}
        if not all(is_unaltered(results / name, value, checksums) for name, value in written.items()):
            return False
        # A file of the user's among the figures does no harm, but one among the recordings would be analysed.
        if layout.is_source(output):
            present = [entry for entry in entries_below(results / output) if not entry.name.startswith(".")]
            if any(file.relative_to(results).as_posix() not in written for file in present):
                return False
    return True


def is_unaltered(file: Path, recorded: str, checksums: Checksums) -> bool:
    try:
        return entry_checksum(file, checksums.of) == recorded
    except OSError:
        return False


def date_after_inputs(record: Record, results: Path) -> None:
    """Copying or cloning results shuffles their dates, and Snakemake would rebuild those that seem too old."""
    newest = max((file.stat().st_mtime_ns for file in _dated_files(results, list(record.inputs))), default=0)
    for file in _dated_files(results, record.outputs):
        if file.stat().st_mtime_ns < newest:
            with suppress(OSError):
                os.utime(file, ns=(newest, newest))


def _dated_files(results: Path, names: list[str]) -> list[Path]:
    paths = [results / name for name in names]
    return [path / TIMESTAMP if (path / TIMESTAMP).exists() else path for path in paths if path.exists()]
