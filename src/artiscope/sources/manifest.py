"""A fetched source: a folder with `source.json` and, unless the files stay where they are, `files/`."""

from pathlib import Path

from artiscope.sources.listing import Reading, total_bytes
from artiscope.support.files import StrPath, write_json

MANIFEST = "source.json"
FILES = "files"


def write_manifest(folder: Path, checksum: str, files: Reading) -> None:
    """It has no path, so that it stays the same when the source moves."""
    write_json(folder / MANIFEST, {"sha256": checksum, "bytes": total_bytes(files.files())})


def source_root(folder: StrPath, in_place: Reading | None = None) -> Path:
    """Where the recordings are: `in_place`, or else in the fetched `folder`."""
    return Path(in_place.path) if in_place else Path(folder, FILES)
