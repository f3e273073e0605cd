"""One call of Snakemake, from reading the config to its last message. The Snakefile hands its hooks to this."""

import atexit
import logging
import math
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from snakemake.exceptions import WorkflowError
from snakemake.utils import available_cpu_count

from artiscope.english import joined
from artiscope.errors import ArtiscopeError
from artiscope.report.analysis import REPORT, WARNINGS
from artiscope.support.files import read_json
from artiscope.support.memory import memory_for_all_jobs_mb, memory_for_fits_mb
from artiscope.support.shelves import OUTDATED
from artiscope.support.system import shell_safe_python, write_any_letter
from artiscope.workflow.failures import disk_problem, failure_messages
from artiscope.workflow.loading import load_config
from artiscope.workflow.outdated import outdated_bytes
from artiscope.workflow.plan import Study
from artiscope.workflow.records import Record
from artiscope.workflow.snakemake_internals import Internals, Plan, Rule, Wildcards, keep_one_timer
from artiscope.workflow.terminal import Message
from artiscope.workflow.tidying import Tidying
from artiscope.workflow.tracker import Tracker
from artiscope.workflow.warm_start import warm_python

# Dates, in seconds since 1970, that every file system can hold: 2001 and 2096.
_LONG_AGO = 1e9
_FAR_AHEAD = 4e9
T = TypeVar("T")


