"""What every script runs inside.

A job writes its outputs to one side. They are put in place, with their checksums in its record, only if the job has
been doing what the record says throughout. It may not have: a run's jobs outlive it when only the main process is
killed, and a user may edit the config or a table at any time.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from artiscope.errors import ArtiscopeError
from artiscope.files import atomic, sha256
from artiscope.pipeline.checksums import entries_below, entry_checksum
from artiscope.pipeline.code_digest import code_digest, code_mark, script_of
from artiscope.pipeline.failures import logged
from artiscope.pipeline.records import LOGS, Record, plain
from artiscope.sources.listing import change_mark, content_checksum

Snakemake = Any  # the object that Snakemake gives a script


@contextmanager
def job(snakemake: Snakemake) -> Iterator[SimpleNamespace]:
    """Yields the paths to write the rule's named outputs to."""
    # Most jobs are short, and would spend much of their time sweeping the objects of imported libraries.
    gc.freeze()
    gc.set_threshold(50_000)
    results, name = place_of(snakemake)
    with logged(Path(snakemake.log[0])), ExitStack() as outputs:
        record = own_record(snakemake)
        marks = _require_planned_files(record)
        try:
            staged = {key: outputs.enter_context(atomic(path)) for key, path in snakemake.output.items()}
            yield SimpleNamespace(**staged)
            checksums = _checksums(list(staged.values()), record.outputs)
        finally:
            # Before any error of its own, which would be beside the point.
            _require_still_wanted(record, results, name)
        _require_same_files(marks)
        _require_planned_code(record, snakemake.rule)
        replace(record, checksums=checksums).save(results, name)


def own_record(snakemake: Snakemake) -> Record:
    record = Record.load(*place_of(snakemake))
    settings = plain({key: value for key, value in snakemake.params.items() if key != "reads"})
    if record is None:
        raise ArtiscopeError("No run has planned this job. Run again, without Snakemake's --no-hooks.")
    if record.settings != settings:
        raise _changed("The config")
    return record


def place_of(snakemake: Snakemake) -> tuple[Path, str]:
    """The results folder and the job's name, from the path of its log."""
    results, _, subject = snakemake.log[0].rpartition(f"{LOGS}/{snakemake.rule}/")
    return Path(results), f"{snakemake.rule}/{subject.removesuffix('.log')}"


def _require_planned_files(record: Record) -> dict[str, str]:
    """Returns their present marks."""
    marks = {file: change_mark(Path(file)) for file in record.files}
    for file, mark in marks.items():
        if mark != record.file_marks[file] and content_checksum(Path(file)) != record.files[file]:
            raise _changed(file)
    return marks


def _require_same_files(marks: dict[str, str]) -> None:
    for file, mark in marks.items():
        if change_mark(Path(file)) != mark:
            raise _changed(file)


def _require_planned_code(record: Record, rule: str) -> None:
    if code_mark() != record.code_mark and code_digest(script_of(rule)) != record.code:
        raise _changed("artiscope itself")


def _require_still_wanted(record: Record, results: Path, name: str) -> None:
    present = Record.load(results, name)
    if present is None or present.fingerprint != record.fingerprint:
        # The log belongs to the later run by now, so nothing goes in it.
        sys.exit(f"{name}: a later run has other settings, so this job's results are discarded.")


def _changed(what: str) -> ArtiscopeError:
    return ArtiscopeError(f"{what} changed during the run, so what was made from it is discarded. Run again.")


def _checksums(staged: list[Path], outputs: list[str]) -> dict[str, str]:
    checksums = {}
    for path, output in zip(staged, outputs, strict=True):
        for entry in entries_below(path):
            checksums[(output / entry.relative_to(path)).as_posix()] = entry_checksum(entry, sha256)
    return checksums
