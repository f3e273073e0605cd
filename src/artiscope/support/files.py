"""Files that appear whole or not at all."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]

PARTIAL = ".partial-"


@contextmanager
def scratch_folder(beside: StrPath) -> Iterator[Path]:
    """Yield a new folder beside that path. It is removed afterwards, with all that is left in it."""
    # On Windows, what comes out of a folder of `tempfile` stays private to its owner.
    folder = Path(beside).parent / f"{PARTIAL}{secrets.token_hex(6)}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    target = Path(path)
    with scratch_folder(target) as folder:
        scratch = folder / target.name
        yield scratch
        if scratch.is_dir():
            shutil.rmtree(target, ignore_errors=True)
        scratch.replace(target)


def write_text(path: StrPath, text: str) -> None:
    """In UTF-8."""
    with atomic(path) as scratch:
        # A file's name may hold bytes that are no UTF-8.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def write_json(path: StrPath, content: Any) -> None:
    """Indented, and with letters beyond ASCII as they are."""
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def read_json(path: StrPath) -> Any:
    """The file's content."""
    return json.loads(Path(path).read_bytes())


def sha256(path: StrPath) -> str:
    """The checksum of the file's bytes, in hexadecimal."""
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def captions_in(figures: Path) -> Path:
    """The file that names and describes the figures in one of their folders."""
    return figures / "captions.json"


def checksum_if_readable(path: Path, checksum: Callable[[Path], str] = sha256) -> str:
    """A recording that cannot be read is no error here: the step that opens it says why it is left out."""
    try:
        return checksum(path)
    except OSError:
        return "unreadable"
