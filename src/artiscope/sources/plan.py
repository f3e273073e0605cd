"""Which sources a config has, and which speakers and corpora share one."""

import hashlib
import re
from pathlib import Path

from artiscope.config import Entry
from artiscope.sources.addresses import is_demo, is_folder, is_local, is_url, without_login, without_secrets

FETCHED_SOURCE = "sources/fetched/{source}"
GENERATED_SOURCE = "sources/generated/{source}"


class Sources:
    """A source's key names its job and its folder. It does not depend on how a path is spelt."""

    def __init__(self, entries: list[Entry]) -> None:
        self.by_key: dict[str, Entry] = {}
        self._key_of: dict[int, str] = {}
        keys: dict[str, str] = {}
        for entry in entries:
            if _identity(entry) not in keys:
                key = _key(entry)
                # Another source may have the same name, and some disks do not tell letter cases apart.
                while key.casefold() in map(str.casefold, self.by_key):
                    key += f"-{entry.name}"
                keys[_identity(entry)] = key
                self.by_key[key] = entry
            self._key_of[id(entry)] = keys[_identity(entry)]

    def result_of(self, entry: Entry) -> str:
        """The folder below `results_dir` that stands for the entry's source."""
        pattern = GENERATED_SOURCE if is_demo(entry.source) else FETCHED_SOURCE
        return pattern.format(source=self._key_of[id(entry)])

    def secret_environment(self) -> dict[str, str]:
        """URLs reach their jobs in the environment, because Snakemake stores and shows a job's parameters."""
        return {url_variable(key): entry.source for key, entry in self.by_key.items() if is_url(entry.source)}


def url_variable(key: str) -> str:
    """The environment variable that holds a source's whole URL."""
    return "ARTISCOPE_URL_" + key.rpartition("-")[2]


def _key(entry: Entry) -> str:
    if is_folder(entry.source):
        return entry.name
    if is_local(entry.source):
        return _plain_name(Path(entry.source).resolve().name)
    digest = hashlib.sha256(_identity(entry).encode()).hexdigest()[:8]
    return _plain_name(Path(without_secrets(entry.source)).name) + "-" + digest


def _identity(entry: Entry) -> str:
    if is_folder(entry.source):
        # Nothing is unpacked, so there is nothing to share.
        return f"{type(entry).__name__} {entry.name}"
    place = Path(entry.source).resolve() if is_local(entry.source) else without_login(entry.source)
    return f"{place} {entry.sha256}"


def _plain_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40] or "source"
