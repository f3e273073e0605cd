"""Which of the gestures' results are built, and what their jobs read."""

from artiscope.gestures.outputs import PRAAT_FILES, TRACKS
from artiscope.sources.listing import Reading
from artiscope.support.outputs import Keys
from artiscope.support.settings import Entry, WholeConfig


def is_wanted(config: WholeConfig, pattern: str, keys: Keys) -> bool:
    """The files for Praat and the continuous tracks are large, so they are written on request."""
    return {PRAAT_FILES: config.gestures.praat, TRACKS: config.gestures.tracks}.get(pattern, True)


def landmark_files(speaker: Entry) -> list[Reading]:
    """The user's corrected TextGrids, if there are any."""
    return [Reading(speaker.landmarks, (".textgrid",))] if speaker.landmarks else []
