"""What code a job runs: its script, and the modules that this imports, directly or not."""

import ast
import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from artiscope.analyses import ANALYSES
from artiscope.support.files import StrPath
from artiscope.support.libraries import LIBRARIES
from artiscope.support.resources import PACKAGE_DIR, WORKFLOW_DIR
from artiscope.support.system import changed_ns, is_litter

# Settings reach a job as its parameters, and paths as its files. So a new option need not retrain every model.
_NOT_CODE = ("settings.py", "outputs.py")
# How a job is started, recorded and shown decides nothing in its results.
_WRAPPER = PACKAGE_DIR / "workflow"


class _Module(NamedTuple):
    syntax: str  # without comments, docstrings or layout
    imports: set[str]


def script_of(rule: str) -> Path:
    """A rule's script has its name."""
    return WORKFLOW_DIR / "scripts" / f"{rule}.py"


@cache
def code_digest(script: Path) -> str:
    """Changes with the code that a script runs, but not with its comments, docstrings or layout."""
    syntaxes = sorted(_parsed(module).syntax for module in imported_modules(script))
    return hashlib.sha256("\n".join(syntaxes).encode()).hexdigest()[:16]


def libraries_of(script: Path) -> list[str]:
    """The installed names of those `LIBRARIES` that the script's code imports."""
    imported = {name.partition(".")[0] for module in imported_modules(script) for name in _parsed(module).imports}
    return [installed for name, installed in LIBRARIES.items() if name in imported]


@cache
def imported_modules(script: Path) -> set[Path]:
    """The script, and the modules of artiscope that decide what it writes."""
    found = set()
    pending = [script]
    while pending:
        module = pending.pop()
        if module not in found:
            found.add(module)
            pending += [file for name in _parsed(module).imports if (file := _own_file(name))]
    return found


def code_mark() -> str:
    """Changes whenever any of artiscope's code is saved. Much quicker than a digest."""
    times = sorted([*_times_saved(PACKAGE_DIR), *_times_saved(script_of("").parent)])
    return hashlib.sha256(str(times).encode()).hexdigest()[:16]


def _times_saved(folder: StrPath) -> Iterator[int]:
    for entry in os.scandir(folder):
        if entry.is_dir() and entry.name != "__pycache__":
            yield from _times_saved(entry)
        elif entry.name.endswith(".py") and not is_litter(entry.name):
            yield changed_ns(entry.stat())


@cache
def _own_file(name: str) -> Path | None:
    package, *below = name.split(".")
    file = PACKAGE_DIR.joinpath(*below).with_suffix(".py")
    is_code = file.name not in _NOT_CODE and not file.is_relative_to(_WRAPPER)
    return file if package == "artiscope" and below and file.is_file() and is_code else None


@cache
def _parsed(module: Path) -> _Module:
    tree = ast.parse(module.read_bytes())
    imports = set()
    if module == PACKAGE_DIR / "analyses.py":
        # Only the report's job uses that list, which imports each analysis's part by name.
        imports |= {f"artiscope.{analysis}.report" for analysis in ANALYSES}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            # Each name may be a module itself.
            imports |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return _Module(ast.dump(tree), imports)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
