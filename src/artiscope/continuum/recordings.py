"""The audio files of a corpus, and whose they are."""

import os
import re
from pathlib import Path

from artiscope.errors import FileError, listing
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.labelling.ledger import Ledger
from artiscope.labelling.pairing import Recording, stem_of

_PARTS = ("train", "test")
_SECOND_SUFFIX = re.compile(f"({'|'.join(map(re.escape, AUDIO_SUFFIXES))})$", re.IGNORECASE)


def find_audio(
    root: Path, files: list[Path], speaker_folder: int | None, ledger: Ledger
) -> tuple[list[Recording], dict[str, str]]:
    """The recordings, named `<speaker>/<stem>`, and for each speaker in a TRAIN or TEST folder, which."""
    audio = sorted((file for file in files if file.suffix.lower() in AUDIO_SUFFIXES), key=lambda file: len(file.name))
    if not audio:
        raise FileError(root, f"it holds no audio ({listing(AUDIO_SUFFIXES)})", "Check `source` in the config.")
    if speaker_folder is None:
        _require_one_level(root, audio)
    recordings: dict[tuple[str, str], Recording] = {}
    parts: dict[str, str] = {}
    for file in audio:
        folders = file.relative_to(root).parts[:-1]
        if len(folders) < (speaker_folder or 1):
            raise FileError(
                file, "it is not in a speaker's folder", "Give each speaker a folder; check `speaker_folder`."
            )
        speaker, stem = folders[-(speaker_folder or 1)], _SECOND_SUFFIX.sub("", stem_of(file))
        part = next((folder.lower() for folder in folders if folder.lower() in _PARTS), "")
        if parts.setdefault(speaker, part) != part:
            raise FileError(
                root, f"speaker {speaker} is both in and outside {part or parts[speaker]}", "Move the files."
            )
        first = recordings.setdefault((str(file.parent), stem.casefold()), Recording(f"{speaker}/{stem}", file))
        if first.path != file:
            ledger.excluded[f"{speaker}/{file.name}"] = f"another copy of {first.path.name}"
    return list(recordings.values()), parts


def _require_one_level(root: Path, audio: list[Path]) -> None:
    """Guessing the wrong level would put one person among both the training and the test speakers."""
    common = Path(os.path.commonpath([file.parent for file in audio]))
    for file in audio:
        if len([part for part in file.parent.relative_to(common).parts if part.lower() not in _PARTS]) > 1:
            raise FileError(
                root,
                f"it is unclear which folder of {file.relative_to(common)} is the speaker's",
                "Set `speaker_folder`: 1 for the folder that holds the file, 2 for the one above.",
            )
