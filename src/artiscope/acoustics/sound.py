"""A recording as the front ends hear it: at 16 kHz and at one level, piece by piece, however long it is."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from artiscope.acoustics.levels import SPECTRUM_SIZE, edge_of, is_too_narrow, speech_level
from artiscope.errors import FileError
from artiscope.formats.audio import FULL_SCALE, Audio, audio_blocks

RATE = 16_000
FULL_BANDWIDTH = RATE // 2
# Loud speech is put 20 dB under full scale, as it is in a well-made recording.
LEVEL = 0.1 * FULL_SCALE
_SHORTEST_SECONDS = 0.025
_IN_MEMORY_BYTES = 32_000_000
_PIECE_SAMPLES = 30 * RATE
# More than a resampling filter reaches, so that pieces join without a seam.
_MARGIN_SECONDS = 0.02
# A clean word without a fricative ends after its highest formant, as if it had been filtered there.
_ONE_WORD_SECONDS = 1.5
_LOWEST_END_OF_A_WORD_HZ = 5500
_ROUNDED_TO_HZ = 500


class Sound:
    """Samples are counted at 16 kHz, and are on the scale of 16-bit integers."""

    def __init__(self, blocks: Iterable[Audio], store: IO[bytes]) -> None:
        self._store = store
        for block in blocks:
            self.file_rate = block.rate
            store.write(block.samples.astype(np.float32).tobytes())
        self._file_length = store.tell() // 4
        self.seconds = self._file_length / self.file_rate
        self.length = math.ceil(self._file_length * RATE / self.file_rate)

    def as_recorded(self, first: int, after: int, bandwidth: int = FULL_BANDWIDTH) -> np.ndarray:
        """The samples from `first` up to `after`, or up to the end, with nothing above `bandwidth` Hz."""
        rates = [self.file_rate, *([2 * bandwidth] if 2 * bandwidth < min(self.file_rate, RATE) else []), RATE]
        # A piece must begin at a moment that is a whole sample at every rate.
        per_second = math.gcd(*rates)
        ticks = max(math.floor((first / RATE - _MARGIN_SECONDS) * per_second), 0)
        start = ticks * self.file_rate // per_second
        self._store.seek(4 * start)
        count = math.ceil((after / RATE + _MARGIN_SECONDS) * self.file_rate) - start
        samples = np.frombuffer(self._store.read(4 * max(count, 0)), np.float32)
        for old, new in pairwise(rates):
            samples = resampled(samples, old, new)
        offset = ticks * RATE // per_second
        return samples[first - offset : min(after, self.length) - offset]

    def levelled(self, first: int, after: int, bandwidth: int = FULL_BANDWIDTH) -> np.ndarray:
        """As `as_recorded`, but with the loud speech brought to `LEVEL`."""
        return self.as_recorded(first, after, bandwidth) * np.float32(LEVEL / self.level)

    @property
    def level(self) -> float:
        """The root mean square of its loud speech; 0 if it is silent."""
        return self._survey[0]

    @property
    def bandwidth(self) -> int:
        """In Hz, up to 8,000. It is less than half the file's rate if the audio was once filtered or resampled."""
        return min(self._survey[1] // _ROUNDED_TO_HZ * _ROUNDED_TO_HZ, self.file_rate // 2)

    @property
    def edge(self) -> int:
        """The same without rounding down."""
        return min(self._survey[1], self.file_rate // 2)

    def require_bandwidth(self, path: Path, needed: int, whose: str) -> None:
        """Raise `FileError` if the sound ends too far below the frequency that is needed."""
        if is_too_narrow(self.bandwidth, needed):
            raise FileError(
                path,
                f"its sound reaches only {self.bandwidth} Hz, and {whose} {needed} Hz, so its scores would be wrong",
                "Use a recording that was never filtered or resampled so low, or train on audio like this one.",
            )

    @cached_property
    def _survey(self) -> tuple[float, int]:
        powers = [np.empty(0)]
        spectrum, equalised = np.zeros((2, SPECTRUM_SIZE // 2 + 1))
        for first in range(0, self.length, _PIECE_SAMPLES):
            samples = self.as_recorded(first, first + _PIECE_SAMPLES).astype(float)
            frames = np.pad(samples, (0, -len(samples) % SPECTRUM_SIZE), "edge").reshape(-1, SPECTRUM_SIZE)
            frames = frames - frames.mean(axis=1, keepdims=True)
            powers.append((frames**2).mean(axis=1))
            spectra = np.abs(np.fft.rfft(frames[powers[-1] > 0] * np.blackman(SPECTRUM_SIZE))) ** 2
            spectrum += spectra.sum(axis=0)
            equalised += (spectra / spectra.sum(axis=1, keepdims=True).clip(1e-30)).sum(axis=0)
        edge = edge_of(spectrum, equalised, RATE)
        may_be_the_voice = self.seconds < _ONE_WORD_SECONDS and edge >= _LOWEST_END_OF_A_WORD_HZ
        return speech_level(np.concatenate(powers)), FULL_BANDWIDTH if may_be_the_voice else edge


@contextmanager
def opened_sound(path: Path, channel: int | None = None) -> Iterator[Sound]:
    """A long recording waits in a temporary file, not in memory."""
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as store:
        sound = Sound(audio_blocks(path, channel), store)
        if sound.length < _SHORTEST_SECONDS * RATE:
            raise FileError(path, "it is shorter than one frame", "Give at least 25 ms.")
        if not sound.level:
            raise FileError(path, "it is silent")
        yield sound


def resampled(samples: np.ndarray, old_rate: int, new_rate: int) -> np.ndarray:
    """The same sound at another sampling rate."""
    if old_rate == new_rate or not len(samples):
        return samples
    from scipy.signal import resample_poly

    common = math.gcd(old_rate, new_rate)
    return resample_poly(samples, new_rate // common, old_rate // common)
