"""Labels that run on past their sound. Either its end is missing, which does no harm, or its beginning, which does."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.session import STEP_SECONDS
from artiscope.phonetics.vowels import VOWEL_CLASSES

_LEAST_SECONDS = 0.03
# Correlations between the loudness and what the labels lead one to expect of it.
_LEAST_FIT = 0.4
_LEAST_GAIN = 0.15


class Overrun(NamedTuple):
    start: float  # of the labels
    end: float
    offset: float  # by which they should be moved


def overrun_of(tokens: pd.DataFrame, loudness: np.ndarray, seconds: float) -> Overrun | None:
    """For one recording of so many seconds, if its labels fit the loudness clearly better when moved earlier."""
    excess = tokens.end.max() - seconds
    if not excess >= _LEAST_SECONDS or len(loudness) < 2:
        return None
    from scipy.signal import correlate

    expected = np.zeros(len(loudness) + round(excess / STEP_SECONDS))
    speech = tokens[tokens.kind == "speech"]
    frames = (speech[["start", "end"]] / STEP_SECONDS - 1).round().clip(lower=0).astype(int).to_numpy()
    for (first, after), is_vowel in zip(frames, speech["class"].isin(VOWEL_CLASSES), strict=True):
        expected[first:after] = 1 + is_vowel
    sums, squares = (correlate(each, np.ones(len(loudness)), "valid") for each in (expected, expected**2))
    scatter = (squares - sums**2 / len(loudness)).clip(1) * loudness.var() * len(loudness)
    fits = correlate(expected, loudness - loudness.mean(), "valid") / np.sqrt(scatter).clip(1e-12)
    if fits.max() < max(_LEAST_FIT, fits[0] + _LEAST_GAIN):
        return None
    found = fits.argmax() * STEP_SECONDS
    # Mostly the two end together, which is more exact.
    offset = excess if excess - found <= _LEAST_SECONDS else found
    return Overrun(tokens.start.min(), tokens.end.max(), -round(offset, 3))
