"""A checked config, seen as the results to build."""

from collections.abc import Iterator
from pathlib import Path
from string import Formatter
from typing import Any

from artiscope.analyses import ANALYSES, built_analyses
from artiscope.config import Config, Entry
from artiscope.sources.plan import Sources
from artiscope.support.analysis import Keys, KeyValues


class Study:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = Path(config.results_dir)
        self.speakers = {speaker.name: speaker for speaker in config.speakers}
        self.corpora = {corpus.name: corpus for corpus in config.corpora}
        self.sources = Sources(config.entries)
        self._values: KeyValues = {}
        for analysis in ANALYSES:
            self._values |= analysis.key_values(config)
        self._built = built_analyses(config)

    def entry(self, section: str, name: str) -> Entry:
        """A speaker or a corpus, by its section of the config."""
        return self.speakers[name] if section == "speakers" else self.corpora[name]

    def source_folder(self, entry: Entry) -> str:
        """The result that stands for the entry's source."""
        return (self.results / self.sources.result_of(entry)).as_posix()

    def values(self, key: str, **earlier: Any) -> list[Any]:
        """The values that the config gives a key. Some depend on `earlier` keys, as features do on the corpus."""
        values = self._values[key]
        return list(values(earlier) if callable(values) else values)

    def paths(self, pattern: str, **fixed: Any) -> list[str]:
        """A pattern of an `analysis.py`, for every value that the config gives the keys which are not `fixed`."""
        return [(self.results / pattern.format_map(keys)).as_posix() for keys in self._combinations(pattern, fixed)]

    def wanted_results(self) -> list[str]:
        """Everything that the config asks for."""
        return [path for each in self._built for pattern in each.outputs.conditions for path in self.wanted(pattern)]

    def wanted(self, pattern: str, **fixed: Any) -> list[str]:
        """Those of the `paths` that the config asks for."""
        conditions = [each.outputs.conditions[pattern] for each in self._built if pattern in each.outputs.conditions]
        combinations = self._combinations(pattern, fixed)
        wanted = (keys for keys in combinations if any(condition(self.config, keys) for condition in conditions))
        return [path for keys in wanted for path in self.paths(pattern, **keys)]

    def check_planned(self, jobs: set[str]) -> None:
        """Let each analysis refuse a run of those jobs, before any of them starts."""
        for analysis in self._built:
            analysis.check_planned(self.config, jobs)

    def _combinations(self, pattern: str, keys: Keys) -> Iterator[Keys]:
        open_names = [name for _, name, _, _ in Formatter().parse(pattern) if name and name not in keys]
        if not open_names:
            yield keys
            return
        for value in self.values(open_names[0], **keys):
            yield from self._combinations(pattern, keys | {open_names[0]: value})
