"""One run at a time in a results folder."""

import logging
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from artiscope.errors import ArtiscopeError


def lock_results(results: Path) -> BaseFileLock:
    """Locked while the returned object lives. The system drops this lock when a run is killed, so none goes stale."""
    results.mkdir(parents=True, exist_ok=True)
    lock = FileLock(results / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise ArtiscopeError(f"{results}: another run is writing here. Wait for it, or stop it.") from None
    except (OSError, NotImplementedError) as error:
        logging.getLogger(__name__).warning("%s cannot be locked (%s); start no second run.", results, error)
    return lock
