"""Choosing recordings, and finding each one's label file."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from artiscope.config import Filter
from artiscope.errors import ArtiscopeError, FileError, listing
from artiscope.formats.lab import read_mlf
from artiscope.formats.labels import LABEL_SUFFIXES, LabelFile
from artiscope.labelling.ledger import Ledger


@dataclass(frozen=True)
class Recording:
    name: str  # the stem, after "<speaker>/" in an audio corpus
    path: Path

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2].casefold()

    def spellings(self, root: Path) -> list[str]:
        """What a pattern in the config may match."""
        return [self.stem, self.name, self.path.name, self.path.relative_to(root).as_posix()]


def stem_of(path: Path) -> str:
    return unicodedata.normalize("NFC", path.stem)


def natural_key(name: str) -> list[str | int]:
    """Sorts take2 before take10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def matches(texts: Iterable[str], patterns: Iterable[str]) -> bool:
    folded = [pattern.casefold() for pattern in patterns]
    return any(text == pattern or fnmatchcase(text, pattern) for text in map(str.casefold, texts) for pattern in folded)


def passes(texts: list[str], rule: Filter) -> bool:
    return (not rule.include or matches(texts, rule.include)) and not matches(texts, rule.exclude)


def warn_of_idle_patterns(key: str, rule: Filter, texts: list[str], ledger: Ledger) -> None:
    for part, patterns in (("include", rule.include), ("exclude", rule.exclude)):
        if idle := [pattern for pattern in patterns if not matches(texts, [pattern])]:
            ledger.warn(f"`{key}.{part}` lists {listing(idle)}, which matches nothing.")


def filter_recordings(recordings: list[Recording], root: Path, rule: Filter, ledger: Ledger) -> list[Recording]:
    warn_of_idle_patterns("files", rule, [text for r in recordings for text in r.spellings(root)], ledger)
    chosen = [recording for recording in recordings if passes(recording.spellings(root), rule)]
    names = Counter(recording.name.casefold() for recording in chosen)
    if twins := [r.path.relative_to(root) for r in chosen if names[r.name.casefold()] > 1]:
        raise ArtiscopeError(
            f"{root}: recordings of '{ledger.subject}' share a name: {listing(sorted(twins, key=stem_of), 6)}. "
            "Rename them, or choose among them with `files: {include: [...]}`."
        )
    for recording in recordings:
        if recording.name.casefold() not in names:
            ledger.excluded[recording.name] = "left out by the `files` setting"
    return sorted(chosen, key=lambda recording: natural_key(recording.name))


class LabelIndex:
    """The label files of one folder, by stem."""

    def __init__(self, files: list[Path]) -> None:
        words = {str(file.with_suffix("")).casefold(): file for file in files if file.suffix.lower() == ".wrd"}
        # With each file, the folder that shows whose it is: for an MLF entry, the one in its name.
        self.by_stem: dict[str, list[tuple[LabelFile, Path]]] = defaultdict(list)
        for file in files:
            if file.suffix.lower() == ".mlf":
                for name, lines in read_mlf(file):
                    self.by_stem[name.stem.casefold()].append((LabelFile(file, lines), file.parent / name.parent))
            elif file.suffix.lower() in LABEL_SUFFIXES:
                label_file = LabelFile(file, words=words.get(str(file.with_suffix("")).casefold()))
                self.by_stem[stem_of(file).casefold()].append((label_file, file.parent))

    def find(self, recording: Recording, *, stem_is_shared: bool) -> LabelFile | None:
        speaker = recording.name.rpartition("/")[0].casefold()
        ranked = sorted(
            (
                ((LABEL_SUFFIXES.index(file.path.suffix.lower()), folder != recording.path.parent), file)
                for file, folder in self.by_stem.get(recording.stem, [])
                if not (speaker and stem_is_shared) or speaker in (part.casefold() for part in folder.parts)
                if file.path.suffix.lower() != ".mat" or file.path == recording.path
            ),
            key=lambda entry: entry[0],
        )
        if len(ranked) > 1 and ranked[0][0] == ranked[1][0]:
            folders = " and ".join(file.path.parent.name for _, file in ranked[:2])
            raise FileError(recording.path, f"it has labels in both {folders}", "Name the folder to use in `labels`.")
        return ranked[0][1] if ranked else None

    def orphans(self, recordings: list[Recording]) -> Iterable[tuple[str, LabelFile]]:
        """Label files whose recording is missing."""
        stems = {recording.stem for recording in recordings}
        places = {(recording.stem, recording.path.parent) for recording in recordings}
        folders = {folder for _, folder in places}
        for stem, files in self.by_stem.items():
            for file, folder in files:
                if stem not in stems:
                    yield (stem if file.mlf_entry else stem_of(file.path)), file
                elif folder in folders and (stem, folder) not in places:
                    yield f"{folder.name}/{stem}", file
