"""The record of each job: what its results are made from, and the checksum of each.

A run writes the record before the job starts, without the checksums. The job adds them as it puts its results in place.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Self

from artiscope.sources.listing import Reading
from artiscope.support.analysis import is_source
from artiscope.support.files import read_json, write_json

# Below `results_dir`. A job is named `<rule>/<speaker, corpus or source>...`, in both.
LOGS = "logs"
PROVENANCE = "provenance"
_ANY_RULE = "[!.]*"


# What a rule's `params` may hold besides its settings; see docs/architecture.md.
_NOT_SETTINGS = ("reads", "recordings", "costly")


@dataclass(frozen=True)
class Record:
    fingerprint: str  # of the job's name, `method`, `libraries`, `files` and `inputs`: all that is known beforehand
    settings: dict[str, Any]
    code: str  # the digest of all of artiscope
    libraries: dict[str, str]  # their versions: first where the run began, and then where the job ran
    files: dict[str, str]  # the checksum of each file or folder that is no result, such as a user's corrections
    inputs: dict[str, str]  # for each result that is read, the fingerprint of its job
    # Quick signs that `files` and the code are still as they were when the run began.
    file_marks: dict[str, str]
    code_mark: str
    outputs: list[str]
    # Of the rule, `settings`, the user's tables, and `code` or a costly method's version, whoever the speaker is.
    method: str = ""
    makers: dict[str, str] = field(default_factory=dict)  # for each result that is read, its job
    may_come_back: bool = False  # from among the results that are set aside
    # Once the job has finished:
    read: dict[str, str] = field(default_factory=dict)  # the checksum of each result that it read
    checksums: dict[str, str] | None = None  # of each file among or below the outputs
    steps: list[str] = field(default_factory=list)  # those that it took, of the ones that depend on the data
    has_come_back: bool = False
    shelf: str = ""  # only while its files are on their way to or from that folder in `outdated/`

    @property
    def identity(self) -> str:
        """Costly jobs that share this write the same, whichever earlier jobs made what they read.

        A source only tells such a job where the recordings are. Another input lists the ones to read, with checksums.
        """
        read = [checksum for name, checksum in self.read.items() if not is_source(name)]
        return digest([self.method, self.libraries, read])

    def save(self, results: Path, job: str) -> None:
        """Write it as that job's record."""
        write_json(record_path(results, job), asdict(self))

    @classmethod
    def load(cls, results: Path, job: str) -> Self | None:
        """None if it is missing or damaged."""
        try:
            record = cls(**read_json(record_path(results, job)))
            paths = [*record.outputs, *(record.checksums or {}), *filter(None, [record.shelf])]
            names = list(map(PurePosixPath, paths))
        except (OSError, ValueError, TypeError):
            return None
        stays_inside = all(name.parts and not name.is_absolute() and ".." not in name.parts for name in names)
        return record if stays_inside else None


def record_path(results: Path, job: str) -> Path:
    """Where a job's record is."""
    return results / PROVENANCE / f"{job}.json"


def log_path(results: Path, job: str) -> Path:
    """Where a job's log is."""
    return results / LOGS / f"{job}.log"


def recorded_jobs(results: Path, rule: str = _ANY_RULE) -> set[str]:
    """The jobs that have a record."""
    return _jobs_below(results / PROVENANCE, rule, ".json")


def logged_jobs(results: Path) -> set[str]:
    """The jobs that have a log."""
    return _jobs_below(results / LOGS, _ANY_RULE, ".log")


def _jobs_below(folder: Path, rule: str, suffix: str) -> set[str]:
    files = folder.glob(f"{rule}/**/[!.]*{suffix}")
    return {path.relative_to(folder).as_posix().removesuffix(suffix) for path in files}


def below(output: str, checksums: dict[str, str]) -> dict[str, str]:
    """The checksums of the files in an output, by what follows the output's name in theirs."""
    return {name[len(output) :]: value for name, value in checksums.items() if f"{name}/".startswith(f"{output}/")}


def checksum_of(output: str, checksums: dict[str, str]) -> str:
    """One for a whole output, which may be a folder. It does not depend on the output's name."""
    return digest(sorted(below(output, checksums).items()))


def digest(content: Any) -> str:
    """A short checksum of plain values."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]


def settings_among(params: Mapping[str, Any]) -> dict[str, Any]:
    """A job's settings, as they come back from a record."""
    return json.loads(json.dumps({key: value for key, value in params.items() if key not in _NOT_SETTINGS}))


def readings_among(params: Mapping[str, Any]) -> list[Reading]:
    """The files that a job reads, other than results."""
    return [reading for reading in (params.get("recordings"), *params.get("reads", [])) if reading]
