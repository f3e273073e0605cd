"""Unpacking tar and zip archives, whole and inside their folder."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from artiscope import limits
from artiscope.errors import FileError

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError)
_OUTSIDE = "it would write outside its own folder", "Do not trust this archive; get the corpus elsewhere."


def unpack(archive: Path, folder: Path, shown_as: str) -> None:
    """Unpack into `folder`. Messages name the archive `shown_as`."""
    folder.mkdir(parents=True)
    try:
        (_unpack_tar if tarfile.is_tarfile(archive) else _unpack_zip)(archive, folder, shown_as)
    except tarfile.FilterError:
        raise FileError(shown_as, *_OUTSIDE) from None
    except (*_DAMAGE, RuntimeError):  # zipfile raises the last for passwords and unknown compression
        raise FileError(
            shown_as, "it is not a whole, unencrypted tar or zip archive", "Get it again, or name an unpacked folder."
        ) from None


def _unpack_tar(archive: Path, folder: Path, shown_as: str) -> None:
    with tarfile.open(archive) as tar:
        size = 0
        for count, member in enumerate(tar, 1):
            size += member.size
            _check_size(shown_as, size, count)
            _check_inside(shown_as, member.name)
            if member.islnk() or member.issym():
                # Links with '..' are how archives have got past tarfile's own filter.
                _check_inside(shown_as, member.linkname)
            tar.extract(member, folder, filter="data")
        # tarfile takes a missing end marker for the end, and stops short of gzip's checksum.
        stream = tar.fileobj
        stream.seek(tar.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError
        while stream.read(1 << 20):
            pass


def _unpack_zip(archive: Path, folder: Path, shown_as: str) -> None:
    with zipfile.ZipFile(archive) as zipped:
        members = zipped.infolist()
        _check_size(shown_as, sum(member.file_size for member in members), len(members))
        for member in members:
            _check_inside(shown_as, member.filename)
        zipped.extractall(folder)


def _check_inside(shown_as: str, name: str) -> None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise FileError(shown_as, *_OUTSIDE)


def _check_size(shown_as: str, size: int, count: int) -> None:
    if size > limits.SOURCE_BYTES or count > limits.SOURCE_FILES:
        raise FileError(
            shown_as,
            f"it unpacks to over {limits.SOURCE_BYTES / 1e9:.0f} GB or {limits.SOURCE_FILES} files",
            "Unpack the part you need, and name that folder.",
        )
