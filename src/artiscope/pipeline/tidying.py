"""Clearing away results that are stale, or that the config no longer asks for.

A file is deleted only if its job's record shows that the workflow wrote it, as it now is. Any other file under a
result's name is moved to `outdated/`, and files under other names stay.
"""

import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from artiscope import layout
from artiscope.files import PARTIAL
from artiscope.pipeline.checksums import Checksums
from artiscope.pipeline.failures import ERROR_SUFFIX, FIGURE_SUFFIX
from artiscope.pipeline.freshness import TIMESTAMP, is_unaltered
from artiscope.pipeline.records import PROVENANCE, Record, log_path, record_path

OUTDATED = "outdated"
# These take hours to make, and still serve `artiscope predict` after their corpus has left the config.
_TRAINED_MODELS = ("train_system", "score_system")
# Version 0.1 kept no records. These of its files have moved since, so no rule names them.
_MOVED_SINCE_0_1 = {
    "correct_labels": [
        f"ema/{{}}/work/{name}" for name in ("recordings.tsv", "tokens.tsv", "phones.tsv", "labels.json")
    ],
    "compute_mfccs": [f"continuum/{{}}/{name}" for name in ("excluded.tsv", "frames.npz", "frames.json")],
    "split_frames": [f"continuum/{{}}/{name}" for name in ("split.npz", "training_counts.json")],
}


class Tidying:
    def __init__(self, results: Path, checksums: Checksums) -> None:
        self.results = results
        self._aside = results / OUTDATED / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")[:-3]
        self._checksums = checksums
        self._deleted_unwanted = 0

    def remarks(self) -> list[str]:
        remarks = []
        if self._deleted_unwanted:
            remarks.append(f"Removed {self._deleted_unwanted} files that the config no longer asks for.")
        if self._aside.exists():
            remarks.append(f"Moved to {self._aside}: files that are not current, but that you may still want.")
        return remarks

    def clear_scratch(self) -> None:
        """What an interrupted job left half written. Other studies' results may lie in other folders here."""
        own_folders = {Path(pattern).parts[0] for pattern in [*layout.patterns(), PROVENANCE]}
        scratch = list(self.results.glob(f"{PARTIAL}*"))
        for folder in own_folders:
            scratch += (self.results / folder).rglob(f"{PARTIAL}*")
        for path in scratch:
            shutil.rmtree(path, ignore_errors=True)

    def retire(self, job: str, outputs: list[str], *, is_wanted: bool) -> None:
        """Leave nothing of a job in place. `outputs` are those that its rule names."""
        record = Record.load(self.results, job)
        rule, _, subject = job.partition("/")
        if record:
            self._retire_written(record, is_wanted=is_wanted, keep=rule in _TRAINED_MODELS and not is_wanted)
        else:
            outputs = [*outputs, *(pattern.format(subject) for pattern in _MOVED_SINCE_0_1.get(rule, []))]
            if not outputs:
                return  # The log is not one of ours.
        # Without a record, a file may have been edited since. And Snakemake would delete whatever is in a job's way.
        if is_wanted or not record:
            for output in outputs:
                self._move_aside(output)
        log = log_path(self.results, job)
        for path in (
            record_path(self.results, job),
            log,
            log.with_suffix(ERROR_SUFFIX),
            log.with_suffix(FIGURE_SUFFIX),
        ):
            self._delete(path)

    def _retire_written(self, record: Record, *, is_wanted: bool, keep: bool) -> None:
        written = record.checksums or {}
        # All are judged before any is removed, since one may be a link to another.
        ours = {name for name in written if is_unaltered(self.results / name, written[name], self._checksums)}
        for output in record.outputs:
            if (self.results / output).is_dir():
                self._delete(self.results / output / TIMESTAMP)
        for name in written:
            if name not in ours or (keep and not layout.is_intermediate(name)):
                self._move_aside(name)
            else:
                self._delete(self.results / name)
                self._deleted_unwanted += not is_wanted

    def _move_aside(self, name: str) -> None:
        path = self.results / name
        if os.path.lexists(path):
            target = self._aside / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, target)
            self._remove_empty_parents(path)

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._remove_empty_parents(path)

    def _remove_empty_parents(self, path: Path) -> None:
        with suppress(OSError):
            for parent in path.relative_to(self.results).parents[:-1]:
                (self.results / parent).rmdir()
