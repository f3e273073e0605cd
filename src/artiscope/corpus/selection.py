"""Which of a source's recordings are to be analysed, under which names, and why the others are not."""

from dataclasses import dataclass, field
from pathlib import Path

from artiscope.corpus.audio_copies import choose_among_twins
from artiscope.corpus.bundled import track_recordings
from artiscope.corpus.ledger import AS_BITE_PLANE, BY_FILES, Ledger
from artiscope.corpus.recordings import (
    Recording,
    matches,
    name_recordings,
    passes,
    warn_of_idle_patterns,
)
from artiscope.corpus.settings import AudioSettings, Filter, SpeakerLabelSettings
from artiscope.corpus.source_files import audio_files, track_files, track_suffixes
from artiscope.corpus.speakers import find_audio
from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.csv_track import is_text_track


@dataclass
class Selection:
    root: Path
    files: list[Path]
    takes: list[Recording]  # every recording of speech, chosen or not
    chosen: dict[str, Recording]  # by name, in order
    ledger: Ledger
    bite_plate: Recording | None = None
    left_out: dict[str, Recording] = field(default_factory=dict)
    is_given: bool = False  # whether the recordings were named one by one, and are no corpus
    _names: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._names = {name.casefold() for name in self.chosen}

    def leave_out(self, short_name: str, place: str, reason: str) -> str:
        """List something that was not chosen, by its path if its short name is taken. Returns the name used."""
        name = place if short_name.casefold() in self._names else short_name
        while name.casefold() in self._names:
            name += " (another)"
        self._names.add(name.casefold())
        self.ledger.excluded[name] = reason
        return name

    def leave_out_recording(self, recording: Recording, reason: str) -> None:
        """The same, for a recording."""
        self.left_out[self.leave_out(recording.short_name, recording.place, reason)] = recording


def select_tracks(root: Path, settings: SpeakerLabelSettings, bite_recording: str | None, ledger: Ledger) -> Selection:
    """The tracks below `root` that the config chooses. A bite plate's is kept apart."""
    files = track_files(root, settings).files()
    suffixes = track_suffixes(settings)
    paths = [file for file in files if file.suffix.lower() in suffixes]
    paths = [path for path in paths if path.suffix.lower() != ".txt" or is_text_track(path)]
    tracks = track_recordings(root, paths, files)
    if not tracks:
        raise FileError(
            root,
            f"it holds no tracks ({listing(suffixes)})",
            "Check `source` in the config. For .npy files set `columns` and `track_rate`, and for Carstens's .txt "
            "files `track_rate`. For ultrasound from AAA, set `preset: aaa-dlc`.",
        )
    bite_plate = _bite_plate(root, tracks, bite_recording, ledger.subject) if bite_recording else None
    takes = [track for track in tracks if track is not bite_plate]
    wanted = _filtered(takes, settings.files, ledger)
    selection = Selection(root, files, takes, name_recordings(wanted, root, ledger.subject), ledger, bite_plate)
    if bite_plate:
        selection.leave_out_recording(bite_plate, AS_BITE_PLANE)
    _list_unwanted(selection, wanted)
    return selection


def select_audio(root: Path, settings: AudioSettings, ledger: Ledger) -> Selection:
    """The audio below `root` that the config chooses, with one file for each utterance."""
    files = audio_files(root).files()
    takes = find_audio(root, files, settings.speaker_folder, ledger)
    wanted = _filtered(takes, settings.files, ledger)
    chosen, reasons = choose_among_twins(wanted, settings.audio_channel)
    selection = Selection(root, files, takes, name_recordings(chosen, root, ledger.subject), ledger)
    for twin, reason in reasons.items():
        selection.leave_out_recording(twin, reason)
    _list_unwanted(selection, wanted)
    return selection


def _bite_plate(root: Path, tracks: list[Recording], pattern: str, subject: str) -> Recording:
    found = [track for track in tracks if matches(track.spellings, [pattern])]
    if len(found) != 1:
        raise ArtiscopeError(
            f"{root}: for '{subject}', {len(found)} tracks match `bite_plane.recording` "
            f"({listing((track.place for track in found), 6)}). Give the name or path of one."
        )
    return found[0]


def _filtered(takes: list[Recording], rule: Filter, ledger: Ledger) -> list[Recording]:
    warn_of_idle_patterns("files", rule, [text for take in takes for text in take.spellings], ledger)
    return [take for take in takes if passes(take.spellings, rule)]


def _list_unwanted(selection: Selection, wanted: list[Recording]) -> None:
    """Files with one folder and stem are one utterance in several formats, which is lost only if they all are."""
    accounted_for = {(take.folder, take.key) for take in wanted}
    for take in selection.takes:
        if (take.folder, take.key) not in accounted_for:
            accounted_for.add((take.folder, take.key))
            selection.leave_out_recording(take, BY_FILES)
