"""The files below a folder, those of them that are read, their checksum, and a cheap sign that any has changed."""

import hashlib
import os
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from artiscope.errors import FileError
from artiscope.support import limits
from artiscope.support.files import checksum_if_readable, sha256
from artiscope.support.system import changed_ns


@dataclass(frozen=True)
class Reading:
    """A file, or those files of a folder that are read."""

    path: str
    suffixes: tuple[str, ...] = ()  # none: all files
    companions: tuple[str, ...] = ()  # the suffixes of files that are read only if they share a stem with the others
    without: tuple[str, ...] = ()  # paths

    def files(self) -> list[Path]:
        """In order. A link that leads nowhere always counts: it may have led to a folder."""
        root = Path(self.path)
        if not root.is_dir():
            return [root]
        files = list_files(root)
        if not self.suffixes:
            return files
        unwanted = {Path(path).resolve() for path in self.without}
        stems = {_stem(file) for file in files if file.suffix.lower() in self.suffixes}

        def is_read(file: Path) -> bool:
            if file.suffix.lower() in self.suffixes:
                return not (unwanted and file.resolve() in unwanted)
            return (file.suffix.lower() in self.companions and _stem(file) in stems) or is_broken_link(file)

        return [file for file in files if is_read(file)]

    def checksum(self, file_checksum: Callable[[Path], str] = sha256) -> str:
        """A file's SHA-256. For a folder, that of the lines `<checksum>  <relative path>`, one for each file."""
        root = Path(self.path)
        if not root.is_dir():
            return file_checksum(root)
        files = self.files()
        if total_bytes(files) > limits.SOURCE_BYTES:
            raise FileError(root, f"it holds over {limits.SOURCE_BYTES / 1e9:.0f} GB", "Name the part you need.")
        digest = hashlib.sha256()
        for file in files:
            checksum = checksum_if_readable(file, file_checksum)
            digest.update(os.fsencode(f"{checksum}  {file.relative_to(root).as_posix()}\n"))
        return digest.hexdigest()

    def marks(self) -> "Marks":
        """Quick signs of the files' present state."""
        written = hashlib.sha256()
        touched = hashlib.sha256()
        for file in self.files():
            with suppress(OSError):
                status = file.stat()
                written.update(repr((str(file), status.st_size, status.st_mtime_ns)).encode())
                touched.update(repr((str(file), changed_ns(status))).encode())
        return Marks(written.hexdigest()[:16], touched.hexdigest()[:16])


class Marks(NamedTuple):
    written: str  # changes when a file is added, removed or saved
    touched: str  # also when one is saved with its size and date kept, but when an attribute is set too


def _stem(file: Path) -> str:
    """Without any of its suffixes, since SA1.WAV.wav goes with SA1.TXT."""
    return unicodedata.normalize("NFC", file.name.partition(".")[0]).casefold()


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
    """Whether it is a link to something that is not there."""
    return path.is_symlink() and not os.path.exists(path)  # noqa: PTH110 (never raises)


def total_bytes(files: list[Path]) -> int:
    """The files' sizes together."""
    return sum(file.stat().st_size for file in files if not is_broken_link(file))
