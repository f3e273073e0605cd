"""What a run shows: progress, then warnings and the report's path, or else the user's mistake alone.

It is a logger plugin of Snakemake, which every run turns on. Snakemake's own messages still go to its log
file. Dry runs, `--verbose` and `-p` show them as usual.
"""

import logging
import sys
from enum import Enum, auto
from pathlib import Path
from types import TracebackType
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from artiscope.workflow.failures import ERROR_SUFFIX

_PERCENT_A_LINE = 10
_INTERRUPTED = "Stopped. Run the same command again to go on."


class Message(Enum):
    """The kinds of artiscope's own messages. A log record has its kind as `artiscope`."""

    REMARK = auto()
    NOTICE = auto()  # shown even under --quiet
    START = auto()  # with `steps`
    END = auto()
    FAILURE = auto()  # with `logs`
    MISTAKE = auto()  # with `mistake`, which takes the place of the error that follows


class Terminal(LogHandlerBase):
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self._stage = "planning"  # then "starting", "running" and "over"
        self._mistake = ""
        self._held: list[logging.LogRecord] = []
        self._has_unexplained_failure = False
        self._is_interrupted = False
        self._steps = 1
        self._percent_shown = 0
        sys.excepthook = _without_traceback_of_ctrl_c

    @property
    def writes_to_stream(self) -> bool:
        """If it does not, Snakemake shows everything itself."""
        return not (self.common_settings.verbose or self.common_settings.printshellcmds)

    def emit(self, record: logging.LogRecord) -> None:
        """Show a message, hold it back, or drop it."""
        if not self.writes_to_stream:
            return
        if kind := getattr(record, "artiscope", None):
            self._emit_own(kind, record)
        elif self._mistake and record.levelno >= logging.ERROR:
            self._write(self._mistake)
        else:
            self._emit_snakemakes(record)

    def close(self) -> None:
        """Errors that are still held have had no better explanation."""
        self._release_errors()
        super().close()

    def _emit_own(self, kind: Message, record: Any) -> None:
        if kind is Message.MISTAKE:
            self._mistake = record.mistake
        elif kind is Message.FAILURE:
            self._explain_failure(record.msg, record.logs)
        elif kind is Message.NOTICE or not self.common_settings.quiet:
            self._write(record.msg)
        if kind is Message.START:
            self._stage = "running"
            self._steps = record.steps
        elif kind in (Message.END, Message.FAILURE):
            self._stage = "over"

    def _emit_snakemakes(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.WORKFLOW_STARTED and not self.common_settings.dryrun:
            self._stage = "starting"
        if self._stage == "planning" or record.getMessage().startswith("Creating conda environment"):
            self._write(self.format(record))
        elif record.getMessage().startswith("Terminating processes on user request"):
            self._is_interrupted = True
        elif event == LogEvent.PROGRESS:
            self._show_progress(record.done)
        elif self._stage == "running" and record.levelno >= logging.ERROR:
            self._hold(record)
        elif self._stage != "over" and record.levelno >= logging.WARNING:
            self._write(self.format(record))

    def _hold(self, record: Any) -> None:
        """A job that has explained itself needs no traceback from Snakemake."""
        self._held.append(record)
        if getattr(record, "event", None) == LogEvent.JOB_ERROR:
            explanations = [Path(log).with_suffix(ERROR_SUFFIX) for log in record.log]
            self._has_unexplained_failure |= not any(map(Path.exists, explanations))

    def _explain_failure(self, explanations: str, logs: list[str]) -> None:
        paragraphs = [explanations] if explanations else []
        if self._is_interrupted:
            paragraphs.append(_INTERRUPTED)
        elif self._has_unexplained_failure or not explanations:
            self._release_errors()
            paragraphs += [f"Full log: {log}" for log in logs]
        self._held.clear()
        self._write("\n" + "\n\n".join(paragraphs))

    def _release_errors(self) -> None:
        for record in self._held:
            self._write(self.format(record))
        self._held.clear()

    def _show_progress(self, done: int) -> None:
        """Snakemake's own total also counts the steps that --until leaves out."""
        percent = 100 * done // self._steps
        line = f"{done} of {self._steps} steps done ({percent}%)"
        if sys.stderr.isatty():
            # The next line, whoever writes it, goes over this one.
            self._write(f"\033[K{line}", end="\n" if done == self._steps else "\r")
        elif percent // _PERCENT_A_LINE > self._percent_shown // _PERCENT_A_LINE:
            self._write(line)
        self._percent_shown = percent

    def _write(self, text: str, end: str = "\n") -> None:
        # A record without a message arrives as "None".
        if text not in ("", "None"):
            print(text, end=end, file=sys.stdout if self.common_settings.stdout else sys.stderr, flush=True)


def _without_traceback_of_ctrl_c(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if issubclass(kind, KeyboardInterrupt):
        print(f"\n{_INTERRUPTED}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
