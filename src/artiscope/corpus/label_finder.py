"""Where a recording's labels come from: the `labels` folder if it has them, or else the source, or else the aligner."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from artiscope.corpus.label_files import Candidate, LabelIndex, index_labels
from artiscope.corpus.pairing import Pairing
from artiscope.corpus.recordings import Recording, readable
from artiscope.corpus.selection import Selection
from artiscope.corpus.source_files import label_files
from artiscope.corpus.tables import path_in, stored_path
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile
from artiscope.formats.mview import has_mview_labels
from artiscope.formats.text import require_present

# Stands for a `labels` folder without subfolders, which is no closer to the source's top than to any other folder.
_ELSEWHERE = ("",)


class Aligned:
    """The aligner's folder, and its table of the recordings that it tried."""

    def __init__(self, folder: Path, table: pd.DataFrame) -> None:
        self._folder = folder
        self._rows = {row.recording: row for row in table.itertuples()}

    def labels_of(self, recording: Recording, root: Path) -> LabelFile | None:
        """None if the aligner did not try the recording. Raises `FileError` if it tried and failed."""
        row = self._rows.get(stored_path(recording.path, root))
        if row and row.reason:
            problem, _, fix = row.reason.partition(": ")[2].rpartition(". ")
            raise FileError(recording.path, problem, fix)
        return LabelFile(path_in(self._folder, row.textgrid)) if row else None

    def summary(self) -> list[str]:
        """A note that the labels are automatic, if any are."""
        count = sum(not row.reason for row in self._rows.values())
        text = (
            f"The labels of {count} recordings are from forced alignment (pocketsphinx, American English), and nobody "
            "has checked them. To correct them in Praat, copy the folder from labels/ and name the copy in `labels`."
        )
        return [text] if count else []


class LabelFinder:
    def __init__(self, selection: Selection, replacements: str | None, aligned: Aligned | None = None) -> None:
        self._selection = selection
        self._aligned = aligned
        self._indexes = [index_labels(selection.root, selection.files)]
        if replacements:
            self._indexes.insert(0, _replacement_index(Path(replacements), selection.takes))
        chosen = list(selection.chosen.values())
        self._pairings = [
            Pairing(index, selection.takes, chosen, root=selection.root, subject=selection.ledger.subject)
            for index in self._indexes
        ]

    def labels_of(self, recording: Recording) -> LabelFile:
        """Raises `FileError`, with the reason, if the recording has none."""
        # The aligner has tried only the recordings that have no others.
        if self._aligned and (file := self._aligned.labels_of(recording, self._selection.root)):
            return file
        if file := self._given_labels(recording):
            return file
        raise self._pairings[-1].why_unlabelled(recording)

    def has_none(self, recording: Recording) -> bool:
        """False, too, if its labels are damaged or in doubt, which the user should hear of."""
        try:
            file = self._given_labels(recording)
            return file is None or (file.path == recording.path and not has_mview_labels(file.path))
        except FileError:
            return False

    def _given_labels(self, recording: Recording) -> LabelFile | None:
        for pairing in self._pairings:
            if candidate := pairing.labels_of(recording):
                return candidate.file
        return None

    def list_unused(self) -> None:
        """Put label files that cannot be read, or whose recording is missing, in the ledger."""
        selection = self._selection
        for index, pairing in zip(self._indexes, self._pairings, strict=True):
            for path, error in index.unreadable.items():
                selection.ledger.warn(f"Not used: {readable(error.reason)}")
                selection.leave_out(readable(path.name), readable(str(path.relative_to(selection.root))), error.reason)
            self._list_orphans(index, list(pairing.orphans()))

    def _list_orphans(self, index: LabelIndex, orphans: list[Candidate]) -> None:
        selection = self._selection
        entries = Counter(candidate.place for candidates in index.by_stem.values() for candidate in candidates)
        orphaned = Counter(orphan.place for orphan in orphans if orphan.suffix == ".mlf")
        unrelated = [place for place, count in orphaned.items() if count == entries[place]]
        selection.ledger.notes += [f"{place} is not used: it names none of the recordings." for place in unrelated]

        speakers = {take.speaker.casefold(): take.speaker for take in selection.takes}
        listed = {(selection.bite_plate.folder, selection.bite_plate.key)} if selection.bite_plate else set()
        for orphan in orphans:
            key = (orphan.folder, orphan.stem.casefold())
            if orphan.place in unrelated or key in listed:
                continue
            listed.add(key)
            owners = [speakers[name.casefold()] for name in orphan.folder if name and name.casefold() in speakers]
            short_name = "/".join([*owners[-1:], orphan.stem])
            reason = f"{readable(orphan.file.path.name)} has labels for it, but there is no recording"
            selection.leave_out(short_name, readable("/".join([*orphan.folder, orphan.stem])).lstrip("/"), reason)


def _replacement_index(folder: Path, takes: list[Recording]) -> LabelIndex:
    """Whatever is amiss here stops the run, since the source's own labels would silently take its place."""
    files = label_files(folder).files()
    for file in files:
        if not file.suffix:
            require_present(file)
    index = index_labels(folder, files)
    for error in index.unreadable.values():
        raise error
    if not any(take.key in index.by_stem for take in takes):
        raise FileError(folder, "no label file here is named as a recording is", "Check `labels`.")
    if not any(candidate.folder for candidates in index.by_stem.values() for candidate in candidates):
        for stem, candidates in index.by_stem.items():
            index.by_stem[stem] = [replace(candidate, folder=_ELSEWHERE) for candidate in candidates]
    return index
