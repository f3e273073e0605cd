"""A checked config, seen as the things to build and the settings that each job depends on."""

import hashlib
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from string import Formatter
from typing import Any

from artiscope import layout
from artiscope.config import (
    AlignmentSettings,
    AudioSettings,
    Config,
    Corpus,
    Origin,
    RoleSettings,
    Scale,
    Speaker,
    SpeakerLabelSettings,
    TrackSettings,
)
from artiscope.continuum.feature_table import corpus_features
from artiscope.continuum.systems import SCORING, SYSTEMS
from artiscope.resources import TRIGRAPH_TABLE, table_path
from artiscope.roles.lists import SEARCHES
from artiscope.sources.addresses import is_demo, is_url, without_login, without_secrets

Keys = dict[str, Any]


class Study:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = Path(config.results_dir)
        self.speakers = {speaker.name: speaker for speaker in config.speakers}
        self.corpora = {corpus.name: corpus for corpus in config.corpora}
        self.comparisons = {comparison.name: comparison for comparison in config.comparisons}
        self.aligned = {entry.name: entry for entry in config.entries if entry.align}
        self.features = {corpus.name: corpus_features(corpus, config.continuum.features) for corpus in config.corpora}
        self.sources = {source_key(entry): entry for entry in config.entries}

    def entry(self, section: str, name: str) -> Speaker | Corpus:
        return self.speakers[name] if section == "speakers" else self.corpora[name]

    def paths(self, pattern: str, **fixed: Any) -> list[str]:
        """A pattern of `layout.py`, for every value that the config gives the keys which are not `fixed`."""
        names = [name for _, name, _, _ in Formatter().parse(pattern) if name]
        return [str(self.results / pattern.format_map(keys)) for keys in self._combinations(names, fixed)]

    def public_results(self) -> list[str]:
        """Everything that the config asks for, but for the intermediates."""
        patterns = [pattern for pattern in layout.patterns() if not layout.is_intermediate(pattern)]
        if len(self.speakers) < 2:
            patterns.remove(layout.AGREEMENT_FIGURES)
        if not self.speakers:
            patterns.remove(layout.ALL_TOKENS)
        patterns.remove(layout.GRID)
        grids = [
            path
            for keys in self._combinations(["corpus", "feature", "system"], {})
            if self.grid(**keys)
            for path in self.paths(layout.GRID, **keys)
        ]
        return [path for pattern in patterns for path in self.paths(pattern)] + grids

    def _combinations(self, names: list[str], keys: Keys) -> Iterator[Keys]:
        open_names = [name for name in names if name not in keys]
        if not open_names:
            yield keys
            return
        for value in self._values(open_names[0], keys):
            yield from self._combinations(open_names, keys | {open_names[0]: value})

    def _values(self, name: str, keys: Keys) -> list[Any]:
        """A key's values, some of which depend on the keys before it."""
        roles = self.config.roles
        match name:
            case "name":
                return [entry.name for entry in getattr(self.config, keys["section"])]
            case "feature":
                return self.features[keys["corpus"]]
            case "point":
                return list(self.grid(keys["corpus"], keys["feature"], keys["system"]))
        values: dict[str, Any] = {
            "section": ["speakers", "corpora"],
            "speaker": self.speakers,
            "aligned": self.aligned,
            "scored": [name for name, speaker in self.speakers.items() if speaker.scored_by],
            "comparison": self.comparisons,
            "corpus": self.corpora,
            "dimension": roles.dimensions,
            "threshold": roles.thresholds,
            "method": SEARCHES,
            "share": range(1, roles.search_jobs + 1),
            "shares": [roles.search_jobs],
            "system": SYSTEMS,
        }
        return list(values[name])

    def source_folder(self, entry: Origin) -> str:
        return str(self.results / source_name(entry))

    def recordings_in_place(self, entry: Origin) -> list[str]:
        """The source, if jobs read it where the user keeps it, and not from an unpacked copy."""
        return [entry.source] if is_local(entry.source) and Path(entry.source).is_dir() else []

    def corpus_settings(self, section: str, name: str) -> dict[str, Any]:
        entry = self.entry(section, name)
        if isinstance(entry, Corpus):
            return entry.part(AudioSettings)
        return entry.part(SpeakerLabelSettings)

    def bite_recording(self, section: str, name: str) -> str | None:
        entry = self.entry(section, name)
        return entry.bite_plane.recording if isinstance(entry, Speaker) and entry.bite_plane else None

    def corpus_files(self, section: str, name: str) -> list[str]:
        entry = self.entry(section, name)
        label_files = [path for key, path in user_files(entry).items() if key in ("labels", "corrections", "phones")]
        return [*self.recordings_in_place(entry), *label_files, str(TRIGRAPH_TABLE)]

    def alignment_of(self, section: str, name: str) -> list[str]:
        """The aligner's results, for an entry that uses it."""
        patterns = (layout.ALIGNED, layout.ALIGNMENTS) if self.entry(section, name).align else ()
        return [path for pattern in patterns for path in self.paths(pattern, aligned=name)]

    def alignment_settings(self, name: str) -> dict[str, Any]:
        """What decides which recordings have no labels, and how they are aligned."""
        entry = self.aligned[name]
        section = "corpora" if isinstance(entry, Corpus) else "speakers"
        return {
            "section": section,
            "corpus": self.corpus_settings(section, name),
            "bite_recording": self.bite_recording(section, name),
            "alignment": entry.part(AlignmentSettings),
        }

    def alignment_files(self, name: str) -> list[str]:
        entry = self.aligned[name]
        own = [path for key, path in user_files(entry).items() if key in ("labels", "metadata", "pronunciations")]
        return [*self.recordings_in_place(entry), *own]

    def track_settings(self, speaker: str) -> dict[str, Any]:
        """Of the derived channels, only columns are read from the tracks."""
        settings = self.speakers[speaker].part(TrackSettings)
        return settings | {"derived": {name: each for name, each in settings["derived"].items() if each["column"]}}

    def metadata_files(self, speaker: str) -> list[str]:
        return [path for key, path in user_files(self.speakers[speaker]).items() if key == "metadata"]

    def role_settings(self, speaker: str) -> dict[str, Any]:
        grand = self.speakers[speaker].grand or self.config.roles.grand
        return self.config.roles.part(RoleSettings) | {"grand": grand}

    def scale(self, feature: str, *, with_matched: bool = False) -> dict[str, Any]:
        """`matched` only places cut points, so changing it retrains nothing."""
        scale = self.config.continuum.features[feature].part(Scale)
        return scale if with_matched else scale | {"matched": []}

    def scales(self, corpus: str) -> dict[str, dict[str, Any]]:
        return {feature: self.scale(feature, with_matched=True) for feature in self.features[corpus]}

    def parameters(self, corpus: str, feature: str, system: str) -> dict[str, Any]:
        return self.config.continuum.parameters(feature, system, self.corpora[corpus].front_end)

    def encoder_files(self, corpus: str) -> list[str]:
        encoder = self.corpora[corpus].front_end
        return [encoder.model] if encoder and Path(encoder.model).is_dir() else []

    def models_scoring(self, speaker: str) -> list[str]:
        """The models that give scores, and their descriptions, of the corpus that the speaker is `scored_by`."""
        corpus = str(self.speakers[speaker].scored_by)
        paths = []
        for feature, system in product(self.features[corpus], SCORING):
            for pattern in (layout.MODEL, layout.MODEL_DESCRIPTION):
                paths += self.paths(pattern, corpus=corpus, feature=feature, system=system)
        return paths

    def grid(self, corpus: str, feature: str, system: str) -> dict[str, dict[str, float]]:
        """The grid points by name; none unless the grid varies one of the system's parameters."""
        defaults = self.parameters(corpus, feature, system)
        grid = dict(self.config.continuum.grid)
        if not any(grid[key] for key in defaults):
            return {}
        choices = [grid[key] or [default] for key, default in defaults.items()]
        points = [dict(zip(defaults, values, strict=True)) for values in product(*choices)]
        return {"_".join(f"{key}{value}" for key, value in point.items()): point for point in points}

    def published_subject(self, entry: Origin) -> str | None:
        """Which of the papers' speakers or corpora the entry says it is, if any."""
        return None if is_demo(entry.source) else (entry.published or entry.name).casefold()

    def config_without_secrets(self) -> dict[str, Any]:
        shown = self.config.model_dump(mode="json")
        for entry in [*shown["speakers"], *shown["corpora"]]:
            entry["source"] = without_secrets(entry["source"])
        return shown

    def inputs(self) -> list[dict[str, str]]:
        """For the report: each entry's source, with the result that has its checksum, and its other files."""
        rows = []
        for entry in self.config.entries:
            rows.append({"for": entry.name, "input": without_secrets(entry.source), "result": source_name(entry)})
            for key, path in user_files(entry).items():
                rows.append({"for": entry.name, "input": f"{key}: {getattr(entry, key)}", "file": path})
        return rows

    def secret_environment(self) -> dict[str, str]:
        """URLs reach their jobs in the environment, because Snakemake stores and shows a job's parameters."""
        return {url_variable(key): entry.source for key, entry in self.sources.items() if is_url(entry.source)}


