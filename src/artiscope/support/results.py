"""Reading the results that a job has declared as its inputs, by what they are and never by their position."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from artiscope.support.files import StrPath, read_json
from artiscope.tables import read_table


@dataclass(frozen=True)
class Results:
    """Patterns are those of an `outputs.py`, and keys fill them in."""

    folder: Path
    declared: frozenset[Path]
    keys: dict[str, object] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)  # the files that `name` has given, so that a page can link to them
    _tables: dict[Path, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: StrPath, inputs: Iterable[StrPath]) -> Self:
        """Those `inputs`, which lie in the results `folder`."""
        return cls(Path(folder), frozenset(map(Path, inputs)))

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

    def derived(self, pattern: str, make: Callable[[Self], pd.DataFrame]) -> pd.DataFrame:
        """A table that `make` puts together for that result. Like those that are read, it is made only once."""
        key = self.path(pattern) / make.__name__
        if key not in self._tables:
            self._tables[key] = make(self)
        return self._tables[key]

    def json(self, pattern: str, **keys: object) -> Any:
        """A result that is a JSON file."""
        return read_json(self.path(pattern, **keys))