class Run:
    def __init__(self, workflow: Any, logger: logging.Logger) -> None:
        self.internals = Internals(workflow)
        self._logger = logger
        self._to_run: set[str] = set()
        self._steps = 0
        # What a fit may take for each of its threads. None on a cluster, where it asks for a fixed amount.
        self.memory_mb_per_core: float | None = None
        write_any_letter()
        if self.internals.is_main_process:
            self.internals.use_own_terminal()
        self._explained(self._require_own_workflow)
        self.internals.spare_folders()
        keep_one_timer()
        # Snakemake puts this path into commands without quotes, which fails in a folder with a space in its name.
        self.internals.run_scripts_with(shell_safe_python(Path(".snakemake")))

    def read_config(self, config: dict[str, Any]) -> Study:
        """Check Snakemake's `config`, and empty it: it may hold a password, and would be copied into every job."""
        checked = self._explained(load_config, config, self.internals.take_config_files())
        config.clear()
        self._study = self._explained(Study, checked)
        self._results = self._study.results
        os.environ.update(self._study.sources.secret_environment())
        return self._study

    def track(self) -> None:
        """To be called once all the rules are defined."""
        if not self.internals.is_main_process:
            return
        rules = self.internals.rules()
        self.tracker = self._explained(Tracker, rules, self._results, self._study.wanted_results())
        self._marker = _new_marker()
        for rule in rules:
            rule.add_input(self._marker_if_out_of_date)
        self.internals.take_part_in_planning(
            before=lambda: self._explained(self._prepare),
            after=lambda plan: self._explained(self._begin, plan),
            delete=lambda logs: self._explained(self._delete, logs),
        )

    def report_category(self) -> str:
        """Snakemake asks for this when it makes its own report, which must not show old figures under new settings."""
        if self.tracker.out_of_date:
            raise self._mistake(f"{self._results} does not match the config and the data. Run the workflow first.")
        return "Report"

    def start(self) -> None:
        """For `onstart`."""
        self._tell(f"Running {self._steps} step{'' if self._steps == 1 else 's'}.", Message.START, steps=self._steps)
        if self.internals.runs_jobs_here:
            self.internals.run_scripts_with(warm_python(sys.executable))

    def succeed(self, logs: list[str]) -> None:
        """For `onsuccess`."""
        self._tidy(self.tracker.tidying_after_the_run())
        records = [Record.load(self._results, job) for job in self._to_run]
        if count := sum(record.has_come_back for record in records if record):
            self._tell(f"The results of {count} of those steps came back from {self._results / OUTDATED}.")
        self._conclude(logs)

    def fail(self, logs: list[str]) -> None:
        """For `onerror`."""
        self._tidy(self.tracker.tidying_after_the_run())
        self._tell_disk_space()
        self._tell("\n\n".join(failure_messages(self._results)), Message.FAILURE, logs=logs)

    def _require_own_workflow(self) -> None:
        if self.internals.is_module:
            raise ArtiscopeError(
                "artiscope cannot be used as a Snakemake module, since it must know all the rules that write to its "
                "results. Call `artiscope run` from a rule of your own workflow instead."
            )

    def _marker_if_out_of_date(self, rule: Rule, wildcards: Wildcards) -> list[str]:
        """Snakemake runs a job that has an input newer than its outputs, and the marker is newer than any."""
        return [self._marker.as_posix()] if self.tracker.must_run(rule, wildcards) else []

    def _prepare(self) -> None:
        if options := self.internals.refused_options:
            raise ArtiscopeError(f"A run with {joined(options)} cannot make the results current. Run without that.")
        if not self.internals.is_dry_run:
            self.tracker.lock()
        if self.internals.runs_jobs_here:
            limit = self.internals.limit_memory(memory_for_all_jobs_mb())
            self.memory_mb_per_core = memory_for_fits_mb(limit) / max(available_cpu_count(), self.internals.cores)

    def _begin(self, plan: Plan) -> None:
        # It has served. From now on Snakemake expects each new output to be newer than its inputs.
        os.utime(self._marker, (_LONG_AGO, _LONG_AGO))
        self._steps = plan.steps
        self._to_run = set(map(self.tracker.recipes.job_of, plan.logs))
        forced = set(map(self.tracker.recipes.job_of, plan.forced_logs))
        self._study.check_planned(self._to_run)
        if self.internals.is_dry_run:
            self._tidy(self.tracker.tidying_for(self._to_run))
            if count := self.tracker.expected_back(self._to_run - forced):
                self._tell(f"The results of {count} of these steps are kept, and would come back without computing.")
            self._tell_disk_space()
            return
        if plan.steps or self.tracker.tidying_for(set()).has_work:
            self.tracker.clear_scratch()
            self._tidy(self.tracker.tidying_for(self._to_run))
            self.tracker.write_records(self._to_run, forced)
        if not plan.steps:
            self._tell("Nothing to be done: the results match the config and the data.")
            self._conclude([])

    def _delete(self, logs: list[str]) -> None:
        if not self.internals.is_dry_run:
            self.tracker.lock()
            self.tracker.clear_scratch()
        self._tidy(self.tracker.tidying_of(set(map(self.tracker.recipes.job_of, logs))))
        self._tell_disk_space()

    def _tidy(self, tidying: Tidying) -> None:
        for remark in tidying.remarks(is_dry_run=self.internals.is_dry_run):
            self._tell(remark, Message.NOTICE)
        if not self.internals.is_dry_run:
            tidying.carry_out()

    def _tell_disk_space(self) -> None:
        if size := outdated_bytes(self._results):
            self._tell(
                f"{self._results / OUTDATED} holds {math.ceil(size / 1e6):,} MB of results that were set aside. To "
                "free the space, delete that folder."
            )

    def _conclude(self, logs: list[str]) -> None:
        self._tell_disk_space()
        report = self._results / REPORT
        if not (report.exists() and (self._results / WARNINGS).exists()):
            self._tell(f"Done. The results are in {self._results}.", Message.END)
            return
        for line in read_json(self._results / WARNINGS):
            self._tell(line)
        for log in logs:
            self._tell(f"Full log: {log}")
        self._tell(f"Report: {report}", Message.END)

    def _explained(self, action: Callable[..., T], *arguments: Any) -> T:
        """A user's mistake ends the run with its message alone."""
        try:
            return action(*arguments)
        except ArtiscopeError as error:
            raise self._mistake(str(error)) from None
        except OSError as error:
            raise self._mistake(disk_problem(error)) from None

    def _mistake(self, text: str) -> WorkflowError:
        self._tell("", Message.MISTAKE, mistake=text)
        return WorkflowError(text)

    def _tell(self, text: str, kind: Message = Message.REMARK, **details: Any) -> None:
        """Through Snakemake's logger, so that it reaches the full log and whichever terminal is in use."""
        self._logger.info(text, extra={"artiscope": kind, **details})


def _new_marker() -> Path:
    Path(".snakemake").mkdir(exist_ok=True)
    descriptor, name = tempfile.mkstemp(prefix="out-of-date-", dir=".snakemake")
    os.close(descriptor)
    marker = Path(".snakemake", Path(name).name)
    os.utime(marker, (_FAR_AHEAD, _FAR_AHEAD))
    atexit.register(marker.absolute().unlink, missing_ok=True)
    return marker
