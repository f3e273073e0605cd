"""Making a URL, archive or folder available, checked against its checksum."""

from contextlib import suppress
from pathlib import Path

from artiscope.errors import FileError
from artiscope.sources.addresses import is_url, without_secrets
from artiscope.sources.archives import unpack
from artiscope.sources.listing import Reading
from artiscope.sources.manifest import FILES, write_manifest
from artiscope.support.files import StrPath, atomic, sha256


def fetch(source: str, target: StrPath, *, expected: str | None, downloads: StrPath) -> None:
    """Unpack an archive, or the one at a URL, into the new folder `target`."""
    with atomic(target) as scratch:
        if is_url(source):
            _fetch_url(source, expected, Path(downloads), scratch)
        else:
            _unpack_checked(Path(source), source, expected, scratch)


def describe_folder(recordings: Reading, checksum: str, target: Path, *, expected: str | None) -> None:
    """Write the manifest of recordings that stay where they are. `checksum` is theirs."""
    # A config may also give the checksum of all the folder's files, read or not.
    if expected not in (None, checksum) and expected != Reading(recordings.path).checksum():
        _checked(recordings.path, checksum, expected)
    write_manifest(target, checksum, recordings)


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
    write_manifest(folder, checksum, Reading(str(folder / FILES)))


def _checked(source: str, checksum: str, expected: str | None) -> str:
    if expected not in (None, checksum):
        raise FileError(
            source, f"its SHA-256 is {checksum}, not {expected}", "Get it again, or correct `sha256` in the config."
        )
    return checksum
