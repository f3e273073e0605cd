"""Clearing away results that are stale, or that the config no longer asks for.

| File                                                             | What happens   |
|------------------------------------------------------------------|----------------|
| Quick to make, and as its job wrote it                           | Deleted        |
| Long to make, or edited, or an earlier result without its record | Set aside      |
| Any other                                                        | Left untouched |
"""

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from artiscope.corpus.analysis import UTTERANCES
from artiscope.english import listing
from artiscope.support.analysis import is_intermediate, is_source
from artiscope.support.files import PARTIAL
from artiscope.support.shelves import move, new_shelf
from artiscope.workflow.checksums import TIMESTAMP
from artiscope.workflow.failures import ERROR_SUFFIX, FIGURE_SUFFIX, in_the_way
from artiscope.workflow.freshness import Freshness
from artiscope.workflow.outdated import remove_empty_parents
from artiscope.workflow.recipes import Recipes
from artiscope.workflow.records import PROVENANCE, Record, log_path, logged_jobs, record_path, recorded_jobs

_MOST_SUBJECTS = 8
_MOST_FILES = 3


class _File(NamedTuple):
    name: str
    job: str


class Tidying:
    """It is first told which jobs go, and can then describe what it will do before it does it."""

    def __init__(self, recipes: Recipes, freshness: Freshness) -> None:
        self._recipes = recipes
        self._results = recipes.results
        self._freshness = freshness
        self._shelf = new_shelf(self._results)
        self._deleted: list[_File] = []
        self._set_aside: list[_File] = []
        self._retired: dict[str, list[str]] = {}  # each job's outputs
        self._kept: dict[str, Record] = {}  # of the jobs whose records go along with their results
        # Without any records, a study is still known by the tables that every run begins with.
        first_tables = self._results.glob(UTTERANCES.format(section="*", name="*"))
        self._has_lost_records = not recorded_jobs(self._results) and any(
            [*first_tables, *map(recipes.outputs_of_logged, logged_jobs(self._results))]
        )

    @property
    def has_work(self) -> bool:
        """Whether any result is to leave its place."""
        return bool(self._deleted or self._set_aside or self._kept)

    def retire(self, job: str) -> None:
        """Leave nothing of a job in place."""
        record = self._freshness.record(job)
        if record is None:
            self._retire_unrecorded(job)
            return
        self._retired[job] = record.outputs
        unaltered = self.set_aside_edits(job)
        if self._recipes.is_costly(job) and record.checksums:
            # A move that was interrupted goes on to the same shelf.
            self._kept[job] = replace(record, shelf=record.shelf or self._shelf.name)
            self._set_aside += [_File(name, job) for name in unaltered]
        else:
            self._deleted += [_File(name, job) for name in unaltered]

    def _retire_unrecorded(self, job: str) -> None:
        outputs = self._recipes.outputs_of_logged(job)
        if not outputs:
            return  # The log is not one of ours.
        self._retired[job] = outputs
        if self._has_lost_records or log_path(self._results, job).exists():
            names = [name for name in outputs if os.path.lexists(self._results / name)]
        else:
            names = self._freshness.intruders(outputs, ())
        self._set_aside += [_File(name, job) for name in names]

    def set_aside_edits(self, job: str) -> list[str]:
        """Set aside those of a job's files that are not as it wrote them. Returns the others."""
        record = self._freshness.record(job)
        written = (record and record.checksums) or {}
        present = [name for name in written if os.path.lexists(self._results / name)]
        edited = {name for name in present if not self._freshness.is_unaltered(name, written[name])}
        intruders = self._freshness.intruders(record.outputs, written) if record else []
        self._set_aside += [_File(name, job) for name in [*sorted(edited), *intruders]]
        return [name for name in present if name not in edited]

    def require_room(self, outputs: Iterable[str]) -> None:
        """Stop if a file that stays lies where one of the outputs will. Snakemake would delete it."""
        leaving = {file.name for file in (*self._deleted, *self._set_aside)}
        for name in outputs:
            path = self._results / name
            if name not in leaving and os.path.lexists(path) and not path.is_dir():
                raise in_the_way(path)

    def remarks(self, *, is_dry_run: bool) -> list[str]:
        """What is removed and what is set aside, in words."""
        remove, set_aside = ("Would remove", "Would set aside") if is_dry_run else ("Removing", "Setting aside")
        unwanted = [file for file in self._deleted if file.job not in self._recipes.by_job]
        remade = [file for file in self._deleted if file.job in self._recipes.by_job]
        place = self._shelf.parent if is_dry_run else self._shelf
        groups = {
            f"{remove} what the config no longer asks for": unwanted,
            f"{remove} what is to be made again": remade,
            f"{set_aside} in {place} what took long to make, or was edited": self._set_aside,
        }
        return [f"{action}: {_described(files)}." for action, files in groups.items() if files]

    def carry_out(self) -> None:
        """Files go before records, so that a run which is killed here leaves no result without its record."""
        shelves = {job: self._shelf.with_name(record.shelf) for job, record in self._kept.items()}
        for job, record in self._kept.items():
            record.save(self._results, job)
            replace(record, shelf="").save(shelves[job], job)
        for name, job in self._set_aside:
            move(self._results / name, shelves.get(job, self._shelf) / name)
            remove_empty_parents(self._results / name, self._results)
        for name, _ in self._deleted:
            self._delete(self._results / name)
        for job, outputs in self._retired.items():
            for folder in filter(Path.is_dir, (self._results / output for output in outputs)):
                self._delete(folder / TIMESTAMP)
            log = log_path(self._results, job)
            for path in (log, log.with_suffix(ERROR_SUFFIX), log.with_suffix(FIGURE_SUFFIX)):
                self._delete(path)
            self._delete(record_path(self._results, job))

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        remove_empty_parents(path, self._results)


def clear_scratch(results: Path, outputs: Iterable[str]) -> None:
    """What an interrupted job left half written. Other studies' results may lie in other folders here."""
    scratch = list(results.glob(f"{PARTIAL}*"))
    for folder in {PROVENANCE, *(Path(output).parts[0] for output in outputs)}:
        scratch += (results / folder).rglob(f"{PARTIAL}*")
    for path in scratch:
        shutil.rmtree(path, ignore_errors=True)


def _described(files: list[_File]) -> str:
    """How many, whose, and the first few of those that a user would know."""
    known_first = sorted(files, key=lambda file: (is_intermediate(file.name), not file.name.endswith(".model")))
    known = [file for file in known_first if not is_source(file.name)] or known_first
    subjects = dict.fromkeys(file.job.split("/")[1] for file in known)
    whose = listing(("the whole study" if subject == "all" else subject for subject in subjects), _MOST_SUBJECTS)
    count = "1 file" if len(files) == 1 else f"{len(files):,} files"
    return f"{count} of {whose} ({listing((file.name for file in known_first), _MOST_FILES)})"
