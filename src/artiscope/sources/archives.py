"""Unpacking tar and zip archives, whole and inside their folder.

Members are written here and not by `tarfile`, which checks their paths only from Python 3.11.4 on. Links are made
after everything else, so that nothing is ever written through one.
"""

import gzip
import lzma
import os
import posixpath
import shutil
import stat
import tarfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from artiscope.errors import FileError
from artiscope.support import limits, system

# zipfile raises RuntimeError for passwords and unknown compression.
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError)
_NAME_CLASHES = (FileExistsError, IsADirectoryError, NotADirectoryError)
_OUTSIDE = "it would write outside its own folder", "Do not trust this archive; get the corpus elsewhere."
_GET_AGAIN = "Get it again, or name an unpacked folder."
_LONGEST_LINK = 4096
_UTF8_FLAG = 0x800


class _Destination:
    """The folder that is being filled."""

    def __init__(self, folder: Path, shown_as: str) -> None:
        self.folder = folder
        self.shown_as = shown_as
        self.links: dict[Path, Path] = {}
        self._written: set[str] = set()

    def place(self, name: str) -> Path:
        inside = PurePosixPath(posixpath.normpath(name))
        path = self.folder / inside
        # Windows also takes a backslash or a drive's letter for the way to another folder.
        if inside.is_absolute() or not path.is_relative_to(self.folder) or ".." in path.relative_to(self.folder).parts:
            raise FileError(self.shown_as, *_OUTSIDE)
        return path

    def add_file(self, name: str, content: IO[bytes]) -> None:
        path = self.place(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() and str(path) not in self._written:
            problem = f"{name} differs from another of its files only in letter case, which this disk ignores"
            raise FileError(self.shown_as, problem, "Rename one of the two, or unpack it on Linux.")
        self._written.add(str(path))
        with content, path.open("wb") as stream:
            shutil.copyfileobj(content, stream)

    def add_symbolic_link(self, name: str, target: str) -> None:
        self._add_link(name, posixpath.join(posixpath.dirname(name), target))

    def add_hard_link(self, name: str, target: str) -> None:
        original = self.place(target)
        if not (original.is_file() or original in self.links):
            raise FileError(self.shown_as, f"it is incomplete: it lacks {target}, which {name} links to", _GET_AGAIN)
        if original != self.place(name):
            self._add_link(name, target)

    def _add_link(self, name: str, target: str) -> None:
        link = self.place(name)
        link.parent.mkdir(parents=True, exist_ok=True)
        self.links[link] = self.place(target)

    def make_links(self) -> None:
        for link, target in self.links.items():
            system.link(link, target)

    def require_room(self, size: int, count: int) -> None:
        if size > limits.SOURCE_BYTES or count > limits.SOURCE_FILES:
            raise FileError(
                self.shown_as,
                f"it unpacks to over {limits.SOURCE_BYTES / 1e9:.0f} GB or {limits.SOURCE_FILES} files",
                "Unpack the part you need, and name that folder.",
            )


def unpack(archive: Path, folder: Path, shown_as: str) -> None:
    """Unpack into `folder`. Messages name the archive `shown_as`."""
    folder.mkdir(parents=True)
    destination = _Destination(folder, shown_as)
    try:
        if tarfile.is_tarfile(archive):
            _unpack_tar(archive, destination)
        else:
            _unpack_zip(archive, destination)
        destination.make_links()
    except _DAMAGE:
        raise FileError(shown_as, "it is not a whole, unencrypted tar or zip archive", _GET_AGAIN) from None
    except _NAME_CLASHES:
        raise FileError(shown_as, "it gives one name to both a file and a folder or link", _GET_AGAIN) from None


def _unpack_tar(archive: Path, destination: _Destination) -> None:
    with tarfile.open(archive) as tar:
        size = 0
        for count, member in enumerate(tar, 1):
            size += member.size
            destination.require_room(size, count)
            if member.issym():
                destination.add_symbolic_link(member.name, member.linkname)
            elif member.islnk():
                destination.add_hard_link(member.name, member.linkname)
            elif member.isfile() and (content := tar.extractfile(member)):
                destination.add_file(member.name, content)
        # tarfile takes a missing end marker for the end, and stops short of gzip's checksum.
        stream = tar.fileobj
        stream.seek(tar.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError
        while stream.read(1 << 20):
            pass


def _unpack_zip(archive: Path, destination: _Destination) -> None:
    with zipfile.ZipFile(archive) as zipped:
        members = zipped.infolist()
        destination.require_room(sum(member.file_size for member in members), len(members))
        for member in members:
            unix_mode = member.external_attr >> 16
            if stat.S_ISLNK(unix_mode):
                target = zipped.open(member).read(_LONGEST_LINK)
                destination.add_symbolic_link(_name_of(member), os.fsdecode(target))
            elif not member.is_dir():
                destination.add_file(_name_of(member), zipped.open(member))


def _name_of(member: zipfile.ZipInfo) -> str:
    """Finder writes names in UTF-8 without saying so, and `zipfile` then reads them in the code page of MS-DOS."""
    with suppress(UnicodeError):
        if not member.flag_bits & _UTF8_FLAG:
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename
