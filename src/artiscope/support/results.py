"""Reading the results that a job has declared as its inputs, by what they are and never by their position."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from artiscope.support.files import StrPath, read_json
from artiscope.support.provenance import Step
from artiscope.tables import read_table


@dataclass(frozen=True)
class Results:
    """Patterns are those of an `analysis.py`, and keys fill them in."""

    folder: Path
    declared: Mapping[Path, Collection[str]]  # each with the steps that its job took, where those are known
    keys: dict[str, object] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)  # the files that `name` has given, so that a page can link to them
    _tables: dict[Path, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: StrPath, inputs: Iterable[StrPath]) -> Self:
        """Those `inputs`, which lie in the results `folder`."""
        return cls(Path(folder), {Path(each): () for each in inputs})

    def within(self, **keys: object) -> Self:
        """The same results, with some keys settled: those of one speaker, say."""
        return replace(self, keys=self.keys | keys)

    def name(self, pattern: str, **keys: object) -> str:
        """The path below `results_dir`, as the docs give it."""
        name = pattern.format_map(self.keys | keys)
        self.named.add(name)
        return name

    def path(self, pattern: str, **keys: object) -> Path:
        """Where a result is. It must be one that the rule has declared."""
        path = self.folder / self.name(pattern, **keys)
        if path not in self.declared:
            raise LookupError(f"{path} is not among the rule's inputs, so it could be missing or stale")
        return path

    def table(self, pattern: str, *, text: Iterable[str] = (), **keys: object) -> pd.DataFrame:
        """`text` names further columns that hold users' labels."""
        path = self.path(pattern, **keys)
        if path not in self._tables:
            self._tables[path] = read_table(path, text)
        return self._tables[path]

    def took(self, step: Step, pattern: str | None = None, **keys: object) -> bool:
        """Whether the job that made a result took that step. Without a pattern, whether any job did."""
        paths = [self.path(pattern, **keys)] if pattern else self.declared
        return any(step.name in self.declared[path] for path in paths)

    def json(self, pattern: str, **keys: object) -> Any:
        """A result that is a JSON file."""
        return read_json(self.path(pattern, **keys))
