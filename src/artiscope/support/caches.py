"""Where compiled code and the like may be kept. Clusters and containers often have no writable home."""

import tempfile
from pathlib import Path

import platformdirs


def user_cache(application: str) -> Path | None:
    """The application's folder in the user's cache, or None if that cannot be written to."""
    folder = platformdirs.user_cache_path(application)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
