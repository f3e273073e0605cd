"""Is a speaker one person? A woman and a man under one name would share a ceiling, and get wrong formants."""

import math
from collections.abc import Mapping

import pandas as pd

from artiscope.acoustics.burg import Excerpt
from artiscope.acoustics.sound import opened_sound
from artiscope.errors import ArtiscopeError
from artiscope.formats.audio import AudioSource

# One sentence may be said in any voice, so only recordings with this many vowels are compared.
_FEWEST_VOWELS = 60
_TRIED = 40
# Between the upper quartile of the lower voice and the lower quartile of the higher.
_LEAST_GAP = 1.25


def require_one_voice_each(vowels: pd.DataFrame, sources: Mapping[str, AudioSource]) -> None:
    """Stop if the pitch in two of a speaker's recordings lies far apart."""
    long_enough = vowels[vowels.groupby("utterance").start.transform("size") >= _FEWEST_VOWELS]
    for speaker, own in long_enough.groupby("speaker"):
        if own.utterance.nunique() < 2:
            continue
        pitches = pd.DataFrame({name: _quartiles(tokens, sources[name]) for name, tokens in own.groupby("utterance")})
        lower, middle, upper = (pitches.iloc[row] for row in range(3))
        if lower.max() > _LEAST_GAP * upper.min():
            high, low = lower.idxmax(), upper.idxmin()
            raise ArtiscopeError(
                f"The speaker {speaker} seems to be two people: the pitch is {middle[high]:.0f} Hz in "
                f"{sources[high].path.name}, and {middle[low]:.0f} Hz in {sources[low].path.name}. If each file has "
                "people of its own, set `speaker_by: file`. If it is one person, set `speaker_by: folder`."
            )


def _quartiles(tokens: pd.DataFrame, source: AudioSource) -> pd.Series:
    """Of the vowels' pitch, in Hz."""
    tried = tokens.iloc[:: math.ceil(len(tokens) / _TRIED)]
    pitches = []
    with opened_sound(*source) as sound:
        for start, end in zip(tried.start, tried.end, strict=True):
            if excerpt := Excerpt.of(sound, start, end):
                pitches.append(excerpt.sound.to_pitch().get_value_at_time((start + end) / 2))
    return pd.Series(pitches, dtype=float).quantile([0.25, 0.5, 0.75])
