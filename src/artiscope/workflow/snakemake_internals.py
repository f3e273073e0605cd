"""All that artiscope uses of Snakemake beyond its documented interfaces. Try a new version against this file first.

| Need                                    | Why no public interface will do                                        |
|-----------------------------------------|------------------------------------------------------------------------|
| A rule's files and settings, for a job  | A job's fingerprint is needed before Snakemake has any jobs            |
| An input that every rule has            | A rule that forgot to name it would keep its stale results             |
| The jobs that are about to run          | `onstart` is not told them, and is not called in a dry run             |
| Folders and `--delete-all-output`       | Snakemake deletes a folder whole, with whatever the user has put in it |
| The Python that runs a script           | It is not quoted, and cannot be chosen                                 |
| Settings that hold under any profile    | A profile in the working folder replaces the workflow's own            |
| One timer for the scheduler             | It adds one with each job, and the timers renew themselves for good    |
| A log in UTF-8                          | It is opened in the system's encoding                                  |
| How Snakemake was started               | Only the Snakefile's `workflow` object knows                           |
"""

import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.io import _IOFile
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.settings.enums import RerunTrigger
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

Wildcards = dict[str, str]

_REMOVE = _IOFile.remove


class Expansion(NamedTuple):
    """A rule with its wildcards filled in."""

    inputs: list[str]
    outputs: list[str]
    params: dict[str, Any]


class Plan(NamedTuple):
    """What Snakemake is about to run. A job is known by the path of its log."""

    steps: int
    logs: list[str]
    forced_logs: list[str]  # of those that the user has asked for with --forcerun or the like


class Rule:
    """One of the workflow's rules that run a script."""

    def __init__(self, rule: Any) -> None:
        self.name: str = rule.name
        self.is_costly = rule.params.get("costly") is not None
        self._rule = rule
        self._is_expanding = False

    def wildcards_of_output(self, path: str) -> Wildcards | None:
        """None if the rule does not make that file."""
        return self._rule.get_wildcards(path) if self._rule.is_producer(path) else None

    def wildcards_of_log(self, path: str) -> Wildcards | None:
        """None if that is no log of this rule."""
        match = self._rule.log[0].match(path)
        return match and match.groupdict()

    def log(self, wildcards: Wildcards) -> str:
        """The path of one job's log."""
        return str(self._rule.expand_log(wildcards)[0])

    def outputs(self, wildcards: Wildcards) -> list[str]:
        """One job's outputs. Unlike `expanded`, this also serves a job that has left the config."""
        return list(map(str, self._rule.expand_output(wildcards)[0]))

    def expanded(self, wildcards: Wildcards) -> Expansion:
        """One job's files and settings, without what `add_input` gives."""
        self._is_expanding = True
        inputs, *_ = self._rule.expand_input(wildcards)
        self._is_expanding = False
        outputs, _ = self._rule.expand_output(wildcards)
        params, _ = self._rule.expand_params(wildcards, inputs, outputs, job=None)
        return Expansion(list(map(str, inputs)), list(map(str, outputs)), dict(params.items()))

    def add_input(self, paths_for: Callable[["Rule", Wildcards], list[str]]) -> None:
        """One more input function, as if it stood under the rule's `input:`."""
        self._rule.set_input(lambda wildcards: [] if self._is_expanding else paths_for(self, dict(wildcards.items())))


