"""Where a recording's labels come from: the `labels` folder if it has them, or else the source, or else the aligner."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from artiscope.corpus.aligned import Aligned
from artiscope.corpus.given import is_on_the_way
from artiscope.corpus.label_files import Candidate, LabelIndex, index_labels
from artiscope.corpus.pairing import Pairing
from artiscope.corpus.recordings import Recording, folder_of, passes, readable
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import LabelSettings
from artiscope.corpus.source_files import label_files
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile, read_speakers, require_no_elan_file
from artiscope.formats.mview import has_mview_labels
from artiscope.formats.text import require_present
from artiscope.formats.tiers import TierChoice, read_prompt_tiers

# Stands for a `labels` folder without subfolders, which is no closer to the source's top than to any other folder.
_ELSEWHERE = ("",)


class LabelFinder:
    def __init__(self, selection: Selection, settings: LabelSettings, *, aligns: bool) -> None:
        self._selection = selection
        self._settings = settings
        self.tiers = TierChoice(settings.phone_tier, settings.prompt_tiers, aligns)
        self.tier_speakers = cache(self._tier_speakers)
        self._indexes = [index_labels(selection.root, selection.files, self.tiers)]
        if settings.labels:
            self._indexes.insert(0, _replacement_index(Path(settings.labels), selection, self.tiers))
        chosen = list(selection.chosen.values())
        self._pairings = [
            Pairing(index, selection.takes, chosen, root=selection.root, subject=selection.ledger.subject)
            for index in self._indexes
        ]
        if settings.labels:
            self._require_replacements_used()

    def labels_of(self, recording: Recording, aligned: Aligned | None) -> LabelFile:
        """Raises `FileError`, with the reason, if the recording has none."""
        # The aligner has tried only the recordings that have no others.
        if aligned and (file := aligned.labels_of(recording, self._selection.root)):
            return file
        if file := self._given_labels(recording):
            return file
        require_no_elan_file(recording.path)
        raise self._pairings[-1].why_unlabelled(recording)

    def prompts_of(self, recording: Recording) -> Path | None:
        """The TextGrid that holds its prompts, if there is one."""
        found = (pairing.prompts_of(recording) for pairing in self._pairings)
        return next((candidate.file.path for candidate in found if candidate), None)

    def _tier_speakers(self, recording: Recording) -> list[str]:
        """Whom its TextGrid of labels or of prompts names, before anything is aligned."""
        with suppress(FileError):
            if file := self._given_labels(recording):
                is_grid = file.path.suffix.lower() == ".textgrid"
                return list(read_speakers(file, phone_tier=self.tiers.phone_tier)) if is_grid else [""]
            if prompts := self.prompts_of(recording):
                return list(read_prompt_tiers(prompts, self.tiers))
        return [""]

    def require_nothing_unread(self, recording: Recording) -> None:
        """For a recording that has no labels, need have none, and is not to be aligned."""
        if textgrid := self.prompts_of(recording):
            raise FileError(textgrid, "it holds prompts, not phones", "To align them, set `align: english`.")
        require_no_elan_file(recording.path)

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

    def _require_replacements_used(self) -> None:
        """A corrected file under a wrong name would be passed over. Other subfolders may be other speakers'."""
        orphans = [orphan for orphan in self._pairings[0].orphans() if orphan.suffix != ".mlf"]
        every_file = [candidate for namesakes in self._indexes[0].by_stem.values() for candidate in namesakes]
        in_use = {candidate.folder for candidate in set(every_file) - set(orphans)}
        owners = {self._selection.ledger.subject, *(take.speaker for take in self._selection.takes)}
        lost = [
            orphan.place
            for orphan in orphans
            if (orphan.folder in in_use or owners & set(orphan.folder))
            and passes([orphan.stem, orphan.place], self._settings.files)
        ]
        if lost:
            raise FileError(
                str(self._settings.labels),
                f"these labels match no recording of '{self._selection.ledger.subject}': {listing(lost, 12)}",
                "Name each as its recording is, or remove it, or list it under `files: {exclude: [...]}`.",
            )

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


def _replacement_index(folder: Path, selection: Selection, tiers: TierChoice) -> LabelIndex:
    """Whatever is amiss here stops the run, since the source's own labels would silently take its place."""
    files = label_files(folder).files()
    if selection.is_given:
        # Only some of the study's recordings are given, so the other subfolders must be other people's.
        homes = {take.folder: take for take in selection.chosen.values()}.values()
        files = [file for file in files if any(is_on_the_way(folder_of(file, folder), take) for take in homes)]
    for file in files:
        if not file.suffix:
            require_present(file)
    index = index_labels(folder, files, tiers)
    for error in index.unreadable.values():
        raise error
    if not any(take.key in index.by_stem for take in selection.takes):
        fix = "Check `labels`. Name the files as the recordings are, and any subfolders as the recordings' folders."
        raise FileError(folder, "no label file here matches a recording", fix)
    if not any(candidate.folder for candidates in index.by_stem.values() for candidate in candidates):
        for stem, candidates in index.by_stem.items():
            index.by_stem[stem] = [replace(candidate, folder=_ELSEWHERE) for candidate in candidates]
    return index
