"""One recording's labels as they are written, for each speaker in it who is analysed."""

from collections.abc import Callable
from typing import NamedTuple

from artiscope.corpus.channels import own_channels
from artiscope.corpus.given import name_given_speakers
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.media import Extent
from artiscope.corpus.recordings import Recording, warn_of_idle_patterns
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings, LabelSettings, SpeakerLabelSettings
from artiscope.corpus.speakers import Owners, is_wanted, name_speakers, require_known_subjects
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.turns import speech_of, without_crosstalk
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile, read_labels, read_speakers
from artiscope.formats.records import Labels
from artiscope.formats.tiers import other_turns


class Read(NamedTuple):
    file: LabelFile
    extent: Extent
    speakers: dict[str, Labels]  # by the names of their tiers
    channels: dict[str, int | None]
    crosstalk: int = 0  # the phones that are lost to it


def corpus_speakers(selection: Selection, settings: AudioSettings, finder: LabelFinder) -> Owners:
    """Whose each recording and tier of an audio corpus is, for those who are analysed. It needs no alignment."""
    tiers = {recording: finder.tier_speakers(recording) for recording in selection.chosen.values()}
    tiers = {each: [tier for tier in own if is_wanted(each, tier, settings)] for each, own in tiers.items()}
    if settings.speaker_by is None:
        require_known_subjects(selection.root, tiers)
    if selection.is_given:
        return name_given_speakers(tiers, settings)
    if any(map(any, tiers.values())) and settings.speaker_by != "file":
        # Where TextGrids name the speakers, a file outside the folders that has none is only left out.
        tiers = {recording: own for recording, own in tiers.items() if recording.speaker or any(own)}
    return name_speakers(selection.root, tiers, settings)


def unwanted_recordings(selection: Selection, settings: AudioSettings, finder: LabelFinder) -> set[Recording]:
    """Those in which `speakers` leaves nobody."""
    return {
        recording
        for recording in selection.chosen.values()
        if not any(is_wanted(recording, tier, settings) for tier in finder.tier_speakers(recording))
    }


def warn_of_idle_speakers(selection: Selection, settings: AudioSettings, finder: LabelFinder) -> None:
    """A misspelt name would leave the interviewer in."""
    if settings.speakers.include or settings.speakers.exclude:
        names = [
            name
            for each in selection.chosen.values()
            for tier in finder.tier_speakers(each)
            for name in (tier, each.speaker, each.stem, f"{each.speaker}/{tier}", f"{each.stem}/{tier}")
        ]
        warn_of_idle_patterns("speakers", settings.speakers, names, selection.ledger)


def read_recording(
    recording: Recording, file: LabelFile, measure: Callable[[Recording], Extent], settings: LabelSettings, subject: str
) -> Read:
    """Raises `FileError` if the recording or its labels cannot be used. Tracks are of one speaker."""
    extent = measure(recording)
    options = {"phone_tier": settings.phone_tier, "label_rate": settings.label_rate, "audio_rate": extent.audio_rate}
    if isinstance(settings, SpeakerLabelSettings):
        labels = read_labels(file, subject, word_tier=settings.word_tier, **options)
        if (settings.words.include or settings.words.exclude) and labels.words is None:
            raise FileError(file.path, "it has no word tier for the `words` filter", "Set `word_tier` to its name.")
        return Read(file, extent, {"": labels}, {"": None})

    assert isinstance(settings, AudioSettings)
    spelling = Spelling(settings)
    everyone = read_speakers(file, **options)  # type: ignore[arg-type]
    speech = {tier: speech_of(labels.phones, spelling) for tier, labels in everyone.items()}
    if file.path.suffix.lower() == ".textgrid":
        speech |= {name: speech_of(turns, spelling) for name, turns in other_turns(file.path, speech).items()}
    wanted = {tier: labels for tier, labels in everyone.items() if is_wanted(recording, tier, settings)}
    speakers, crosstalk = without_crosstalk(wanted, speech)
    return Read(file, extent, speakers, own_channels(recording.path, speech, wanted, settings.audio_channel), crosstalk)
