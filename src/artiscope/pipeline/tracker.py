"""Keeps a results folder true to the config. Snakemake does the scheduling; this tells it which results are stale.

Snakemake's own record will not do for that: it stays behind in `.snakemake/` when results are copied, and it compares
parameters without their names.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from artiscope.errors import ArtiscopeError
from artiscope.pipeline.checksums import Checksums
from artiscope.pipeline.freshness import date_after_inputs, is_current
from artiscope.pipeline.lock import lock_results
from artiscope.pipeline.recipes import Recipes, Rule
from artiscope.pipeline.records import PROVENANCE, logged_jobs, recorded_jobs
from artiscope.pipeline.tidying import Tidying


class Tracker:
    def __init__(self, workflow: Any, results: Path, wanted: Iterable[str]) -> None:
        """To be made once all the rules are defined. `wanted` are the results that the config asks for."""
        self._workflow = workflow
        self._results = results
        self._checksums = Checksums(results / PROVENANCE / "checksums.json")
        self._recipes = Recipes([rule for rule in workflow.rules if rule.is_script], results, self._checksums)
        self._is_reading_rules = False
        self.lock: IO[str] | None = None

        for path in wanted:
            self._recipes.for_output(path)
        self._current = self._current_jobs()
        for job in self._current:
            date_after_inputs(self._recipes.by_job[job].record, results)
        self._checksums.save()
        for rule in self._recipes.rules:
            rule.set_input(self._forcing_hook(rule))

    def require_all_current(self) -> None:
        if len(self._current) < len(self._recipes.by_job):
            raise ArtiscopeError(f"{self._results} does not match the config and the data. Run the workflow first.")

    def begin_run(self) -> list[str]:
        """Clear away all that is stale or unwanted, and write the records of the jobs to run. Returns what to tell."""
        if self._workflow.touch:
            raise ArtiscopeError("--touch cannot make results current. Run the workflow.")
        self.lock = lock_results(self._results)
        recipes = self._recipes.by_job
        to_run = {self._recipes.job_of(job.log[0]) for job in self._workflow.dag.needrun_jobs() if job.log}
        current = self._current_jobs()
        if set(self._current) - set(current):
            raise ArtiscopeError(f"{self._results} changed while this run was being planned. Run again.")

        tidying = Tidying(self._results, self._checksums)
        tidying.clear_scratch()
        unwanted = (recorded_jobs(self._results) | logged_jobs(self._results)) - recipes.keys()
        for job in sorted(unwanted):
            tidying.retire(job, list(self._recipes.outputs_of_logged(job)), is_wanted=False)
        retired: set[str] = set()
        for job, recipe in recipes.items():
            if job in to_run or job not in current or retired.intersection(recipe.upstream):
                tidying.retire(job, recipe.record.outputs, is_wanted=True)
                retired.add(job)
        for job in to_run:
            recipes[job].record.save(self._results, job)
        self._checksums.save()
        return tidying.remarks()

    def _current_jobs(self) -> dict[str, None]:
        """In order, upstream first. A job is current only if those upstream are."""
        current: dict[str, None] = {}
        for job, recipe in self._recipes.by_job.items():
            if all(each in current for each in recipe.upstream) and is_current(recipe, self._results, self._checksums):
                current[job] = None
        return current

    def _forcing_hook(self, rule: Rule) -> Callable[[Any], list[str]]:
        """An input function that adds no input. Snakemake calls it for each job, before it decides which must run."""

        def force_if_stale(wildcards: Any) -> list[str]:
            if self._is_reading_rules:
                return []
            # A target may be one that the config does not ask for, and that has no recipe yet.
            self._is_reading_rules = True
            try:
                recipe = self._recipes.for_job(rule, dict(wildcards.items()))
            finally:
                self._is_reading_rules = False
            if recipe.job not in self._current:
                outputs = (str(self._results / name) for name in recipe.record.outputs)
                self._workflow.dag.forcefiles.update(outputs)
            return []

        return force_if_stale
