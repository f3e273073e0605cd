"""The record of each job: what its results are made from, and the checksum of each.

A run writes the record before the job starts, without the checksums. The job adds them as it puts its results in place.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

from artiscope.files import read_json, write_json

# Below `results_dir`. A job is named `<rule>/<speaker, corpus or source>...`, in both.
LOGS = "logs"
PROVENANCE = "provenance"


@dataclass(frozen=True)
class Record:
    fingerprint: str  # of the next five
    settings: dict[str, Any]
    code: str
    libraries: dict[str, str]  # their versions
    files: dict[str, str]  # the checksum of each file or folder that is no result, such as a user's corrections
    inputs: dict[str, str]  # for each result that is read, the fingerprint of its job
    # Quick signs that `files` and the code are still as they were when the run began.
    file_marks: dict[str, str]
    code_mark: str
    outputs: list[str]
    checksums: dict[str, str] | None = None  # of each file among or below the outputs, once the job has finished

    def save(self, results: Path, job: str) -> None:
        write_json(record_path(results, job), asdict(self))

    @classmethod
    def load(cls, results: Path, job: str) -> Self | None:
        """None if it is missing or damaged."""
        try:
            record = cls(**read_json(record_path(results, job)))
            names = [PurePosixPath(name) for name in [*record.outputs, *(record.checksums or {})]]
        except (OSError, ValueError, TypeError):
            return None
        stays_inside = all(name.parts and not name.is_absolute() and ".." not in name.parts for name in names)
        return record if stays_inside else None


def record_path(results: Path, job: str) -> Path:
    return results / PROVENANCE / f"{job}.json"


def log_path(results: Path, job: str) -> Path:
    return results / LOGS / f"{job}.log"


def recorded_jobs(results: Path) -> set[str]:
    return _jobs_below(results / PROVENANCE, ".json")


def logged_jobs(results: Path) -> set[str]:
    return _jobs_below(results / LOGS, ".log")


def _jobs_below(folder: Path, suffix: str) -> set[str]:
    return {path.relative_to(folder).as_posix().removesuffix(suffix) for path in folder.glob(f"[!.]*/**/*{suffix}")}


def plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings as they come back from a record."""
    return json.loads(json.dumps(settings))
