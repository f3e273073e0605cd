"""Logs and errors of jobs.

A job leaves a user's error in a file beside its log, and the run prints it last. So it reaches the terminal
from a cluster node too, once, and is not buried by other jobs' output.
"""

import fcntl
import gc
import logging
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from artiscope.errors import ArtiscopeError, listing
from artiscope.files import PARTIAL

_ERROR_SUFFIX = ".error"


@contextmanager
def job(log: str) -> Iterator[None]:
    # Most jobs are short, and would spend much of their time sweeping the objects of imported libraries.
    gc.freeze()
    gc.set_threshold(50_000)
    logger = logging.getLogger("artiscope")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        logger.handlers = [logging.StreamHandler(), logging.FileHandler(log, "w", encoding="utf-8")]
        yield
    except ArtiscopeError as error:
        _fail(Path(log), str(error))
    except OSError as error:
        _fail(
            Path(log),
            f"{error.filename or 'Writing the results'}: {error.strerror or error}. Free some disk space or check the "
            "permissions, then run again.",
        )
    except MemoryError:
        _fail(Path(log), f"{log}: the job ran out of memory. Give it more, or lower `memory_mb` in the config.")


def _fail(log: Path, message: str) -> None:
    try:
        for path in (log, log.with_suffix(_ERROR_SUFFIX)):
            with path.open("a", encoding="utf-8", errors="replace") as stream:
                stream.write(message + "\n")
    except OSError:
        sys.exit(message)
    sys.exit(1)


def begin_run(results: Path) -> IO[str]:
    """Lock the results while the returned file is open, and clear what an interrupted run left.

    The system drops this lock when a run is killed, so there is never a stale one to remove.
    """
    results.mkdir(parents=True, exist_ok=True)
    lock = (results / ".lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise ArtiscopeError(f"{results}: another run is writing here. Wait for it, or stop it.") from None
    except OSError as error:
        logging.getLogger(__name__).warning("%s cannot be locked (%s); start no second run.", results, error.strerror)
    for path in (results / "logs").rglob(f"*{_ERROR_SUFFIX}"):
        path.unlink()
    for stage in ("sources", "ema", "roles", "continuum", "figures", "summary"):
        for path in list((results / stage).rglob(f"{PARTIAL}*")):
            shutil.rmtree(path, ignore_errors=True)
    return lock


def failure_messages(results: Path) -> list[str]:
    """Each distinct message once. Logs are at `logs/<rule>/<speaker, corpus or source>...`."""
    subjects: dict[str, set[str]] = defaultdict(set)
    for path in sorted((results / "logs").rglob(f"*{_ERROR_SUFFIX}")):
        if message := path.read_text(encoding="utf-8").strip():
            subjects[message].add(path.relative_to(results).parts[2].removesuffix(_ERROR_SUFFIX))
    return [f"artiscope stopped at {listing(sorted(names))}:\n{message}" for message, names in subjects.items()]
