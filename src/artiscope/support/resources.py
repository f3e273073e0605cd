"""Where the workflow and its shipped tables are, in a wheel or in a checkout."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parents[1]
IS_CHECKOUT = not (PACKAGE_DIR / "bundled").is_dir()
WORKFLOW_DIR = PACKAGE_DIR.parents[1] if IS_CHECKOUT else PACKAGE_DIR / "bundled"
TRIGRAPH_TABLE = WORKFLOW_DIR / "data/symbols/praat.tsv"


def shipped(kind: str) -> dict[str, Path]:
    """The files of one folder under `data/`, by stem."""
    return {path.stem: path for path in sorted((WORKFLOW_DIR / "data" / kind).glob("[!.]*"))}


def table_path(kind: str, name_or_path: str) -> Path:
    """The shipped table of that name, or else the path as it is."""
    return shipped(kind).get(name_or_path, Path(name_or_path))
