"""The recordings of a source, which of them the config chooses, and a name for each that no other has."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import Filter
from artiscope.english import listing
from artiscope.errors import ArtiscopeError

Folder = tuple[str, ...]  # the names of the folders from the source's top down


@dataclass(frozen=True)
class Recording:
    path: Path
    folder: Folder
    stem: str
    speaker: str = ""  # in an audio corpus
    part: str = ""  # "train" or "test", if the folders of an audio corpus say so
    member: str = ""  # which of a table's recordings it is, if that holds many
    is_stretch: bool = False  # whether its track may cover only a stretch of what was recorded

    @property
    def key(self) -> str:
        """What it has in common with its label file."""
        return self.stem.casefold()

    @property
    def short_name(self) -> str:
        """Its stem, after its speaker's name in an audio corpus."""
        return f"{self.speaker}/{self.stem}" if self.speaker else self.stem

    @property
    def place(self) -> str:
        """Its path in the source."""
        return readable("/".join([*self.folder, self.stem if self.member else self.path.name]))

    @property
    def spellings(self) -> list[str]:
        """What a user may call it."""
        without_suffix = readable("/".join([*self.folder, self.stem]))
        return [self.stem, self.short_name, readable(self.path.name), without_suffix, self.place]


def readable(name: str) -> str:
    """A file's name as tables show it: letters composed, and control characters or stray bytes spelt out."""
    composed = unicodedata.normalize("NFC", name)
    return "".join(ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") else char for char in composed)


def folder_of(path: Path, root: Path) -> Folder:
    """The folders from `root` down to the file."""
    return path.relative_to(root).parts[:-1]


def natural_key(name: str) -> list[str | int]:
    """Sorts take2 before take10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def matches(texts: Iterable[str], patterns: Iterable[str]) -> bool:
    """Whether any of the texts fits any of the patterns, in any letter case."""
    folded = [pattern.casefold() for pattern in patterns]
    return any(text == pattern or fnmatchcase(text, pattern) for text in map(str.casefold, texts) for pattern in folded)


def passes(texts: list[str], rule: Filter) -> bool:
    """Whether the filter lets through something that is known by those texts."""
    return (not rule.include or matches(texts, rule.include)) and not matches(texts, rule.exclude)


def warn_of_idle_patterns(key: str, rule: Filter, texts: list[str], ledger: Ledger) -> None:
    """Warn of each pattern under the config's `key` that fits none of the texts."""
    for part, patterns in (("include", rule.include), ("exclude", rule.exclude)):
        if idle := [pattern for pattern in patterns if not matches(texts, [pattern])]:
            ledger.warn(f"`{key}.{part}` lists {listing(idle)}, which matches nothing.")


def name_recordings(recordings: list[Recording], root: Path, subject: str) -> dict[str, Recording]:
    """By name, in order. A name is the stem; if a speaker's stems repeat, the folders that tell them apart lead it."""
    by_speaker: dict[str, list[Recording]] = defaultdict(list)
    for recording in recordings:
        by_speaker[recording.speaker].append(recording)
    named: dict[str, Recording] = {}
    for speaker, own in by_speaker.items():
        stems_repeat = len({recording.key for recording in own}) < len(own)
        common_depth = len(os.path.commonprefix([recording.folder for recording in own]))  # noqa: RUF071
        for recording in own:
            folders = recording.folder[common_depth:] if stems_repeat else ()
            name = readable(PurePosixPath(speaker, *folders).joinpath(recording.stem).as_posix())
            if name in named:
                raise shared_name_error(root, subject, [named[name], recording])
            named[name] = recording
    return {name: named[name] for name in sorted(named, key=natural_key)}


def shared_name_error(root: Path, subject: str, recordings: list[Recording], detail: str = "") -> ArtiscopeError:
    """The error for recordings that cannot be told apart by name."""
    places = listing((recording.place for recording in recordings), 6)
    return ArtiscopeError(
        f"{root}: recordings of '{subject}' share a name{detail}: {places}. Choose among them with "
        "`files: {include: [...]}`. If they are different takes, put each one's own labels beside it."
    )
