"""One run at a time in a results folder."""

import fcntl
import logging
from pathlib import Path
from typing import IO

from artiscope.errors import ArtiscopeError


def lock_results(results: Path) -> IO[str]:
    """Locked while the returned file is open. The system drops this lock when a run is killed, so none goes stale."""
    results.mkdir(parents=True, exist_ok=True)
    lock = (results / ".lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise ArtiscopeError(f"{results}: another run is writing here. Wait for it, or stop it.") from None
    except OSError as error:
        logging.getLogger(__name__).warning("%s cannot be locked (%s); start no second run.", results, error.strerror)
    return lock
