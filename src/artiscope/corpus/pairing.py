"""Finding each recording's own labels.

Labels go with the recording of their stem, at any depth. Where folders of recordings share stems, as `fast/` and
`slow/` do, they are *rivals*, and a folder of labels belongs to the rival that it is closest to: the one that it is,
or else the one whose path has the most words in common with its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from artiscope.corpus.label_files import Candidate, LabelIndex
from artiscope.corpus.recordings import Folder, Recording, readable, shared_name_error
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.labels import LABEL_SUFFIXES, read_labels

Closeness = tuple[bool, int]

_HTK_SUFFIXES = (".lab", ".mlf")
_LEAST_PHONES_PER_WORD = 1.5


class Pairing:
    """The labels of one index, shared out among the recordings `found`, of which `chosen` are to be analysed."""

    def __init__(
        self, index: LabelIndex, found: list[Recording], chosen: list[Recording], *, root: Path, subject: str
    ) -> None:
        self._index = index
        self._root = root
        self._subject = subject
        self._speakers = {recording.speaker.casefold() for recording in found}
        self._rivals = _rival_folders(found)
        self._found = _by_stem(found)
        self._chosen = _by_stem(chosen)
        self._stems_in: dict[Folder, list[str]] = defaultdict(list)
        for recording in found:
            self._stems_in[recording.folder].append(recording.key)
        self._ranking = cache(self._folders_by_closeness)
        self._ties = cache(self._tied_rivals)
        self._alternatives = cache(self._alternative_label_folders)

    def labels_of(self, recording: Recording) -> Candidate | None:
        """Its best timed labels in this index, if any. Raises an error if it is in doubt which are its own."""
        candidates = [candidate for candidate in self._open_to(recording) if candidate.is_timed]
        candidates = _without_word_labels(candidates)
        if not candidates:
            return None
        candidates.sort(key=lambda candidate: _preference(candidate, recording), reverse=True)
        best, *others = candidates
        self._require_no_other_claim(recording, best)
        if others and _preference(others[0], recording) == _preference(best, recording):
            raise FileError(
                recording.path,
                f"it has labels in both {best.place} and {others[0].place}",
                "Name the folder to use in `labels`.",
            )
        return best

    def prompts_of(self, recording: Recording) -> Candidate | None:
        """The closest TextGrid that holds its prompts, if any."""
        grids = [each for each in self._open_to(recording) if each.suffix == ".textgrid" and not each.is_timed]
        best = max(grids, key=lambda candidate: _preference(candidate, recording), default=None)
        if best:
            self._require_no_other_claim(recording, best)
        return best

    def why_unlabelled(self, recording: Recording) -> FileError:
        """The error for a recording that has no labels here."""
        if transcripts := self._open_to(recording):
            problem = f"it has no labels, only a transcript in {transcripts[0].place}"
            return FileError(recording.path, problem, "Give time-aligned phone labels, or set `align: english`.")
        if others := [c for c in self._index.by_stem.get(recording.key, []) if c.is_timed and c.suffix != ".mat"]:
            problem = f"it has no labels: {others[0].place} goes with another folder's recordings"
            return FileError(recording.path, problem, "Add its own, or name the folder to use in `labels`.")
        suffixes = listing(suffix.replace("textgrid", "TextGrid") for suffix in LABEL_SUFFIXES if suffix != ".mat")
        return FileError(
            recording.path,
            "it has no labels",
            f"Add a label file with the same stem ({suffixes}), or a transcript and `align: english`.",
        )

    def orphans(self) -> Iterator[Candidate]:
        """Timed labels, and TextGrids of prompts, whose recording is missing."""
        for stem, candidates in self._index.by_stem.items():
            namesakes = self._found.get(stem, [])
            folders = {recording.folder for recording in namesakes}
            for candidate in candidates:
                has_times = candidate.is_timed or candidate.suffix == ".textgrid"
                if not has_times or candidate.suffix == ".mat" or candidate.folder in folders:
                    continue
                if not any(self._may_own(recording, candidate) for recording in namesakes):
                    yield candidate

    def _open_to(self, recording: Recording) -> list[Candidate]:
        namesakes = self._index.by_stem.get(recording.key, [])
        return [candidate for candidate in namesakes if self._may_own(recording, candidate)]

    def _may_own(self, recording: Recording, candidate: Candidate) -> bool:
        if self._ties(candidate.folder, recording.folder) is None:
            return False
        if candidate.suffix == ".mat":
            return candidate.file.path == recording.path
        named = self._speakers & {readable(name).casefold() for name in candidate.folder}
        return not named or recording.speaker.casefold() in named

    def _require_no_other_claim(self, recording: Recording, labels: Candidate) -> None:
        """Labels that are as close to a rival will do only if they are one set, and one recording is chosen."""
        tied = self._ties(labels.folder, recording.folder)
        if not tied:
            return
        if claimants := [other for other in self._chosen[recording.key] if other.folder in tied]:
            raise shared_name_error(self._root, self._subject, [recording, *claimants], f" and {labels.place}")
        if alternatives := self._alternatives(recording.folder):
            raise FileError(
                recording.path,
                f"other folders have recordings of the same names, and it is unclear which of {listing(alternatives)} "
                "holds this folder's labels",
                "Name the folder to use in `labels`.",
            )

    def _tied_rivals(self, label_folder: Folder, folder: Folder) -> set[Folder] | None:
        """The rivals of `folder` that are as close to the labels; None if one is closer."""
        rivals = self._rivals.get(folder)
        if not rivals or label_folder == folder:
            return set()
        if label_folder in rivals:
            return None
        own = closeness(label_folder, folder)
        tied = set()
        for theirs, other in self._ranking(label_folder):
            if theirs < own:
                break
            if other in rivals:
                if theirs > own:
                    return None
                tied.add(other)
        return tied

    def _folders_by_closeness(self, label_folder: Folder) -> list[tuple[Closeness, Folder]]:
        return sorted(((closeness(label_folder, folder), folder) for folder in self._rivals), reverse=True)

    def _alternative_label_folders(self, folder: Folder) -> list[str]:
        """Folders that each offer labels for one and the same recording in `folder`."""
        for stem in self._stems_in[folder]:
            timed = [c for c in self._index.by_stem.get(stem, []) if c.is_timed and c.suffix != ".mat"]
            offered = {c.folder for c in timed if self._ties(c.folder, folder) is not None}
            if len(offered) > 1:
                return sorted(readable("/".join(each)) or "the top folder" for each in offered)
        return []


def _by_stem(recordings: list[Recording]) -> dict[str, list[Recording]]:
    by_stem = defaultdict(list)
    for recording in recordings:
        by_stem[recording.key].append(recording)
    return by_stem


def _rival_folders(recordings: list[Recording]) -> dict[Folder, set[Folder]]:
    rivals: dict[Folder, set[Folder]] = defaultdict(set)
    for namesakes in _by_stem(recordings).values():
        folders = {recording.folder for recording in namesakes}
        for folder in folders if len(folders) > 1 else ():
            rivals[folder] |= folders
    return {folder: others - {folder} for folder, others in rivals.items()}


def closeness(label_folder: Folder, folder: Folder) -> Closeness:
    """How alike two folders' paths are: whether they are one, and then how many words they share."""
    return label_folder == folder, len(_words(label_folder) & _words(folder))


@cache
def _words(folder: Folder) -> set[str]:
    """The words in a folder's path, and each two neighbours too, so that 1/2 differs from 2/1."""
    words = re.findall(r"[^\W_]+", readable("/".join(folder)).casefold())
    return {*words, *map(" ".join, pairwise(words))}


def _preference(candidate: Candidate, recording: Recording) -> tuple[int, Closeness]:
    return -LABEL_SUFFIXES.index(candidate.suffix), closeness(candidate.folder, recording.folder)


def _without_word_labels(candidates: list[Candidate]) -> list[Candidate]:
    """HTK writes timed words and timed phones in one format. The phones' boundaries include the words'."""
    alike = [candidate for candidate in candidates if candidate.suffix in _HTK_SUFFIXES]
    if len(alike) < 2:
        return candidates
    try:
        ends = {c: {round(segment.end, 3) for segment in read_labels(c.file).phones} for c in alike}
    except FileError:
        return candidates
    words = [
        coarse
        for coarse in alike
        if any(
            ends[coarse] < finer and len(finer) >= _LEAST_PHONES_PER_WORD * len(ends[coarse]) for finer in ends.values()
        )
    ]
    return [candidate for candidate in candidates if candidate not in words]
