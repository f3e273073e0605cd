"""A checked config, seen as the things to build and the settings that each job depends on."""

import hashlib
import re
from itertools import product
from pathlib import Path
from typing import Any

from artiscope.config import AudioSettings, Config, LabelSettings, Origin, RoleSettings, Scale, SpeakerLabelSettings
from artiscope.continuum.feature_table import corpus_features
from artiscope.resources import shipped, table_path
from artiscope.sources.addresses import is_demo, is_url, without_secrets
from artiscope.sources.listing import change_mark
from artiscope.study.digests import file_digest

SYSTEMS = ("baseline", "extr", "regr")


class Study:
    def __init__(self, config: Config) -> None:
        self.config, self.results = config, Path(config.results_dir)
        self.speakers = {speaker.name: speaker for speaker in config.speakers}
        self.corpora = {corpus.name: corpus for corpus in config.corpora}
        self.features = {corpus.name: corpus_features(corpus, config.continuum.features) for corpus in config.corpora}
        entries: list[Origin] = [*config.speakers, *config.corpora]
        self.sources = {source_key(entry): entry for entry in entries}
        self._fingerprints: dict[str, str] = {}

    def source_folder(self, entry: Origin) -> Path:
        return self.results / "sources" / source_key(entry)

    def fingerprint(self, path: str | None) -> str | None:
        """Taken once, so that a file changed during a run counts as changed for the next."""
        if path is None or is_url(path):
            return None
        if path not in self._fingerprints:
            self._fingerprints[path] = change_mark(Path(path))
        return self._fingerprints[path]

    def label_settings(self, speaker: str) -> dict[str, Any]:
        entry = self.speakers[speaker]
        return {
            "settings": entry.part(SpeakerLabelSettings),
            "bite_recording": entry.bite_plane.recording if entry.bite_plane else None,
            "contents": self._contents(entry, table_path("phones", entry.phones) if entry.phones else None),
        }

    def audio_settings(self, corpus: str) -> dict[str, Any]:
        entry = self.corpora[corpus]
        contents = self._contents(entry, table_path("features", entry.feature_table))
        return {"settings": entry.part(AudioSettings), "contents": contents}

    def _contents(self, entry: LabelSettings, table: Path | None) -> list[str | None]:
        return [self.fingerprint(entry.labels), file_digest(entry.corrections), file_digest(table)]

    def method(self, speaker: str) -> dict[str, Any]:
        return self.config.roles.part(RoleSettings) | {"grand": self.speakers[speaker].grand or self.config.roles.grand}

    def scale(self, feature: str, *, with_matched: bool = False) -> dict[str, Any]:
        """`matched` only places cut points, so changing it retrains nothing."""
        scale = self.config.continuum.features[feature].part(Scale)
        return scale if with_matched else scale | {"matched": []}

    def scales(self, corpus: str) -> dict[str, dict[str, Any]]:
        return {feature: self.scale(feature, with_matched=True) for feature in self.features[corpus]}

    def parameters(self, feature: str, system: str) -> dict[str, float]:
        return dict(getattr(self.config.continuum.features[feature], system))

    def grid(self, feature: str, system: str) -> dict[str, dict[str, float]]:
        """The grid points by name; none unless the grid varies one of the system's parameters."""
        defaults, grid = self.parameters(feature, system), dict(self.config.continuum.grid)
        if not any(grid[key] for key in defaults):
            return {}
        points = [dict(zip(defaults, p, strict=True)) for p in product(*(grid[k] or [v] for k, v in defaults.items()))]
        return {"_".join(f"{key}{value}" for key, value in point.items()): point for point in points}

    def published_subject(self, entry: Origin) -> str | None:
        """Which of the papers' speakers or corpora the entry says it is, if any."""
        return None if is_demo(entry.source) else (entry.published or entry.name).casefold()

    def published_digests(self) -> list[str | None]:
        return [file_digest(path) for path in shipped("published").values()]


def source_key(entry: Origin) -> str:
    """Entries that share a source share one fetch."""
    digest = hashlib.sha256(f"{entry.source} {entry.sha256}".encode()).hexdigest()[:8]
    name = re.sub(r"[^A-Za-z0-9]+", "-", Path(without_secrets(entry.source)).name).strip("-")[:40]
    return f"{'generated' if is_demo(entry.source) else 'fetched'}/{name}-{digest}"
