"""What every script runs inside.

A job writes its outputs to one side. They are put in place, with their checksums in its record, only if the job has
been doing what the record says throughout. It may not have: a run's jobs outlive it when only the main process is
killed, and a user may edit the config or a table at any time.
"""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from artiscope.errors import ArtiscopeError
from artiscope.sources.listing import Marks, Reading
from artiscope.support.files import scratch_folder
from artiscope.support.memory import peak_mb
from artiscope.support.provenance import code_digest, code_mark, steps_taken, version_of
from artiscope.support.results import Results
from artiscope.support.shelves import move
from artiscope.workflow.checksums import Checksums, checksums_below, entries_below, is_unaltered
from artiscope.workflow.failures import in_the_way, logged
from artiscope.workflow.outdated import kept_jobs, remove_empty_parents
from artiscope.workflow.records import LOGS, Record, below, checksum_of, readings_among, settings_among

Snakemake = Any  # the object that Snakemake gives a script


@contextmanager
def job(snakemake: Snakemake) -> Iterator[SimpleNamespace]:
    """Yields the paths to write the rule's named outputs to. If they can be brought back, the script ends here."""
    # Most jobs are short, and would spend much of their time sweeping the objects of imported libraries.
    gc.freeze()
    gc.set_threshold(50_000)
    results, name = place_of(snakemake)
    with logged(Path(snakemake.log[0])), ExitStack() as scratch:
        record = own_record(snakemake)
        marks = {reading: reading.marks() for reading in readings_among(dict(snakemake.params.items()))}
        _require_planned_files(record, marks, results)
        # Under conda the libraries are not those of the Python that planned the run.
        libraries = {library: version_of(library) for library in record.libraries}
        record = replace(record, libraries=libraries, read=_checksums_of_inputs(record, results))
        if record.may_come_back and _bring_back(record, results, name):
            sys.exit()

        staged = {path: scratch.enter_context(scratch_folder(path)) / Path(path).name for path in snakemake.output}
        named = {
            key: staged[value] if isinstance(value, str) else [staged[path] for path in value]
            for key, value in snakemake.output.items()
        }
        steps_taken.clear()
        try:
            yield SimpleNamespace(**named)
        finally:
            # Before any error of its own, which would be beside the point.
            _require_still_wanted(record, results, name)
        _require_unsaved_since(record, marks, results)
        _require_planned_code(record)
        record = replace(record, steps=sorted(steps_taken))
        _put_in_place(dict(zip(record.outputs, staged.values(), strict=True)), record, results, name)
        _log_memory(snakemake)


def own_record(snakemake: Snakemake) -> Record:
    """The record that the run has written for this job."""
    record = Record.load(*place_of(snakemake))
    params = dict(snakemake.params.items())
    if record is None:
        raise ArtiscopeError("No run has planned this job. Run again.")
    paths = {reading.path for reading in readings_among(params)}
    if record.settings != settings_among(params) or record.files.keys() != paths:
        raise _changed("The config")
    return record


def place_of(snakemake: Snakemake) -> tuple[Path, str]:
    """The results folder and the job's name, from the path of its log."""
    results, _, subject = Path(snakemake.log[0]).as_posix().rpartition(f"{LOGS}/{snakemake.rule}/")
    return Path(results), f"{snakemake.rule}/{subject.removesuffix('.log')}"


def declared_results(snakemake: Snakemake) -> Results:
    """The inputs of a rule that gathers many results, with its wildcards as keys."""
    folder, _ = place_of(snakemake)
    return Results.of(folder, snakemake.input).within(**dict(snakemake.wildcards.items()))


def results_with_steps(snakemake: Snakemake) -> Results:
    """The job's inputs, each with the steps that were taken to make it."""
    folder, _ = place_of(snakemake)
    makers = own_record(snakemake).makers
    records = {maker: Record.load(folder, maker) for maker in set(makers.values())}
    steps = {maker: record.steps if record else [] for maker, record in records.items()}
    return Results(folder, {folder / name: steps[maker] for name, maker in makers.items()})


