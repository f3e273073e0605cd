"""The label files below a folder, with each entry of a master label file (MLF) as one more."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from artiscope.corpus.recordings import Folder, folder_of, readable
from artiscope.errors import FileError
from artiscope.formats.htk import read_mlf
from artiscope.formats.lab import is_transcript
from artiscope.formats.labels import LABEL_SUFFIXES, LabelFile
from artiscope.formats.text import numbered_lines, read_text
from artiscope.formats.tiers import TierChoice, holds_prompts


@dataclass(frozen=True, eq=False)
class Candidate:
    """Labels that may be a recording's."""

    file: LabelFile
    place: str  # its path below the folder that was searched
    stem: str
    folder: Folder  # shows whose it is; for an MLF entry, it ends with the folders in the entry's name
    is_timed: bool  # an aligner leaves its untimed input beside its output

    @property
    def suffix(self) -> str:
        """Its file's, in lower case."""
        return self.file.path.suffix.lower()


@dataclass
class LabelIndex:
    by_stem: dict[str, list[Candidate]] = field(default_factory=lambda: defaultdict(list))
    unreadable: dict[Path, FileError] = field(default_factory=dict)  # MLFs, which could be anyone's


def index_labels(root: Path, files: list[Path], tiers: TierChoice) -> LabelIndex:
    """The labels among the files below `root`, by stem."""
    index = LabelIndex()
    words = {_without_suffix(file): file for file in files if file.suffix.lower() == ".wrd"}
    for file in files:
        candidates = []
        if file.suffix.lower() == ".mlf":
            try:
                candidates = _mlf_entries(root, file)
            except FileError as error:
                index.unreadable[file] = error
        elif file.suffix.lower() in LABEL_SUFFIXES:
            label_file = LabelFile(file, words=words.get(_without_suffix(file)))
            stem = readable(file.stem)
            candidates = [Candidate(label_file, _place(root, file), stem, folder_of(file, root), is_timed(file, tiers))]
        for candidate in candidates:
            index.by_stem[candidate.stem.casefold()].append(candidate)
    return index


def _mlf_entries(root: Path, mlf: Path) -> list[Candidate]:
    entries = []
    for name, lines in read_mlf(mlf):
        folder = (*folder_of(mlf, root), *_named_folders(name))
        timed = not is_transcript(lines)
        entries.append(Candidate(LabelFile(mlf, lines), _place(root, mlf), readable(name.stem), folder, timed))
    return entries


def _named_folders(name: PurePosixPath) -> list[str]:
    return [part for part in name.parent.parts if part not in ("*", "/")]


def is_timed(file: Path, tiers: TierChoice) -> bool:
    """False for a transcript or prompts. A file that cannot be read counts, so that its recording is told why."""
    with suppress(FileError):
        if file.suffix.lower() == ".lab":
            return not is_transcript(numbered_lines(read_text(file)))
        if file.suffix.lower() == ".textgrid":
            return not holds_prompts(file, tiers)
    return True


def _place(root: Path, file: Path) -> str:
    return readable(file.relative_to(root).as_posix())


def _without_suffix(file: Path) -> str:
    return str(file.with_suffix("")).casefold()
