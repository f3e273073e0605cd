"""Files that appear whole or not at all."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]

PARTIAL = ".partial-"


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=PARTIAL, dir=target.parent))
    try:
        yield scratch / target.name
        if (scratch / target.name).is_dir():
            shutil.rmtree(target, ignore_errors=True)
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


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
