"""Synthetic voices whose vowel formants follow the tongue, and whose consonant noise follows the place."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import lfilter

RATE = 16_000
_VOICES = 12
_UTTERANCES = 2
# Tongue height and backness, each from 0 to 1.
_VOWELS = {
    "iy": (1, 0), "ih": (0.8, 0.15), "eh": (0.5, 0.1), "ae": (0.05, 0.15), "ah": (0.4, 0.5),
    "ax": (0.55, 0.5), "aa": (0, 0.85), "ow": (0.5, 0.95), "uw": (1, 0.95),
}  # fmt: skip
_NOISE_PEAKS_HZ = {"p": 900, "b": 900, "f": 1500, "v": 1500, "th": 2300, "dh": 2300, "s": 3500, "k": 5000, "g": 5000}
_TONGUE_SCATTER = 0.12


def write_voices(folder: Path, seed: int) -> None:
    """WAV files with TIMIT-style labels, one folder for each voice."""
    random = np.random.default_rng([seed, 0])
    for voice in range(1, _VOICES + 1):
        pitch = random.uniform(100, 200)
        size = random.uniform(0.93, 1.07)
        (home := folder / f"voice{voice:02}").mkdir()
        for number in range(1, _UTTERANCES + 1):
            syllables = zip(random.permutation(list(_NOISE_PEAKS_HZ)), random.permutation(list(_VOWELS)), strict=True)
            phones = ["h#", *(str(phone) for syllable in syllables for phone in syllable), "h#"]
            sounds = [_sound(phone, pitch * random.uniform(0.9, 1.1), size, random) for phone in phones]
            write_audio(home / f"synthetic{number}.wav", sounds, random)
            edges = np.cumsum([0, *map(len, sounds)])
            rows = zip(edges[:-1], edges[1:], phones, strict=True)
            (home / f"synthetic{number}.phn").write_text("".join(f"{a} {b} {phone}\n" for a, b, phone in rows))


def _sound(phone: str, pitch: float, size: float, random: np.random.Generator) -> np.ndarray:
    length = round(RATE * random.uniform(0.08, 0.12))
    if phone in _VOWELS:
        height, backness = random.normal(_VOWELS[phone], _TONGUE_SCATTER)
        return vowel(height, backness, length, pitch, size)
    return consonant(phone, length, size, random)


def vowel(height: float, backness: float, length: int, pitch: float, size: float) -> np.ndarray:
    """F1 falls as the tongue rises, and F2 as it goes back. `size` multiplies every formant."""
    pulses = np.diff(np.floor(np.arange(length + 1) * pitch / RATE))
    formants = [(750 - 450 * height, 90), (2150 - 1200 * backness, 120), (2800, 170), (3600, 250), (4600, 300)]
    # A voice's harmonics fall by 6 dB an octave, which formant analysis expects.
    source = lfilter([1], [1, -0.97], pulses - pulses.mean())
    return 0.1 * _resonated(source, formants, size)


def consonant(phone: str, length: int, size: float, random: np.random.Generator) -> np.ndarray:
    """Noise, or silence for a phone that has none here."""
    if phone not in _NOISE_PEAKS_HZ:
        return np.zeros(length)
    noise = random.standard_normal(length)
    return 0.03 * _resonated(noise, [(_NOISE_PEAKS_HZ[phone] * random.lognormal(0, 0.1), 600)], size)


def write_audio(path: Path, sounds: list[np.ndarray], random: np.random.Generator) -> None:
    """The sounds end to end, with a little noise, as a WAV file."""
    audio = np.concatenate(sounds)
    soundfile.write(path, audio + random.normal(0, 0.002, len(audio)), RATE, "PCM_16")


def _resonated(source: np.ndarray, resonances: Sequence[tuple[float, float]], size: float) -> np.ndarray:
    """With a standard deviation of 1."""
    for frequency, bandwidth in resonances:
        radius = np.exp(-np.pi * bandwidth / RATE)
        source = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * frequency * size / RATE), radius**2], source)
    return (source - source.mean()) / source.std()
