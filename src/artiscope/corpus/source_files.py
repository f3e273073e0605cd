"""Which of a folder's files are read. The others, such as notes and thumbnails, have no part in any result."""

from artiscope.corpus.settings import SpeakerLabelSettings
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.formats.labels import LABEL_SUFFIXES
from artiscope.formats.tracks import TRACK_SUFFIXES
from artiscope.sources.listing import Reading
from artiscope.support.files import StrPath

TRANSCRIPT_SUFFIXES = (".txt", ".lab")
_LABELS = (*LABEL_SUFFIXES, ".wrd")
ANY_SUFFIX = (*TRACK_SUFFIXES, *AUDIO_SUFFIXES, *_LABELS, *TRANSCRIPT_SUFFIXES)


def track_suffixes(settings: SpeakerLabelSettings) -> list[str]:
    """Labs keep all sorts of things in .npy and .txt files, so those are tracks only if the config describes them."""
    suffixes = [suffix for suffix in TRACK_SUFFIXES if suffix != ".npy" or settings.columns]
    return [*suffixes, ".txt"] if settings.text_tracks or (settings.track_rate and not settings.columns) else suffixes


def track_files(root: StrPath, settings: SpeakerLabelSettings) -> Reading:
    """Tracks and labels, with the audio and transcripts of their stems."""
    # The config's own tables may lie among the tracks, and share their suffix.
    tables = tuple(table for table in (settings.metadata, settings.corrections, settings.phones) if table)
    return Reading(str(root), (*track_suffixes(settings), *_LABELS), (*AUDIO_SUFFIXES, *TRANSCRIPT_SUFFIXES), tables)


def audio_files(root: StrPath) -> Reading:
    """Audio and labels, with the transcripts of their stems."""
    return Reading(str(root), (*AUDIO_SUFFIXES, *_LABELS), TRANSCRIPT_SUFFIXES)


def label_files(folder: StrPath) -> Reading:
    """Those of a folder of labels."""
    return Reading(str(folder), _LABELS)
