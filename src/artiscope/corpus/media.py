"""The little that the corpus stage needs to know of a track or a sound."""

from typing import NamedTuple

import numpy as np

from artiscope.corpus.audio_copies import sketch
from artiscope.corpus.recordings import Recording
from artiscope.corpus.scrambling import scrambled_seconds
from artiscope.corpus.settings import MatrixSettings
from artiscope.formats.audio import Audio, audio_blocks, is_mp3
from artiscope.formats.matrix import MatrixLayout
from artiscope.formats.mp3 import praats_delay, praats_seconds
from artiscope.formats.tracks import read_raw_track

# The checks for copies and for an MP3 file's clock need only a recording's beginning.
_HEAD_SECONDS = 60
_SAME_END_SECONDS = 0.002


class Extent(NamedTuple):
    start: float
    end: float
    audio_rate: int | None = None
    scrambled_seconds: float = 0.0
    sketch: np.ndarray | None = None  # see audio_copies.py
    praats_end: float | None = None  # of an MP3 file
    praats_delay: float = 0.0

    def delay_of(self, textgrid_end: float) -> float:
        """How late a TextGrid's times are. One that was made in Praat ends where Praat's reading of the sound does."""
        if self.praats_end is None:
            return 0.0
        off_praats = abs(textgrid_end - self.praats_end)
        return self.praats_delay if off_praats < min(_SAME_END_SECONDS, abs(textgrid_end - self.end)) else 0.0


def matrix_layout(settings: MatrixSettings) -> MatrixLayout | None:
    """What the config says of bare matrices, if anything."""
    return MatrixLayout(settings.columns, settings.track_rate) if settings.track_rate else None


def track_extent(recording: Recording, layout: MatrixLayout | None) -> Extent:
    """The times of a track's first and last sample."""
    times = read_raw_track(recording.path, layout, (), recording.member).times
    return Extent(float(times[0]), float(times[-1]))


def audio_extent(recording: Recording, channel: int | None) -> Extent:
    """A sound's length and rate, with what the checks for damage and copies need."""
    path = recording.path
    length = 0
    scrambled = 0.0
    first_blocks = []
    for samples, rate in audio_blocks(path, channel or (None if path.suffix.lower() == ".mat" else 1)):
        if length < _HEAD_SECONDS * rate:
            first_blocks.append(samples)
        length += len(samples)
        scrambled += scrambled_seconds(samples, rate)
    head = Audio(np.concatenate(first_blocks)[: _HEAD_SECONDS * rate], rate)
    extent = Extent(0.0, length / rate, rate, scrambled, sketch(head) if length else None)
    if length and is_mp3(path):
        return extent._replace(praats_end=praats_seconds(path), praats_delay=praats_delay(path, *head))
    return extent
