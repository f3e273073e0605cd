"""A fetched source: a folder with `source.json` and, unless the files stay where they are, `files/`."""

import hashlib
from pathlib import Path

from artiscope.files import StrPath, read_json, sha256, write_json
from artiscope.sources.listing import list_files, without_secrets

MANIFEST = "source.json"
FILES = "files"


def write_manifest(folder: Path, source: str, checksum: str, in_place: bool = False) -> None:
    size = sum(file.stat().st_size for file in list_files(Path(source) if in_place else folder / FILES))
    write_json(
        folder / MANIFEST, {"source": without_secrets(source), "sha256": checksum, "bytes": size, "in_place": in_place}
    )


def source_root(folder: StrPath) -> Path:
    manifest = read_json(Path(folder, MANIFEST))
    return Path(manifest["source"]) if manifest["in_place"] else Path(folder, FILES)


def folder_checksum(folder: Path) -> str:
    """SHA-256 of the lines `<checksum>  <relative path>`, one for each file."""
    lines = (f"{sha256(file)}  {file.relative_to(folder).as_posix()}\n" for file in list_files(folder))
    return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()
