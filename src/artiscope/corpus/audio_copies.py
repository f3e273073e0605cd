"""One sound in several files: twins in two formats, which count once, and copies under two speakers, which leak."""

from collections import defaultdict

import numpy as np

from artiscope.corpus.recordings import Recording
from artiscope.corpus.scrambling import scrambled_seconds
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.audio import AUDIO_SUFFIXES, LOSSLESS_SUFFIXES, Audio, read_audio

_SAME_SECONDS = 0.01
_SKETCH_POINTS = 256
# Blurring over this long leaves the sound below about 1 kHz, which every sampling rate keeps.
_BLUR_SECONDS = 0.0002
_SAME_CORRELATION = 0.9999


def choose_among_twins(
    recordings: list[Recording], channel: int | None
) -> tuple[list[Recording], dict[Recording, str]]:
    """One of the files that share a folder and a stem, and the reason for each other one that is not a mere copy."""
    groups = defaultdict(list)
    for recording in sorted(recordings, key=lambda recording: len(recording.path.name)):
        groups[recording.folder, recording.key].append(recording)
    chosen = []
    reasons: dict[Recording, str] = {}
    for group in groups.values():
        twins = [each for each in group if each.path.suffix.lower() in LOSSLESS_SUFFIXES]
        twins = twins or [min(group, key=lambda each: AUDIO_SUFFIXES.index(each.path.suffix.lower()))]
        reasons |= {each: f"it is compressed; {twins[0].path.name} is used" for each in group if each not in twins}
        sounds = _undamaged(twins, channel) if len(twins) > 1 else {}
        first = next(iter(sounds), twins[0])
        durations = [sound.seconds for sound in sounds.values()]
        if durations and np.ptp(durations) > _SAME_SECONDS:
            names = listing(twin.path.name for twin in sounds)
            reasons[first] = f"{names} differ in length, so it is unclear which is labelled. Choose with `files`."
            continue
        chosen.append(first)
        for twin in twins if sounds else ():
            if twin not in sounds:
                reasons[twin] = f"it is damaged or unreadable; {first.path.name} is used"
            elif not np.array_equal(sounds[twin].samples, sounds[first].samples):
                reasons[twin] = f"its samples differ from those of {first.path.name}, which is used"
    return chosen, reasons


def _undamaged(twins: list[Recording], channel: int | None) -> dict[Recording, Audio]:
    sounds = {}
    for twin in twins:
        try:
            sound = read_audio(twin.path, channel)
        except FileError:
            continue
        if not scrambled_seconds(*sound):
            sounds[twin] = sound
    return sounds


def sketch(sound: Audio) -> np.ndarray:
    """The waveform at evenly spread times, scaled to length 1. Gain, format and sampling rate barely change it."""
    times = np.linspace(0.05, 0.9, _SKETCH_POINTS) * round(sound.seconds, 1)
    reach = round(4 * _BLUR_SECONDS * sound.rate) + 1
    nearby = np.round(times * sound.rate).astype(int)[:, None] + np.arange(-reach, reach + 1)
    distances = (nearby / sound.rate - times[:, None]) / _BLUR_SECONDS
    weights = np.exp(-(distances**2) / 2)
    values = np.average(sound.samples.take(nearby, mode="clip"), axis=1, weights=weights)
    values -= values.mean()
    return (values / (np.linalg.norm(values) or 1)).astype(np.float32)


def shared_audio(sketches: dict[Recording, np.ndarray]) -> list[str]:
    """In words, each pair of files in which two speakers have the same sound."""
    # Copies peak at the same points, so only the recordings in one small group need comparing.
    groups: dict[tuple[int, int], list[Recording]] = defaultdict(list)
    pairs = []
    for recording, values in sketches.items():
        if not values.any():
            continue
        group = groups[int(values.argmax()), int(values.argmin())]
        for other in group:
            is_another_file = other.path != recording.path
            if is_another_file and other.speaker != recording.speaker and sketches[other] @ values > _SAME_CORRELATION:
                pairs.append(f"{other.place} and {recording.place}")
                break
        group.append(recording)
    return pairs
