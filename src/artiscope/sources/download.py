"""Downloading an archive, byte for byte as its publisher stored it."""

import gzip
import hashlib
import tarfile
import zlib
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import requests
import tenacity
import urllib3

from artiscope.errors import FileError
from artiscope.sources.addresses import without_login, without_secrets
from artiscope.support import limits
from artiscope.support.files import atomic

_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16
_ATTEMPTS = 4
_FIRST_PAUSE_SECONDS = 1
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
_BROKEN_CONNECTION = (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError)
_UNUSABLE = (requests.RequestException, ValueError, gzip.BadGzipFile, zlib.error, EOFError)


def download(url: str, expected: str | None, downloads: Path) -> Path:
    """The archive in `downloads`, fetched unless it is there. With the checksum in its name, a new one fetches anew."""
    name = hashlib.sha256(f"{without_login(url)} {expected}".encode()).hexdigest()[:16]
    suffixes = PurePosixPath(without_secrets(url)).suffixes[-2:]
    archive = downloads / (name + "".join(suffixes))
    if archive.exists():
        return archive
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(_ATTEMPTS),
        wait=tenacity.wait_exponential(_FIRST_PAUSE_SECONDS, exp_base=4),
        reraise=True,
    )
    try:
        retrying(_save, url, archive)
    except (*_BROKEN_CONNECTION, *_UNUSABLE) as error:
        # The error's own text quotes the URL, secrets and all.
        raise FileError(
            without_secrets(url),
            f"the download failed ({_cause(error)})",
            "Try again, or download it yourself and name the file in `source`.",
        ) from None
    return archive


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in _BUSY_STATUSES
    return isinstance(error, _BROKEN_CONNECTION)


def _cause(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"status {error.response.status_code}"
    return type(error).__name__


def _save(url: str, archive: Path) -> None:
    uncompressed = {"Accept-Encoding": "identity"}
    with requests.get(url, headers=uncompressed, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        _require_room(url, int(response.headers.get("Content-Length", 0)))
        with atomic(archive) as scratch:
            _copy(url, response.raw, scratch)
            if "gzip" in response.headers.get("Content-Encoding", "").lower() and not _is_tar_gz(url, scratch):
                wrapped = scratch.rename(scratch.with_name("wrapped"))
                with gzip.open(wrapped) as unwrapped:
                    _copy(url, unwrapped, scratch)


def _is_tar_gz(url: str, received: Path) -> bool:
    """Some servers call a .tar.gz a compressed transfer of a .tar. Its checksum is still that of the .tar.gz."""
    if urlsplit(url).path.lower().endswith(".tar"):
        return False
    try:
        tarfile.open(received, "r:gz").close()
    except tarfile.ReadError:
        return False
    return True


def _copy(url: str, content: BufferedIOBase, path: Path) -> None:
    with path.open("wb") as stream:
        while chunk := content.read(_CHUNK_BYTES):
            _require_room(url, stream.tell() + len(chunk))
            stream.write(chunk)


def _require_room(url: str, size: int) -> None:
    if size > limits.SOURCE_BYTES:
        raise FileError(
            without_secrets(url), f"it is over {limits.SOURCE_BYTES / 1e9:.0f} GB", "Download the part you need."
        )