def _log_memory(snakemake: Snakemake) -> None:
    if asked := snakemake.resources.get("mem_mb"):
        logging.getLogger(__name__).debug("Memory: used %.0f MB, and asked for %s MB.", peak_mb(), asked)


def _checksums_of_inputs(record: Record, results: Path) -> dict[str, str]:
    made = {maker: Record.load(results, maker) for maker in set(record.makers.values())}
    checksums = {}
    for name, maker in record.makers.items():
        # A cluster's node may see the files before it sees their finished record.
        written = getattr(made[maker], "checksums", None) or checksums_below(results / name, name)
        checksums[name] = checksum_of(name, written)
    return checksums


def _bring_back(record: Record, results: Path, name: str) -> bool:
    """True if results of the same identity had been set aside, and are now in place."""
    for kept in kept_jobs(results, name.partition("/")[0]):
        if kept.record.identity != record.identity:
            continue
        new_names = kept.new_names(record.outputs)
        checksums = {new_names[old]: checksum for old, checksum in (kept.record.checksums or {}).items()}
        _require_room(checksums, results)
        _require_still_wanted(record, results, name)
        if not kept.is_whole():
            continue
        back = replace(record, checksums=checksums, steps=kept.record.steps, has_come_back=True)
        # If the job is killed from here on, the next run finds the shelf in its record, and reunites the files there.
        replace(back, shelf=kept.shelf.name).save(results, name)
        if not kept.claim():
            record.save(results, name)
            continue
        for old, new in new_names.items():
            move(kept.shelf / old, results / new)
            remove_empty_parents(kept.shelf / old, results)
        # An output without a file is an empty folder.
        for output in record.outputs:
            if not below(output, checksums):
                (results / output).mkdir(parents=True, exist_ok=True)
        back.save(results, name)
        return True
    return False


def _put_in_place(staged: dict[str, Path], record: Record, results: Path, name: str) -> None:
    checksums: dict[str, str] = {}
    for output, path in staged.items():
        checksums |= checksums_below(path, output)
    _require_room(checksums, results)
    # The record goes first, so that no file of ours is ever in place without it.
    replace(record, checksums=checksums).save(results, name)
    for output, path in staged.items():
        if (results / output).is_dir():
            # The user has files there.
            for entry in entries_below(path):
                move(entry, results / output / entry.relative_to(path))
        else:
            path.replace(results / output)


def _require_room(checksums: dict[str, str], results: Path) -> None:
    for name, checksum in checksums.items():
        if os.path.lexists(results / name) and not is_unaltered(results / name, checksum):
            raise in_the_way(results / name)


def _require_planned_files(record: Record, marks: dict[Reading, Marks], results: Path) -> None:
    for reading, own in marks.items():
        is_untouched = own.touched == record.file_marks[reading.path]
        if not is_untouched and reading.checksum(Checksums(results).of) != record.files[reading.path]:
            raise _changed(reading.path)


def _require_unsaved_since(record: Record, before: dict[Reading, Marks], results: Path) -> None:
    """A file that was saved meanwhile may have been read in another state, even if it is now as it was."""
    marks = {reading: reading.marks() for reading in before}
    for reading, own in marks.items():
        if own.written != before[reading].written:
            raise _changed(reading.path)
    touched = {reading: own for reading, own in marks.items() if own != before[reading]}
    _require_planned_files(record, touched, results)


def _require_planned_code(record: Record) -> None:
    if code_mark() != record.code_mark and code_digest() != record.code:
        raise _changed("artiscope itself")


def _require_still_wanted(record: Record, results: Path, name: str) -> None:
    present = Record.load(results, name)
    if present is None or present.fingerprint != record.fingerprint:
        # The log belongs to the later run by now, so nothing goes in it.
        sys.exit(f"{name}: a later run has other settings, so this job's results are discarded.")


def _changed(what: str) -> ArtiscopeError:
    return ArtiscopeError(f"{what} changed during the run, so what was made from it is discarded. Run again.")
