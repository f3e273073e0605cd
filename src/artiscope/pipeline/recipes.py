"""What the config now asks of each job, read from Snakemake's rules."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from artiscope.errors import FileError
from artiscope.pipeline.checksums import Checksums
from artiscope.pipeline.code_digest import code_digest, code_mark, libraries_of, script_of
from artiscope.pipeline.records import LOGS, Record, log_path, plain
from artiscope.sources.listing import change_mark, content_checksum

Rule = Any  # snakemake.rules.Rule


@dataclass(frozen=True)
class Recipe:
    job: str
    record: Record  # as it will be before the job starts
    upstream: list[str]  # the jobs whose results it reads


class Recipes:
    """A rule's `params` are its settings, apart from `reads`, which lists the files it reads that are no results."""

    def __init__(self, rules: list[Rule], results: Path, checksums: Checksums) -> None:
        self.rules = rules
        self.results = results
        self.by_job: dict[str, Recipe] = {}  # each one after its upstream jobs
        self._checksums = checksums
        self._by_output: dict[str, Recipe] = {}
        self._code_mark = code_mark()
        self._file_state = cache(self._mark_and_checksum)

    def for_output(self, path: str) -> Recipe:
        if self.name_of(path) in self._by_output:
            return self._by_output[self.name_of(path)]
        rule = next(rule for rule in self.rules if rule.is_producer(path))
        return self.for_job(rule, rule.get_wildcards(path))

    def for_job(self, rule: Rule, wildcards: dict[str, str]) -> Recipe:
        job = self.job_of(rule.expand_log(wildcards)[0])
        if job not in self.by_job:
            recipe = self._recipe(job, rule, wildcards)
            self.by_job[job] = recipe
            self._by_output |= dict.fromkeys(recipe.record.outputs, recipe)
        return self.by_job[job]

    def job_of(self, log: str) -> str:
        return self.name_of(log).removeprefix(f"{LOGS}/").removesuffix(".log")

    def name_of(self, path: str) -> str:
        """A result's path below `results_dir`, which does not depend on how that is spelt or where it is."""
        return os.path.relpath(path, self.results)

    def outputs_of_logged(self, job: str) -> Iterator[str]:
        """The outputs of any job that left a log, whether or not the config still asks for it."""
        for rule in self.rules:
            if match := rule.log[0].match(str(log_path(self.results, job))):
                outputs, _ = rule.expand_output(match.groupdict())
                yield from map(self.name_of, outputs)

    def _recipe(self, job: str, rule: Rule, wildcards: dict[str, str]) -> Recipe:
        inputs, *_ = rule.expand_input(wildcards)
        outputs, _ = rule.expand_output(wildcards)
        params, _ = rule.expand_params(wildcards, inputs, outputs, job=None)
        settings = plain(dict(params.items()))
        files = settings.pop("reads", [])
        upstream = {self.name_of(path): self.for_output(str(path)) for path in inputs}
        script = script_of(rule.name)

        made_from: dict[str, Any] = {
            "settings": settings,
            "code": code_digest(script),
            "libraries": _versions(script),
            "files": {file: self._file_state(file)[1] for file in files},
            "inputs": {name: upstream[name].record.fingerprint for name in sorted(upstream)},
        }
        # Shipped tables are at another path in another installation, so only the files' content counts.
        essence = [job, made_from | {"files": list(made_from["files"].values())}]
        record = Record(
            fingerprint=hashlib.sha256(json.dumps(essence).encode()).hexdigest()[:32],
            file_marks={file: self._file_state(file)[0] for file in files},
            code_mark=self._code_mark,
            outputs=[self.name_of(path) for path in outputs],
            **made_from,
        )
        return Recipe(job, record, [recipe.job for recipe in upstream.values()])

    def _mark_and_checksum(self, file: str) -> tuple[str, str]:
        """The mark is taken first, so that it shows a change made while the checksum is being taken."""
        try:
            return change_mark(Path(file)), content_checksum(Path(file), self._checksums.of)
        except OSError as error:
            raise FileError(file, f"it cannot be read ({error.strerror})", "Check its path and permissions.") from None


@cache
def _versions(script: Path) -> dict[str, str]:
    return {library: _version(library) for library in libraries_of(script)}


_version = cache(metadata.version)
