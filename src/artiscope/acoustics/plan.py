"""The settings and sizes of the jobs that make vectors."""

from pathlib import Path

from artiscope.acoustics.settings import Encoder
from artiscope.sources.listing import Reading
from artiscope.sources.sizing import BASE_MB

_ENCODER_MB = 2500


def encoding_needs(threads: int, encoder: Encoder | None) -> tuple[int, int]:
    """Threads and memory for making vectors. They go to disk piece by piece, so the corpus's size does not count."""
    return (threads, _ENCODER_MB) if encoder else (1, BASE_MB)


def encoder_files(encoder: Encoder | None) -> list[Reading]:
    """The encoder's folder, if it is not from the hub."""
    return [Reading(encoder.model)] if encoder and Path(encoder.model).is_dir() else []
