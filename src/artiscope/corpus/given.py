"""Recordings that are named one by one, as for `artiscope predict`, made into a selection for the corpus stage."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import Folder, Recording, folder_of, readable
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings
from artiscope.corpus.source_files import ANY_SUFFIX
from artiscope.corpus.speakers import Owners
from artiscope.formats.audio import AUDIO_SUFFIXES


def select_given(root: Path, audio: Iterable[Path], is_result: Callable[[Path], bool], ledger: Ledger) -> Selection:
    """Each is named by its path below `root`. Only the files of their stems that lie beside them are read."""

    def recording(path: Path) -> Recording:
        folder = folder_of(path, root)
        return Recording(path, folder, readable(path.stem), speaker=readable("/".join(folder)))

    chosen = {each.short_name: each for each in map(recording, audio)}
    given = {each.path for each in chosen.values()}
    stems = {(each.folder, each.key) for each in chosen.values()}
    homes = sorted({path.parent for path in given if path.parent.is_dir()})
    beside = [recording(file) for home in homes for file in sorted(home.iterdir()) if file.suffix.lower() in ANY_SUFFIX]
    files = [each.path for each in beside if (each.folder, each.key) in stems and not is_result(each.path)]
    others = [each for each in beside if each.path.suffix.lower() in AUDIO_SUFFIXES and each.path not in given]
    return Selection(root, files, [*chosen.values(), *others], chosen, ledger, is_given=True)


def name_given_speakers(tiers: Mapping[Recording, Iterable[str]], settings: AudioSettings) -> Owners:
    """A tier's name is the speaker's. In another folder, or file under `speaker_by: file`, it is somebody else's."""
    owners = {}
    for recording, own in tiers.items():
        home = recording.short_name if settings.speaker_by == "file" else recording.speaker
        for tier in own:
            speaker = "/".join(filter(None, [home, tier])) or recording.path.parent.name
            owners[recording, tier] = replace(recording, speaker=readable(speaker))
    return owners


def is_on_the_way(folder: Folder, recording: Recording) -> bool:
    """Whether a subfolder of labels is named as folders on the recording's path are, and in their order."""
    above = (readable(name).casefold() for name in recording.path.parent.parts)
    return all(readable(name).casefold() in above for name in folder)
