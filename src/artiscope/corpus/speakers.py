"""The audio files of a corpus, and whose they are. A wrong guess would put one person in both training and test."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import Recording, folder_of, passes, readable
from artiscope.corpus.settings import AudioSettings
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.audio import AUDIO_SUFFIXES

_PARTS = ("train", "test")
_SECOND_SUFFIX = re.compile(f"({'|'.join(map(re.escape, AUDIO_SUFFIXES))})$", re.IGNORECASE)
_SHARE_OF_A_SPLIT = re.compile(
    r"(train(ing)?|test(ing)?|dev(el(opment)?)?|val(id(ation)?)?|eval(uation)?|calibration|held.?out)"
    r"([\W_]*(set|data|clean|other)[\W\d_]*)?",
    re.IGNORECASE,
)
# Tiers that are named for the person who is studied. The interviewer is mostly one person throughout.
_SUBJECT = re.compile(
    r"participant|interviewee|subject|informant|consultant|respondent|speaker|talker|patient|client|guest|caller|child"
    r"|mother|father|parent|student|learner|par|sub|subj|chi|mot|fat",
    re.IGNORECASE,
)
Owners = dict[tuple[Recording, str], Recording]
_NUMBERED_OCCASION = re.compile(r"(session|ses|day|block|batch|part|fold|split|set|take)[\W_]*\d+", re.IGNORECASE)


def find_audio(root: Path, files: list[Path], speaker_folder: int | None, ledger: Ledger) -> list[Recording]:
    """Each audio file as a recording of the speaker whose folder it is in, if any."""
    audio = [file for file in files if file.suffix.lower() in AUDIO_SUFFIXES]
    if not audio:
        raise FileError(
            root, "it holds no audio (WAV, FLAC, AIFF, MP3, OGG or the like)", "Check `source` in the config."
        )
    if speaker_folder is None:
        _require_one_level(root, audio)
    levels_up = speaker_folder or 1
    spellings: dict[str, list[str]] = {}
    recordings = []
    for file in audio:
        folder = folder_of(file, root)
        spelling = readable(folder[-levels_up]) if len(folder) >= levels_up else ""
        known = spellings.setdefault(spelling.strip().casefold(), [])
        if spelling not in known:
            known.append(spelling)
        stem = _SECOND_SUFFIX.sub("", readable(file.stem))
        part = next((name.lower() for name in folder if name.lower() in _PARTS), "")
        recordings.append(Recording(file, folder, stem, speaker=known[0], part=part))
    for known in spellings.values():
        if len(known) > 1:
            ledger.notes.append(f"The folders {listing(known)} count as one speaker, {known[0]}.")
    return recordings


def is_wanted(recording: Recording, tier: str, settings: AudioSettings) -> bool:
    """Whether `speakers` lets through the one whom a recording's tier names, or its folder."""
    homes = [recording.speaker, *([recording.stem] if settings.speaker_by == "file" else [])]
    return passes([tier, *homes, *(f"{home}/{tier}" for home in homes)], settings.speakers)


def name_speakers(root: Path, tiers: Mapping[Recording, Iterable[str]], settings: AudioSettings) -> Owners:
    """For each recording and each speaker that its tiers name: the recording as that speaker's.

    Folders are the speakers, unless the tiers show that a folder has several, or a recording is in none.
    """
    pairs = [(recording, tier) for recording, own in tiers.items() for tier in own]
    by_file = settings.speaker_by == "file"
    homes = {recording: recording.short_name if by_file else recording.speaker for recording in tiers}
    at_home = {(homes[recording], tier.casefold()) for recording, tier in pairs if tier}
    counts = Counter(home for home, _ in at_home)
    subjects = Counter(home for home, tier in at_home if _SUBJECT.fullmatch(tier))
    are_tiers_speakers = "" in counts or max(counts.values(), default=0) > 1
    spellings: dict[str, str] = {}
    named = {}
    for recording, tier in pairs:
        speaker = home = homes[recording]
        is_subject = bool(_SUBJECT.fullmatch(tier))
        if tier and are_tiers_speakers and not (home and is_subject and subjects[home] == 1):
            # A role is somebody else in each folder or file, whereas a name is one person throughout.
            speaker = readable(f"{home}/{tier}" if home and (by_file or is_subject) else tier)
        if not speaker:
            fix = (
                "Give each speaker a folder; check `speaker_folder`. If each file is one person, set `speaker_by: "
                "file`."
            )
            raise FileError(recording.path, "it is not in a speaker's folder", fix)
        named[recording, tier] = replace(recording, speaker=spellings.setdefault(speaker.casefold(), speaker))
    if settings.train or not by_file:
        _require_distinct_people(root, list(named.values()), level_is_stated=settings.speaker_folder is not None)
    return named


def require_known_subjects(root: Path, tiers: Mapping[Recording, Iterable[str]]) -> None:
    """Stop if files outside any speaker's folder share a tier that is named for a role. It may be several people."""
    files = defaultdict(list)
    for recording, own in tiers.items():
        for tier in own:
            if _SUBJECT.fullmatch(tier) and not recording.speaker:
                files[tier.casefold()].append(recording.place)
    for tier, places in files.items():
        if len(places) > 1:
            raise FileError(
                root,
                f"{listing(places, 4)} each have a speaker called {tier.capitalize()}, who may or may not be one "
                "person",
                "If each file has people of its own, set `speaker_by: file`. If it is one person, set `speaker_by: "
                "folder`.",
            )


def _require_distinct_people(root: Path, recordings: list[Recording], *, level_is_stated: bool) -> None:
    """Stop if the folders are not named as speakers are, or a speaker is on both sides of the corpus's split."""
    speakers = list(dict.fromkeys(recording.speaker for recording in recordings))
    shares = [name for name in speakers if _SHARE_OF_A_SPLIT.fullmatch(name)]
    if len(shares) > 1:
        raise FileError(
            root,
            f"the folders {listing(shares)} are shares of a split, not speakers, and one person may be in several",
            "Give each speaker a folder of their own, and set `speaker_folder` to its level.",
        )
    occasions = [name for name in speakers if _NUMBERED_OCCASION.fullmatch(name)]
    if len(occasions) > 1 and not level_is_stated:
        raise FileError(
            root,
            f"the folders {listing(occasions, 6)} do not look like speakers",
            "Give each speaker a folder of their own. If each is a different person, set `speaker_folder: 1`.",
        )
    first_of: dict[str, Recording] = {}
    for recording in recordings:
        first = first_of.setdefault(recording.speaker, recording)
        if first.part != recording.part:
            raise FileError(
                root,
                f"speaker {recording.speaker} is both in and outside {first.part or recording.part}: "
                f"{first.place} and {recording.place}",
                "Move the files, or leave one folder out with `files: {exclude: [...]}`.",
            )


def _require_one_level(root: Path, audio: list[Path]) -> None:
    common = Path(os.path.commonpath([file.parent for file in audio]))
    for file in audio:
        between = file.parent.relative_to(common).parts
        if len([name for name in between if name.lower() not in _PARTS]) > 1:
            raise FileError(
                root,
                f"it is unclear which folder of {file.relative_to(common)} is the speaker's",
                "Set `speaker_folder`: 1 for the folder that holds the file, 2 for the one above.",
            )
