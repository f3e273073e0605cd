"""Digests of code and tables. A job that takes one as a parameter runs again when it changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

from artiscope.files import sha256
from artiscope.resources import PACKAGE_DIR, WORKFLOW_DIR

_IMPORT = re.compile(r"^\s*from artiscope\b([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Settings reach a job as its parameters, so a new option need not retrain every model.
_NOT_CODE = {PACKAGE_DIR / "config.py"}


def code_digest(script: str) -> str:
    """Of a rule's script and the library modules that it imports, directly or not."""
    digest = hashlib.sha256()
    for module in sorted(imported_modules(WORKFLOW_DIR / "scripts" / f"{script}.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()[:16]


def imported_modules(script: Path) -> set[Path]:
    found, pending = set(), [script]
    while pending:
        if (module := pending.pop()) not in found:
            found.add(module)
            pending += _imports(module)
    return found


@cache
def _imports(module: Path) -> list[Path]:
    candidates = []
    for package, names in _IMPORT.findall(module.read_text(encoding="utf-8")):
        base = PACKAGE_DIR.joinpath(*package.split("."))
        candidates += [base.with_suffix(".py"), *(base / f"{name}.py" for name in re.findall(r"\w+", names))]
    return [path for path in candidates if path.is_file() and path not in _NOT_CODE]


def file_digest(path: Path | str | None) -> str | None:
    return sha256(path)[:16] if path else None