def is_local(source: str) -> bool:
    return not (is_url(source) or is_demo(source))


def user_files(entry: Speaker | Corpus) -> dict[str, str]:
    """The paths of the files that an entry names besides its source, by their keys."""
    paths = {"labels": entry.labels, "corrections": entry.corrections, "pronunciations": entry.pronunciations}
    paths["metadata"] = entry.metadata and str(table_path("metadata", entry.metadata))
    if isinstance(entry, Corpus):
        paths["feature_table"] = str(table_path("features", entry.feature_table))
    elif entry.phones:
        paths["phones"] = str(table_path("phones", entry.phones))
    return {key: path for key, path in paths.items() if path}


def source_key(entry: Origin) -> str:
    """Entries that share a source share one fetch."""
    digest = hashlib.sha256(f"{without_login(entry.source)} {entry.sha256}".encode()).hexdigest()[:8]
    name = re.sub(r"[^A-Za-z0-9]+", "-", Path(without_secrets(entry.source)).name).strip("-")[:40]
    return f"{name}-{digest}"


def source_name(entry: Origin) -> str:
    pattern = layout.GENERATED_SOURCE if is_demo(entry.source) else layout.FETCHED_SOURCE
    return pattern.format(source=source_key(entry))


def url_variable(key: str) -> str:
    return "ARTISCOPE_URL_" + key.rpartition("-")[2]
