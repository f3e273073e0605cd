"""Keeps a results folder true to the config. Snakemake does the scheduling; this tells it which results are stale.

Snakemake's own record will not do for that: it stays behind in `.snakemake/` when results are copied, and it compares
parameters without their names.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from artiscope.errors import ArtiscopeError, FileError
from artiscope.workflow.checksums import Checksums
from artiscope.workflow.freshness import Freshness, date_after_inputs
from artiscope.workflow.outdated import kept_jobs
from artiscope.workflow.recipes import Recipes
from artiscope.workflow.records import LOGS, PROVENANCE, logged_jobs, recorded_jobs
from artiscope.workflow.snakemake_internals import Rule, Wildcards
from artiscope.workflow.tidying import Tidying, clear_scratch


class Tracker:
    def __init__(self, rules: list[Rule], results: Path, wanted: Iterable[str]) -> None:
        """`wanted` are the results that the config asks for."""
        self._results = results
        self._checksums = Checksums(results)
        self._looked_at: set[str] = set()
        self.recipes = Recipes(rules, results, self._checksums)
        self._freshness = Freshness(self.recipes, self._checksums)
        for path in wanted:
            self.recipes.for_output(path)
        self._require_inputs_apart()
        self.out_of_date = [job for job in self.recipes.by_job if not self._is_current(job)]
        self._checksums.save()

    def must_run(self, rule: Rule, wildcards: Wildcards) -> bool:
        """Whether a job is out of date. It may be for a target that the config does not ask for."""
        return not self._is_current(self.recipes.for_job(rule, wildcards).job)

    def _is_current(self, job: str) -> bool:
        record = self.recipes.by_job[job].record
        if job not in self._looked_at:
            self._looked_at.add(job)
            for maker in record.makers.values():
                self._is_current(maker)
            if not self._freshness.is_stale(job):
                date_after_inputs(record, self._results)
        return self._freshness.is_current(job)

    def _require_inputs_apart(self) -> None:
        """Stop if a run could write into, or clear away, something that it is to read."""
        results = self._results.resolve()
        given = {path: Path(path).resolve() for recipe in self.recipes.by_job.values() for path in recipe.record.files}
        inside = {path: place.relative_to(results) for path, place in given.items() if place.is_relative_to(results)}
        if not inside:
            return
        written = {LOGS, PROVENANCE, *self._recorded_and_wanted_outputs()}
        for path, place in inside.items():
            if any(place.is_relative_to(name) or Path(name).is_relative_to(place) for name in written):
                problem = "it lies among the results, which a run may rewrite or remove"
                raise FileError(path, problem, "Copy it out of the results, and name the copy in the config.")

    def tidying_for(self, to_run: set[str]) -> Tidying:
        """What must leave its place before those jobs run. Nothing is done yet."""
        wanted = self.recipes.by_job
        tidying = Tidying(self.recipes, self._freshness)
        for job in sorted(self._known_jobs() - wanted.keys()):
            tidying.retire(job)
        for job in wanted:
            if job in to_run or self._freshness.is_stale(job):
                tidying.retire(job)
            elif not self._freshness.is_current(job):
                tidying.set_aside_edits(job)
        tidying.require_room(name for job in to_run for name in wanted[job].record.outputs)
        return tidying

    def _known_jobs(self) -> set[str]:
        return recorded_jobs(self._results) | logged_jobs(self._results)

    def expected_back(self, to_run: set[str]) -> int:
        """How many of those jobs have results in place or set aside that were made under this very config."""
        costly = set(filter(self.recipes.is_costly, to_run))
        rules = {job.partition("/")[0] for job in costly}
        kept = {each.record.fingerprint for rule in rules for each in kept_jobs(self._results, rule)}
        return sum(
            self._freshness.is_current(job) or self.recipes.by_job[job].record.fingerprint in kept for job in costly
        )

    def lock(self) -> None:
        """Keep other runs out while this one lives. One of them may have changed the results since they were seen."""
        self._results.mkdir(parents=True, exist_ok=True)
        # Only the system's own lock will do, since it alone cannot outlive a run that is killed.
        self._lock = FileLock(self._results / ".lock", blocking=False, thread_local=False, fallback_to_soft=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise ArtiscopeError(f"{self._results}: another run is writing here. Wait for it, or stop it.") from None
        except OSError as error:
            logging.getLogger(__name__).warning("%s cannot be locked (%s); start no second run.", self._results, error)
        self._freshness = Freshness(self.recipes, self._checksums)
        self._looked_at.clear()

    def clear_scratch(self) -> None:
        """Remove what interrupted jobs left half written. The results must be locked."""
        clear_scratch(self._results, self._recorded_and_wanted_outputs())

    def _recorded_and_wanted_outputs(self) -> set[str]:
        records = [recipe.record for recipe in self.recipes.by_job.values()]
        records += filter(None, map(self._freshness.record, recorded_jobs(self._results)))
        return {output for record in records for output in record.outputs}

    def write_records(self, to_run: set[str], forced: set[str]) -> None:
        """Tell each job what it is to be made from. One that is `forced` is computed, whatever is set aside."""
        for job in to_run:
            may_come_back = self.recipes.is_costly(job) and job not in forced
            replace(self.recipes.by_job[job].record, may_come_back=may_come_back).save(self._results, job)
        self._checksums.save()

    def tidying_after_the_run(self) -> Tidying:
        """A job may have written other bytes than before, and the jobs that had read them may not have run."""
        freshness = Freshness(self.recipes, self._checksums)
        tidying = Tidying(self.recipes, freshness)
        for job in filter(freshness.read_other_bytes, self.recipes.by_job):
            tidying.retire(job)
        return tidying

    def tidying_of(self, jobs: set[str]) -> Tidying:
        """For all results of those jobs, current or not."""
        tidying = Tidying(self.recipes, self._freshness)
        for job in filter(jobs.__contains__, self.recipes.by_job):
            tidying.retire(job)
        return tidying
