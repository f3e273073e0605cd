"""The little that the corpus stage needs to know of a track or a sound."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from artiscope.corpus.audio_copies import sketch
from artiscope.corpus.scrambling import scrambled_seconds
from artiscope.corpus.settings import MatrixSettings
from artiscope.formats.audio import read_audio
from artiscope.formats.matrix import MatrixLayout
from artiscope.formats.tracks import read_track


class Extent(NamedTuple):
    start: float
    end: float
    audio_rate: int | None = None
    scrambled_seconds: float = 0.0
    sketch: np.ndarray | None = None  # see audio_copies.py


def matrix_layout(settings: MatrixSettings) -> MatrixLayout | None:
    """What the config says of bare matrices, if anything."""
    return MatrixLayout(settings.columns, settings.track_rate) if settings.track_rate else None


def track_extent(path: Path, layout: MatrixLayout | None) -> Extent:
    """The times of a track's first and last sample."""
    times = read_track(path, layout).times
    return Extent(float(times[0]), float(times[-1]))


def audio_extent(path: Path, channel: int | None) -> Extent:
    """A sound's length and rate, with what the checks for damage and copies need."""
    sound = read_audio(path, channel)
    outline = sketch(sound) if len(sound.samples) else None
    return Extent(0.0, sound.seconds, sound.rate, scrambled_seconds(*sound), outline)
