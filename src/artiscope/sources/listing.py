"""The files below a folder, and a cheap sign that any of them has changed."""

import hashlib
import os
import re
from pathlib import Path

from artiscope import limits
from artiscope.errors import FileError

DEMO_PREFIX = "demo:"


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def without_secrets(source: str) -> str:
    """A source as results may show it. A URL loses its password and its query, where access tokens go."""
    return re.sub(r"(?<=://)[^/?#]*@|[?#].*", "", source) if is_url(source) else source


def is_demo(source: str) -> bool:
    return source.startswith(DEMO_PREFIX)


def list_files(folder: Path) -> list[Path]:
    """All files below the folder in order, without hidden ones and the litter that a Mac adds."""

    def unreadable(error: OSError) -> None:
        raise FileError(error.filename, f"it cannot be listed ({error.strerror})", "Check its permissions.")

    files: list[Path] = []
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        # A link may lead back to a folder that has been listed.
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        files += (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        if len(files) > limits.SOURCE_FILES:
            raise FileError(folder, f"it holds over {limits.SOURCE_FILES} files", "Name the corpus's own folder.")
    return [file for file in files if file.is_file()]


def fingerprint(path: Path) -> str:
    """Changes when a file is added, removed or rewritten, even with its size and modification time kept."""
    digest = hashlib.sha256()
    for file in list_files(path) if path.is_dir() else [path]:
        status = file.stat()
        digest.update(repr((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()[:16]
