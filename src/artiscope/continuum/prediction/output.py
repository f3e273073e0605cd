"""The output folder. A file in it is replaced only if the command wrote it and nobody has edited it since."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from artiscope.support.files import read_json, sha256, write_json
from artiscope.support.shelves import move, new_shelf

log = logging.getLogger(__name__)

_RECORD = ".artiscope-files.json"


class Output:
    """Files are named by their paths below the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._shelf = new_shelf(folder)
        self._written: dict[str, dict[str, str]] = {}
        # Without a record no file is known to be ours, which loses nothing.
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            self._written = read_json(folder / _RECORD)

    def place_of(self, audio: Path) -> str:
        """How a recording is known from run to run: by its path from here, so that a study's folder can move."""
        real = audio.parent.resolve() / audio.name
        is_on_this_drive = real.drive == self.folder.resolve().drive
        return Path(os.path.relpath(real, self.folder.resolve()) if is_on_this_drive else real).as_posix()

    def is_own(self, name: str) -> bool:
        """Whether the file is there as it was written."""
        path = self.folder / name
        return name in self._written and path.is_file() and sha256(path) == self._written[name]["sha256"]

    def is_of_other_audio(self, name: str, audio: Path) -> bool:
        """Whether the file was written for another recording, which is still in its place."""
        place = self._written.get(name, {}).get("audio", "")
        is_there = bool(place) and (self.folder / name).exists() and (self.folder / place).exists()
        return is_there and place != self.place_of(audio)

    def remove_own(self, prefix: str) -> None:
        """The files whose names begin so."""
        for name in self._written:
            if name.startswith(prefix) and not self._written[name]["audio"] and self.is_own(name):
                (self.folder / name).unlink()

    @contextmanager
    def writing(self, *names: str, audio: Path | None = None) -> Iterator[None]:
        """Set aside whatever else has those names, and record the files that the block writes."""
        for name in names:
            if os.path.lexists(self.folder / name) and not self.is_own(name):
                move(self.folder / name, self._shelf / name)
                log.warning("%s was edited, or is not from this command. It is now in %s.", name, self._shelf)
        yield
        for name in names:
            self._written[name] = {"sha256": sha256(self.folder / name), "audio": self.place_of(audio) if audio else ""}

    def save(self) -> None:
        """For the next run."""
        if self._written:
            write_json(self.folder / _RECORD, self._written)
