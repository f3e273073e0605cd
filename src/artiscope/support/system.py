"""All that differs between Linux, macOS and Windows, apart from the warm start, which is for Linux alone."""

import hashlib
import io
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import platformdirs

IS_WINDOWS = sys.platform == "win32"


def is_litter(name: str) -> bool:
    """Whether macOS or Windows put a file of that name there by itself."""
    return name.startswith("._") or name in (".DS_Store", "Thumbs.db", "desktop.ini")


def changed_ns(status: os.stat_result) -> int:
    """When a file was last changed. Except on Windows, where `st_ctime` is its birth, no program can set this time."""
    return max(status.st_ctime_ns, status.st_mtime_ns) if IS_WINDOWS else status.st_ctime_ns


def link(path: Path, target: Path) -> None:
    """A relative link. On Windows only administrators may make links, so there it is a copy."""
    if not IS_WINDOWS:
        path.symlink_to(os.path.relpath(target, path.parent))
    elif target.is_file():
        shutil.copy(target, path)
    elif target.is_dir() and not path.is_relative_to(target):
        shutil.copytree(target, path)


def become(command: list[str]) -> NoReturn:
    """End this program by running that one. On Windows `execv` would return to the prompt while it still runs."""
    if not IS_WINDOWS:
        os.execv(command[0], command)
    with subprocess.Popen(command) as process:
        while process.returncode is None:
            with suppress(KeyboardInterrupt):  # It gets Ctrl-C too, and needs time to stop its jobs.
                process.wait()
    sys.exit(process.returncode)


def shell_safe_python(links: Path) -> str:
    """This interpreter's path as one word of a shell command. If need be, it leads through a link in `links`.

    The link is to the whole environment, since Python finds its packages from where it is called.
    """
    if IS_WINDOWS:
        return subprocess.list2cmdline([sys.executable])
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    executable = Path(sys.executable)
    environment = executable.parents[1].resolve()
    shortcut = links / f"python-{hashlib.sha256(bytes(environment)).hexdigest()[:8]}"
    links.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        shortcut.symlink_to(environment)
    return str(shortcut / executable.parent.name / executable.name)


def user_cache(application: str) -> Path | None:
    """The application's folder in the user's cache, or None if that cannot be written to."""
    folder = platformdirs.user_cache_path(application)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def write_any_letter() -> None:
    """Let no name be too much for the terminal. Output to a file is in UTF-8, and not in Windows' code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
