"""Other files of a recording's stem: the audio of a track, or a transcript."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from artiscope.corpus.pairing import closeness
from artiscope.corpus.recordings import Recording, folder_of, readable
from artiscope.corpus.selection import Selection
from artiscope.english import listing
from artiscope.errors import FileError


class Companions:
    """Where recordings share a stem, a file goes with those whose folder is closest to its own, as labels do."""

    def __init__(self, selection: Selection, suffixes: Sequence[str]) -> None:
        self._root = selection.root
        self._suffixes = list(suffixes)
        self._files: dict[str, list[Path]] = defaultdict(list)
        for file in selection.files:
            if file.suffix.lower() in suffixes:
                self._files[readable(file.stem).casefold()].append(file)
        self._namesakes: dict[str, list[Recording]] = defaultdict(list)
        for take in selection.takes:
            self._namesakes[take.key].append(take)
        self._chosen = set(selection.chosen.values())

    def of(self, recording: Recording, *, may_be_shared: bool) -> list[Path]:
        """Those in the one closest folder, in the order of the suffixes."""
        files = self._files.get(recording.key, [])
        beside = [file for file in files if file.parent == recording.path.parent]
        own = beside or [file for file in files if self._goes_with(file, recording, may_be_shared)]
        ranks = {file: closeness(folder_of(file, self._root), recording.folder) for file in own}
        nearest = [file for file in own if ranks[file] == max(ranks.values())]
        if len({file.parent for file in nearest}) > 1:
            places = listing(readable(file.relative_to(self._root).as_posix()) for file in nearest)
            raise FileError(recording.path, f"it is unclear which of {places} is its own", "Keep one of them.")
        return sorted(nearest, key=lambda file: self._suffixes.index(file.suffix.lower()))

    def _goes_with(self, file: Path, recording: Recording, may_be_shared: bool) -> bool:
        folder = folder_of(file, self._root)
        own = closeness(folder, recording.folder)
        for rival in self._namesakes[recording.key]:
            if rival.folder != recording.folder:
                theirs = closeness(folder, rival.folder)
                if theirs > own or (theirs == own and not may_be_shared and rival in self._chosen):
                    return False
        return True


def audio_of(track: Recording, sounds: Companions) -> Path:
    """A track's audio file; or an MVIEW file itself, which holds its own."""
    if found := sounds.of(track, may_be_shared=False):
        return found[0]
    if track.path.suffix.lower() == ".mat":
        return track.path
    raise FileError(track.path, "it has no audio", "Add a WAV file, or other audio, of the same stem.")
