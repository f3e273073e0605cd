"""The errors that users can act on. Anything else is a bug and keeps its traceback."""

import os
from pathlib import Path


class ArtiscopeError(Exception):
    """A problem whose message gives the cause and the fix."""


class FileError(ArtiscopeError):
    """A problem with one file."""

    def __init__(self, path: str | os.PathLike[str], problem: str, fix: str = "Export or copy the file again.") -> None:
        super().__init__(f"{path}: {problem}. {fix}")
        self.reason = f"{Path(path).name}: {problem}. {fix}"


class NotConvergedError(ArtiscopeError):
    """A fit stopped before it reached its tolerance."""
