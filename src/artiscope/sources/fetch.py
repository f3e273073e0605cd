"""Making a URL, archive or folder available, checked against its checksum."""

from contextlib import suppress
from pathlib import Path

from artiscope.errors import FileError
from artiscope.files import StrPath, atomic, sha256
from artiscope.sources.addresses import is_url, without_secrets
from artiscope.sources.archives import unpack
from artiscope.sources.listing import content_checksum
from artiscope.sources.manifest import FILES, write_manifest


def fetch(source: str, target: StrPath, *, expected: str | None, downloads: StrPath, known: str | None = None) -> None:
    """`known` is the checksum of a folder, if that has been taken already."""
    with atomic(target) as scratch:
        if is_url(source):
            _fetch_url(source, expected, Path(downloads), scratch)
        elif Path(source).is_dir():
            checksum = _checked(source, known or content_checksum(Path(source)), expected)
            write_manifest(scratch, source, checksum, in_place=True)
        else:
            _unpack_checked(Path(source), source, expected, scratch)


def _fetch_url(url: str, expected: str | None, downloads: Path, folder: Path) -> None:
    from artiscope.sources.download import download

    archive = download(url, expected, downloads)
    try:
        _unpack_checked(archive, without_secrets(url), expected, folder)
    except FileError:
        # In a shared folder, the file may be someone else's.
        with suppress(PermissionError):
            archive.unlink()
        raise


def _unpack_checked(archive: Path, source: str, expected: str | None, folder: Path) -> None:
    checksum = _checked(source, sha256(archive), expected)
    unpack(archive, folder / FILES, source)
    write_manifest(folder, source, checksum)


def _checked(source: str, checksum: str, expected: str | None) -> str:
    if expected not in (None, checksum):
        raise FileError(
            source, f"its SHA-256 is {checksum}, not {expected}", "Get it again, or correct `sha256` in the config."
        )
    return checksum
