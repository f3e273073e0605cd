"""Logs and errors of jobs.

A job leaves a user's error in a file beside its log, and the run prints it last. So it reaches the terminal
from a cluster node too, once, and is not buried by other jobs' output.
"""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.workflow.records import LOGS

ERROR_SUFFIX = ".error"
FIGURE_SUFFIX = ".png"


@contextmanager
def logged(log: Path) -> Iterator[None]:
    """Send a job's messages to its log, and end it without a traceback if the user can mend the cause."""
    logger = logging.getLogger("artiscope")
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    try:
        to_file = logging.FileHandler(log, "w", encoding="utf-8", errors="backslashreplace")
        # Only progress goes to the terminal at once. The run shows the warnings together, at its end.
        to_terminal = logging.StreamHandler()
        to_terminal.addFilter(lambda record: record.levelno == logging.INFO)
        logger.handlers = [to_terminal, to_file]
        yield
    except ArtiscopeError as error:
        _fail(log, str(error))
    except OSError as error:
        _fail(log, disk_problem(error))
    except KeyboardInterrupt:
        sys.exit(1)
    except MemoryError:
        _fail(log, f"{log}: the job ran out of memory. Give it more, or lower `memory_mb` in the config.")


def in_the_way(path: Path) -> FileError:
    """For a file of the user's that has a result's name."""
    problem = "a result goes there, but artiscope did not write this file"
    return FileError(path, problem, "Move or rename it, or choose another `results_dir`.")


def disk_problem(error: OSError) -> str:
    """The message for a file that could not be read or written."""
    return (
        f"{error.filename or 'Writing the results'}: {error.strerror or error}. Free some disk space or check the "
        "permissions, then run again."
    )


def _fail(log: Path, message: str) -> None:
    try:
        for path in (log, log.with_suffix(ERROR_SUFFIX)):
            with path.open("a", encoding="utf-8", errors="backslashreplace") as stream:
                stream.write(message + "\n")
    except OSError:
        sys.exit(message)
    sys.exit(1)


def failure_messages(results: Path) -> list[str]:
    """Each distinct message once."""
    subjects: dict[str, set[str]] = defaultdict(set)
    for path in sorted((results / LOGS).glob(f"*/**/[!.]*{ERROR_SUFFIX}")):
        if message := path.read_text(encoding="utf-8").strip():
            _, subject, *_ = path.relative_to(results / LOGS).parts
            subjects[message].add(subject.removesuffix(ERROR_SUFFIX))
    return [f"artiscope stopped at {listing(sorted(names))}:\n{message}" for message, names in subjects.items()]
