"""What a run shows: progress, then warnings and the report's path, or else the user's mistake alone.

Snakemake's own messages still go to its log file. Dry runs, `--verbose` and `-p` show them as usual.
"""

import atexit
import logging
import sys
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent

from artiscope import layout
from artiscope.files import read_json
from artiscope.pipeline.failures import ERROR_SUFFIX, failure_messages

_MOST_WARNINGS = 12
_LONGEST_WARNING = 400
_PERCENT_A_LINE = 10


class Terminal(logging.Filter):
    """A filter on the handler by which Snakemake's logger writes to the terminal."""

    def __init__(self, logger: logging.Logger, workflow: Any) -> None:
        super().__init__()
        settings = workflow.output_settings
        self.results = Path()
        self.mistake = ""  # the message of one that is about to end the run
        self._is_verbose = settings.verbose or settings.printshellcmds or not workflow.is_main_process
        self._is_dry = settings.dryrun
        self._is_silent = bool(settings.quiet)
        self._stage = "planning"  # then "starting", "running" and "over"
        self._held: list[logging.LogRecord] = []
        self._has_unexplained_failure = False
        self._percent_shown = 0
        self._handlers = [handler for handler in logger.handlers if handler.name == "DefaultStreamHandler"]
        for handler in self._handlers:
            handler.addFilter(self)
        atexit.register(self._release_errors)

    def filter(self, record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        if self._is_verbose:
            return True
        if self.mistake and record.levelno >= logging.ERROR:
            _tell(self.mistake)
            return False
        if event == LogEvent.WORKFLOW_STARTED and not self._is_dry:
            self._stage = "starting"
        if self._stage == "planning" or str(record.msg).startswith("Creating conda environment"):
            return True
        if event == LogEvent.PROGRESS:
            self._show_progress(vars(record)["done"], vars(record)["total"])
        elif str(record.msg).startswith("Nothing to be done"):
            self._say("Nothing to be done: the results match the config and the data.")
            self.succeeded([])
        elif self._stage == "running" and record.levelno >= logging.ERROR:
            self._hold(record)
            return False
        return record.levelno >= logging.WARNING and self._stage != "over"

    def started(self, jobs: int, remarks: list[str]) -> None:
        self._stage = "running"
        for remark in remarks:
            _tell(remark)
        self._say(f"Running {jobs} steps.")

    def succeeded(self, logs: list[str]) -> None:
        self._stage = "over"
        if not (report := self.results / layout.REPORT).exists():
            self._say(f"Done. The results are in {self.results}.")
            return
        warnings = read_json(self.results / layout.WARNINGS)
        for warning in warnings[:_MOST_WARNINGS]:
            self._say(f"Warning: {warning[:_LONGEST_WARNING]}{'…' * (len(warning) > _LONGEST_WARNING)}")
        if len(warnings) > _MOST_WARNINGS:
            self._say(f"{len(warnings) - _MOST_WARNINGS} more warnings are in the report.")
        for log in logs:
            self._say(f"Full log: {log}")
        self._say(f"Report: {report}")

    def failed(self, logs: list[str]) -> None:
        messages = failure_messages(self.results)
        if self._has_unexplained_failure or not messages:
            self._release_errors()
            messages += [f"Full log: {log}" for log in logs]
        self._held.clear()
        self._stage = "over"
        _tell("\n" + "\n\n".join(messages))

    def _hold(self, record: logging.LogRecord) -> None:
        """A job that has explained itself needs no traceback from Snakemake."""
        self._held.append(record)
        if getattr(record, "event", None) == LogEvent.JOB_ERROR:
            logs = vars(record).get("log") or []
            self._has_unexplained_failure |= not any(Path(log).with_suffix(ERROR_SUFFIX).exists() for log in logs)

    def _release_errors(self) -> None:
        for record in self._held:
            for handler in self._handlers:
                handler.emit(record)
        self._held.clear()

    def _show_progress(self, done: int, total: int) -> None:
        percent = 100 * done // total
        line = f"{done} of {total} steps done ({percent}%)"
        if sys.stderr.isatty():
            # The next line, whoever writes it, goes over this one.
            self._say(f"\033[K{line}", end="\n" if done == total else "\r")
        elif percent // _PERCENT_A_LINE > self._percent_shown // _PERCENT_A_LINE:
            self._say(line)
        self._percent_shown = percent

    def _say(self, text: str, end: str = "\n") -> None:
        if not self._is_silent:
            _tell(text, end)


def _tell(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
