"""A fetched source: a folder with `source.json` and, unless the files stay where they are, `files/`."""

from pathlib import Path

from artiscope.files import StrPath, read_json, write_json
from artiscope.sources.listing import list_files, total_bytes

MANIFEST = "source.json"
FILES = "files"


def write_manifest(folder: Path, source: str, checksum: str, in_place: bool = False) -> None:
    size = total_bytes(list_files(Path(source) if in_place else folder / FILES))
    write_json(folder / MANIFEST, {"source": source, "sha256": checksum, "bytes": size, "in_place": in_place})


def source_root(folder: StrPath) -> Path:
    manifest = read_json(Path(folder, MANIFEST))
    return Path(manifest["source"]) if manifest["in_place"] else Path(folder, FILES)
