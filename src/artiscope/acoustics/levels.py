"""How loud a recording's speech is, and how high in frequency it reaches."""

import numpy as np

SPECTRUM_SIZE = 320  # 20 ms, which gives a value every 50 Hz
_QUIET_QUANTILE = 0.1
_LOUD_QUANTILE = 0.9
_ABOVE_BACKGROUND = 10**1.5  # 15 dB
_BINS_PER_KHZ = 20
# Where a filter has cut the audio, the level falls by this much within 2 kHz, and stays down.
_CLIFF_DB = 30
_CLIFF_IN_BACKGROUND_DB = 10
_EDGE_DB = 20
# A lossy codec or a steep filter may take the top of the band, which matters little.
_ENOUGH_BANDWIDTH = 0.8


def speech_level(powers: np.ndarray) -> float:
    """From each frame's mean square: the level that a tenth of the speech exceeds.

    Frames of background noise are not counted, so pauses do not lower it; and a cough is too short to set it.
    """
    powers = powers[powers > 0]
    if not len(powers):
        return 0.0
    speech = powers[powers > _ABOVE_BACKGROUND * np.quantile(powers, _QUIET_QUANTILE)]
    return float(np.sqrt(np.quantile(speech if len(speech) else powers, _LOUD_QUANTILE)))


def edge_of(spectrum: np.ndarray, equalised: np.ndarray, rate: int) -> int:
    """The highest frequency, from the mean power spectrum and the same with every frame made equally loud.

    Vowels have little above 5 kHz by nature, but the background noise between them has, unless it was filtered too.
    """
    levels, background = (10 * np.log10(each + 1e-30) for each in (spectrum, equalised))
    for top in range(3 * _BINS_PER_KHZ, len(levels) - _BINS_PER_KHZ // 2):
        passed = slice(top - 2 * _BINS_PER_KHZ, top - _BINS_PER_KHZ)
        falls = levels[passed].mean() - levels[top:].max() > _CLIFF_DB
        if falls and background[passed].mean() - background[top:].mean() > _CLIFF_IN_BACKGROUND_DB:
            edge = np.flatnonzero(levels > levels[passed].mean() - _EDGE_DB)[-1] * 1000 / _BINS_PER_KHZ
            return int(edge)
    return rate // 2


def is_too_narrow(bandwidth: int, needed: int) -> bool:
    """Whether audio that reaches `bandwidth` Hz lacks too much of what is `needed`."""
    return bandwidth < _ENOUGH_BANDWIDTH * needed


def loudness_contour(samples: np.ndarray, step: int) -> np.ndarray:
    """In dB, for each `step` samples, over three steps. Rumble, which swells and fades by itself, hardly counts."""
    changes = np.diff(samples.astype(float), append=samples[-1:])
    powers = (changes[: len(changes) // step * step].reshape(-1, step) ** 2).mean(axis=1)
    if not len(powers):
        return powers
    return 10 * np.log10(np.convolve(np.pad(powers, 1, "edge"), np.ones(3) / 3, "valid") + 1e-12)
