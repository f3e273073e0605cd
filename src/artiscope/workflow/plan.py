"""A checked config, seen as the results to build."""

from collections.abc import Callable, Iterator
from pathlib import Path
from string import Formatter
from typing import Any

from artiscope.analyses import contributions, modules_called
from artiscope.sources.plan import Sources
from artiscope.support.outputs import Keys, KeyValues, is_intermediate
from artiscope.support.settings import Entry, WholeConfig


class Study:
    def __init__(self, config: WholeConfig) -> None:
        self.config = config
        self.results = Path(config.results_dir)
        self.speakers = {speaker.name: speaker for speaker in config.speakers}
        self.corpora = {corpus.name: corpus for corpus in config.corpora}
        self.sources = Sources(config.entries)
        self._values: KeyValues = {}
        for key_values in contributions("plan", "key_values"):
            self._values |= key_values(config)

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
        """A pattern of an `outputs.py`, for every value that the config gives the keys which are not `fixed`."""
        return [(self.results / pattern.format_map(keys)).as_posix() for keys in self._combinations(pattern, fixed)]

    def public_results(self) -> list[str]:
        """Everything that the config asks for, but for the intermediates."""
        paths = []
        for pattern, is_wanted in _patterns_with_conditions():
            for keys in () if is_intermediate(pattern) else self._combinations(pattern, {}):
                if is_wanted(self.config, pattern, keys):
                    paths += self.paths(pattern, **keys)
        return paths

    def intermediates_for_the_report(self) -> list[str]:
        """Those that the analyses list as `FOR_THE_REPORT`, and the sources, whose checksums it gives."""
        patterns = [pattern for own in contributions("outputs", "FOR_THE_REPORT") for pattern in own]
        sources = [self.source_folder(entry) for entry in self.sources.by_key.values()]
        return [path for pattern in patterns for path in self.paths(pattern)] + sources

    def check_planned(self, jobs: set[str]) -> None:
        """Let each analysis refuse a run of those jobs, before any of them starts."""
        for check in contributions("plan", "check_planned"):
            check(self.config, jobs)

    def _combinations(self, pattern: str, keys: Keys) -> Iterator[Keys]:
        open_names = [name for _, name, _, _ in Formatter().parse(pattern) if name and name not in keys]
        if not open_names:
            yield keys
            return
        for value in self.values(open_names[0], **keys):
            yield from self._combinations(pattern, keys | {open_names[0]: value})


def all_patterns() -> list[str]:
    """Those of every analysis."""
    return [pattern for pattern, _ in _patterns_with_conditions()]


def _patterns_with_conditions() -> Iterator[tuple[str, Callable[..., bool]]]:
    """Each with the `is_wanted` of its analysis's plan."""
    plans = {plan.__package__: plan for plan in modules_called("plan")}
    for outputs in modules_called("outputs"):
        is_wanted = getattr(plans.get(outputs.__package__), "is_wanted", lambda *_: True)
        for name, value in vars(outputs).items():
            if name.isupper() and not name.startswith("_") and isinstance(value, str):
                yield value, is_wanted
