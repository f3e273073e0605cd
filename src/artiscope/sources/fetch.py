"""Making a URL, archive or folder available, checked against its checksum."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

from artiscope import limits
from artiscope.errors import FileError
from artiscope.files import StrPath, atomic, sha256
from artiscope.sources.archives import unpack
from artiscope.sources.listing import is_url, without_secrets
from artiscope.sources.manifest import FILES, folder_checksum, write_manifest

_TIMEOUT_SECONDS = 60


def fetch(source: str, target: StrPath, *, expected: str | None, downloads: StrPath) -> None:
    with atomic(target) as scratch:
        if is_url(source):
            archive = _download(source, expected, Path(downloads))
            try:
                _unpack_checked(archive, without_secrets(source), expected, scratch)
            except FileError:
                archive.unlink()
                raise
        elif Path(source).is_dir():
            write_manifest(scratch, source, _checked(source, folder_checksum(Path(source)), expected), in_place=True)
        else:
            _unpack_checked(Path(source), source, expected, scratch)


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


class _SizeGuard:
    """Takes the place of pooch's progress bar, which is told the declared size and every chunk."""

    def __init__(self, url: str) -> None:
        self.url, self.total, self.received = url, 0, 0

    def update(self, size: int) -> None:
        self.received += size
        if max(self.total, self.received) > limits.SOURCE_BYTES:
            raise FileError(self.url, f"it is over {limits.SOURCE_BYTES / 1e9:.0f} GB", "Download the part you need.")

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def _download(url: str, expected: str | None, downloads: Path) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    # With the checksum in the name, a changed checksum fetches the file afresh.
    name = hashlib.sha256(f"{url} {expected}".encode()).hexdigest()[:16] + "".join(
        Path(urlsplit(url).path).suffixes[-2:]
    )
    downloader = pooch.HTTPDownloader(
        progressbar=_SizeGuard(without_secrets(url)), chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS
    )
    try:
        return Path(pooch.retrieve(url, None, name, downloads, downloader=downloader))
    except requests.RequestException as error:
        cause = f"status {error.response.status_code}" if error.response is not None else type(error).__name__
        raise FileError(
            without_secrets(url),
            f"the download failed ({cause})",
            "Try again, or download it yourself and name the file in `source`.",
        ) from None
