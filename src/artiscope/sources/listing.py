"""The files below a folder, their checksum, and a cheap sign that any of them has changed."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from artiscope import limits
from artiscope.errors import FileError
from artiscope.files import sha256


def list_files(folder: Path) -> list[Path]:
    """All files below the folder in order, without hidden ones and the litter that a Mac adds.

    Links that lead nowhere are among them, so that what is on a missing drive does not just vanish.
    """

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
    return [file for file in files if os.path.isfile(file) or is_broken_link(file)]  # noqa: PTH113 (never raises)


def is_broken_link(path: Path) -> bool:
    return path.is_symlink() and not os.path.exists(path)  # noqa: PTH110 (never raises)


def total_bytes(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files if not is_broken_link(file))


def content_checksum(path: Path, file_checksum: Callable[[Path], str] = sha256) -> str:
    """A file's SHA-256. For a folder, that of the lines `<checksum>  <relative path>`, one for each file."""
    if not path.is_dir():
        return file_checksum(path)
    files = list_files(path)
    if total_bytes(files) > limits.SOURCE_BYTES:
        raise FileError(path, f"it holds over {limits.SOURCE_BYTES / 1e9:.0f} GB", "Name the part you need.")
    digest = hashlib.sha256()
    for file in files:
        try:
            checksum = file_checksum(file)
        except OSError:
            checksum = "unreadable"
        digest.update(os.fsencode(f"{checksum}  {file.relative_to(path).as_posix()}\n"))
    return digest.hexdigest()


def change_mark(path: Path) -> str:
    """Changes when a file is added, removed or rewritten, even with its size and modification time kept."""
    digest = hashlib.sha256()
    for file in list_files(path) if path.is_dir() else [path]:
        try:
            status = file.stat()
        except OSError:
            continue
        digest.update(repr((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()[:16]