class Internals:
    """Made from the Snakefile's `workflow`."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_module: bool = workflow.modifier.parent_modifier is not None
        # On a cluster's node Snakemake reads the rules again, only to run the one job that it was given.
        self.is_main_process: bool = workflow.is_main_process
        self.was_given_a_config = bool(workflow.overwrite_configfiles)
        self.is_dry_run: bool = workflow.output_settings.dryrun

    @property
    def cores(self) -> int:
        """Those that the run may use. A dry run need not be told."""
        return self._workflow.resource_settings.cores or 1

    @property
    def runs_jobs_here(self) -> bool:
        """False on a cluster. Known once the run is planned."""
        return self._workflow.local_exec

    @property
    def refused_options(self) -> list[str]:
        """Those in use under which a run cannot see its jobs through. Known once the run is planned."""
        in_use = {
            "--touch": self._workflow.touch,
            "--no-hooks": self._workflow.execution_settings.no_hooks,
            "--immediate-submit": self._workflow.remote_execution_settings.immediate_submit,
        }
        return [option for option, is_used in in_use.items() if is_used]

    def take_config_files(self) -> list[str]:
        """Their paths. Snakemake forgets them, since it would copy them into its report, passwords and all."""
        paths = list(dict.fromkeys(map(str, self._workflow.configfiles)))
        self._workflow.configfiles.clear()
        return paths

    def rules(self) -> list[Rule]:
        """Those defined so far."""
        return [Rule(rule) for rule in self._workflow.rules if rule.is_script]

    def take_part_in_planning(
        self, *, before: Callable[[], None], after: Callable[[Plan], None], delete: Callable[[list[str]], None]
    ) -> None:
        """Call `before` and `after` as the jobs of a run or a dry run are planned, also if there are none.

        Under --delete-all-output nothing is deleted, and `delete` is called with the logs of the jobs concerned.
        """
        prepare = self._workflow._prepare_dag

        def prepare_in_our_way(*arguments: Any, **options: Any) -> None:
            # The workflow tells for itself what is stale, and takes its own lock. A killed run is simply resumed.
            self._workflow.dag_settings.rerun_triggers = frozenset({RerunTrigger.MTIME})
            self._workflow.dag_settings.force_incomplete = True
            options["nolock"] = True
            if self._workflow.execution_settings:
                before()
            prepare(*arguments, **options)
            self._call_when_planned(after)
            self._call_in_place_of_deleting(delete)

        self._workflow._prepare_dag = prepare_in_our_way

    def limit_memory(self, megabytes: int) -> int:
        """Have jobs wait until their `mem_mb` is free, out of so much or the user's own limit. Returns the limit."""
        if self._workflow.global_resources.get("mem_mb").value is None:
            self._workflow.register_resource("mem_mb", megabytes)
        return self._workflow.global_resources["mem_mb"].value

    def use_own_terminal(self) -> None:
        """Put artiscope's logger plugin in place of Snakemake's own terminal, and write the log in UTF-8."""
        manager = self._workflow.logger_manager
        for handler in list(manager.logger.handlers):
            if handler.name == "DefaultLogFileHandler":
                handler.stream.reconfigure(encoding="utf-8", errors="backslashreplace")
            elif handler.name == "DefaultStreamHandler":
                terminal = manager._init_plugin_handler("artiscope", LogHandlerSettingsBase())
                if terminal.writes_to_stream:
                    manager.logger.removeHandler(handler)
                    manager.logger.addHandler(terminal)

    def _call_when_planned(self, action: Callable[[Plan], None]) -> None:
        dag = self._workflow.dag
        postprocess = dag.postprocess

        async def then_act(*arguments: Any, check_initial: bool = False, **options: Any) -> None:
            await postprocess(*arguments, check_initial=check_initial, **options)
            if check_initial:
                jobs = list(dag.needrun_jobs())
                action(Plan(len(jobs), _logs(jobs), _logs(filter(self._is_forced, jobs))))

        dag.postprocess = then_act

    def _is_forced(self, job: Any) -> bool:
        """By the user. Snakemake also calls a job forced if it was interrupted."""
        asked = self._workflow.dag_settings
        files = {Path(name).absolute() for name in asked.forcerun}
        is_named = job.rule.name in asked.forcerun or any(Path(output).absolute() in files for output in job.output)
        return asked.forceall or is_named or (asked.forcetargets and job in self._workflow.dag.targetjobs)

    def _call_in_place_of_deleting(self, action: Callable[[list[str]], None]) -> None:
        dag = self._workflow.dag

        async def clean(only_temp: bool = False, dryrun: bool = False) -> None:
            if not only_temp:
                action(_logs(dag.jobs))

        dag.clean = clean

    def spare_folders(self) -> None:
        """Keep Snakemake from deleting a folder before its job, and after a failed one."""

        async def remove_unless_folder(file: Any, *arguments: Any, **options: Any) -> None:
            if not Path(file).is_dir():
                await _REMOVE(file, *arguments, **options)

        _IOFile.remove = remove_unless_folder

    def run_scripts_with(self, python: str) -> None:
        """`python` is the beginning of a shell command."""
        sys.executable = python


def keep_one_timer() -> None:
    """Have the scheduler look at the waiting jobs once a second, and not once a second for each job that has ended."""

    def wake_later(scheduler: Any, delay: float) -> None:
        if earlier := getattr(scheduler, "timer", None):
            earlier.cancel()
        scheduler.timer = threading.Timer(delay, scheduler._open_jobs.release)
        scheduler.timer.daemon = True  # or the run would wait for it at its end
        scheduler.timer.start()

    JobScheduler._schedule_reevalutation = wake_later


def _logs(jobs: Iterable[Any]) -> list[str]:
    return [str(job.log[0]) for job in jobs if job.log]
