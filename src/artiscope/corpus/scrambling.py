"""Audio that opens without complaint but is not speech."""

import numpy as np

_WINDOW = 400
_LOUD = 10_000
# The low byte of loud sound is evenly spread, with a standard deviation of 74.
_ORDERLY_LOW_BYTE = 37
_WHITE = 0.5


def scrambled_seconds(samples: np.ndarray, rate: int) -> float:
    """How much of 16-bit audio has its bytes out of step, as after a text-mode copy drops one.

    Each sample's high byte is then a true low byte, which makes loud white noise, and its low byte a true high
    byte, which stays near zero.
    """
    windows = samples[: len(samples) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
    loud = windows[windows.std(axis=1) > _LOUD]
    low_bytes = (loud + 128) % 256 - 128
    correlation = (loud[:, 1:] * loud[:, :-1]).mean(axis=1) / loud.var(axis=1)
    orderly = (low_bytes.std(axis=1) < _ORDERLY_LOW_BYTE) & (low_bytes.std(axis=1) > 0)
    return float((orderly & (np.abs(correlation) < _WHITE)).sum() * _WINDOW / rate)
