"""What the config now asks of each job, read from Snakemake's rules."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.sources.listing import Reading
from artiscope.support.provenance import LIBRARIES, code_digest, code_mark, version_of
from artiscope.workflow.checksums import Checksums
from artiscope.workflow.records import LOGS, Record, digest, log_path, readings_among, settings_among
from artiscope.workflow.snakemake_internals import Rule, Wildcards

# These wildcards only say whose a result is. Others, such as `threshold`, are settings.
_NAMES = ("speaker", "corpus", "aligned")


@dataclass(frozen=True)
class Recipe:
    job: str
    record: Record  # as it will be before the job starts


class Recipes:
    def __init__(self, rules: list[Rule], results: Path, checksums: Checksums) -> None:
        self.rules = {rule.name: rule for rule in rules}
        self.results = results
        self.by_job: dict[str, Recipe] = {}  # each one after the jobs whose results it reads
        self._checksums = checksums
        self._by_output: dict[str, Recipe] = {}
        self._code_mark = code_mark()
        self._code = code_digest()
        self._file_state = cache(self._mark_and_checksum)

    def for_output(self, path: str) -> Recipe:
        """That of the job which makes a result."""
        if self.name_of(path) in self._by_output:
            return self._by_output[self.name_of(path)]
        for rule in self.rules.values():
            if (wildcards := rule.wildcards_of_output(path)) is not None:
                return self.for_job(rule, wildcards)
        raise LookupError(f"No rule makes {path}")

    def for_job(self, rule: Rule, wildcards: Wildcards) -> Recipe:
        """That of a job, which from now on counts as one that the config asks for."""
        job = self.job_of(rule.log(wildcards))
        if job not in self.by_job:
            recipe = self._recipe(job, rule, wildcards)
            self.by_job[job] = recipe
            self._by_output |= dict.fromkeys(recipe.record.outputs, recipe)
        return self.by_job[job]

    def job_of(self, log: str) -> str:
        """A job's name, from the path of its log."""
        return self.name_of(log).removeprefix(f"{LOGS}/").removesuffix(".log")

    def name_of(self, path: str) -> str:
        """A result's path below `results_dir`, which does not depend on how that is spelt or where it is."""
        return Path(os.path.relpath(path, self.results)).as_posix()

    def is_costly(self, job: str) -> bool:
        """Whether its rule says that its results take long to make."""
        rule = self.rules.get(job.partition("/")[0])
        return rule is not None and rule.is_costly

    def outputs_of_logged(self, job: str) -> list[str]:
        """The outputs of any job that left a log, whether or not the config still asks for it."""
        for rule in self.rules.values():
            if (wildcards := rule.wildcards_of_log(log_path(self.results, job).as_posix())) is not None:
                return list(map(self.name_of, rule.outputs(wildcards)))
        return []

    def _recipe(self, job: str, rule: Rule, wildcards: Wildcards) -> Recipe:
        inputs, outputs, params = rule.expanded(wildcards)
        makers = {self.name_of(path): self.for_output(path) for path in inputs}
        fingerprints = {name: maker.record.fingerprint for name, maker in makers.items()}
        states = {reading.path: self._file_state(reading) for reading in readings_among(params)}
        files = {path: checksum for path, (_, checksum) in states.items()}
        settings = settings_among(params)
        costly = params.get("costly")
        libraries = {name: version_of(name) for name in (costly.libraries if costly else LIBRARIES)}
        keys = sorted((key, value) for key, value in wildcards.items() if key not in _NAMES)
        # Only the files' content counts, so that they may move.
        tables = [files[reading.path] for reading in params.get("reads", [])]
        method = digest([rule.name, keys, settings, tables, costly.version if costly else self._code])
        record = Record(
            fingerprint=digest([job, method, libraries, list(files.values()), fingerprints]),
            settings=settings,
            code=self._code,
            libraries=libraries,
            files=files,
            inputs=fingerprints,
            file_marks={path: mark for path, (mark, _) in states.items()},
            code_mark=self._code_mark,
            outputs=list(map(self.name_of, outputs)),
            method=method,
            makers={name: maker.job for name, maker in makers.items()},
        )
        return Recipe(job, record)

    def _mark_and_checksum(self, reading: Reading) -> tuple[str, str]:
        """The mark is taken first, so that it shows a change made while the checksum is being taken."""
        if not reading.files():
            problem = f"it holds no file to read ({listing(dict.fromkeys(reading.suffixes))})"
            fix = "If it is on a drive, check that the drive is there. Otherwise correct the path in the config."
            raise FileError(reading.path, problem if reading.suffixes else "it is empty", fix)
        try:
            return reading.marks().touched, reading.checksum(self._checksums.of)
        except OSError as error:
            problem = f"it cannot be read ({error.strerror})"
            raise FileError(reading.path, problem, "Check its path and permissions.") from None
