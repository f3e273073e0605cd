"""F1 and F2 of vowel tokens by Praat's Burg analysis, with a ceiling chosen for each speaker."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import parselmouth

from artiscope.acoustics.sound import RATE, opened_sound
from artiscope.corpus.tables import path_in, usable_speech
from artiscope.phonetics.vowels import vowels_among

FORMANT_COLUMNS = ["f1", "f2", "ceiling"]
CEILINGS = (4500, 5000, 5500, 6000, 6500)
FORMANT_COUNT = 5
_WINDOW_SECONDS = 0.025
# Praat's window reaches 25 ms each side; the rest is for its resampling and for finding the pitch.
_MARGIN_SECONDS = 0.04
_MOST_STRAY = 0.1  # a log ratio: 10%
_MOST_TRIED = 100
_FEWEST_REPEATS = 20
# Praat's advice, for a speaker whose tokens are too few to choose by.
_LOW_VOICE_CEILING = 5000
_HIGH_VOICE_CEILING = 5500
_HIGH_VOICE_HZ = 160


class _Excerpt(NamedTuple):
    """The middle third of a token, with a margin."""

    sound: parselmouth.Sound
    times: np.ndarray
    bandwidth: int


def corpus_formants(root: Path, utterances: pd.DataFrame, tokens: pd.DataFrame, channel: int | None) -> pd.DataFrame:
    """`token` and the formants, for each vowel of the `utterances`."""
    speech = usable_speech(tokens).merge(utterances[["utterance", "speaker"]])
    vowels = speech[speech.phone.isin(vowels_among(speech.phone.unique()))]
    paths = {row.utterance: path_in(root, row.audio) for row in utterances.itertuples()}
    return vowels[["token"]].join(measure_formants(vowels, paths, channel))


def measure_formants(vowels: pd.DataFrame, paths: Mapping[str, Path], channel: int | None) -> pd.DataFrame:
    """In Hz, as the median over each token's middle third. `vowels` has speaker, utterance, phone, start and end."""
    table = pd.DataFrame(np.nan, vowels.index, FORMANT_COLUMNS)
    for _, own in vowels.groupby("speaker"):
        tried = own.iloc[:: -(-len(own) // _MOST_TRIED)]
        ceiling = _best_ceiling(dict(_excerpts(tried, paths, channel)), tried.phone)
        rows = {row: (*_formants(excerpt, ceiling), ceiling) for row, excerpt in _excerpts(own, paths, channel)}
        if rows:
            table.loc[list(rows)] = list(rows.values())
    return table


def _excerpts(tokens: pd.DataFrame, paths: Mapping[str, Path], channel: int | None) -> Iterator[tuple[int, _Excerpt]]:
    """None for a token whose middle is outside its recording."""
    for utterance, own in tokens.groupby("utterance", sort=False):
        with opened_sound(paths[utterance], channel) as sound:
            for token in own.itertuples():
                third = (token.end - token.start) / 3
                times = np.linspace(token.start + third, token.end - third, 5)
                first = max(round((times[0] - _MARGIN_SECONDS) * RATE), 0)
                samples = sound.levelled(first, max(round((times[-1] + _MARGIN_SECONDS) * RATE), first))
                if 0 <= times[2] <= sound.seconds and len(samples) > 1.5 * _MARGIN_SECONDS * RATE:
                    yield token.Index, _Excerpt(parselmouth.Sound(samples, RATE, first / RATE), times, sound.bandwidth)


def _formants(excerpt: _Excerpt, ceiling: int) -> tuple[float, float]:
    # Audio that ends below the ceiling holds fewer formants.
    reach = min(ceiling, excerpt.bandwidth)
    count = round(2 * FORMANT_COUNT * reach / ceiling) / 2
    tracks = excerpt.sound.to_formant_burg(0.005, count, reach, _WINDOW_SECONDS)
    values = np.array([[tracks.get_value_at_time(number, time) for time in excerpt.times] for number in (1, 2)])
    f1, f2 = (np.median(each[np.isfinite(each)]) if np.isfinite(each).any() else np.nan for each in values)
    return float(f1), float(f2)


def _best_ceiling(excerpts: dict[int, _Excerpt], phones: pd.Series) -> int:
    """The one under which each vowel's tokens are most alike, unless it disagrees with the ceilings beside it.

    A wrong one gains or loses formants. If it does so at times, tokens scatter; if always, it stands alone.
    """
    phones = phones[list(excerpts)]
    if len(phones) - phones.nunique() < _FEWEST_REPEATS:
        return _HIGH_VOICE_CEILING if _pitch(list(excerpts.values())) > _HIGH_VOICE_HZ else _LOW_VOICE_CEILING

    logs = {
        ceiling: pd.DataFrame(np.log([_formants(excerpt, ceiling) for excerpt in excerpts.values()]), phones.index)
        for ceiling in CEILINGS
    }
    gaps = [np.nan_to_num((logs[lower] - logs[upper]).abs().mean().sum()) for lower, upper in pairwise(CEILINGS)]
    to_nearest_neighbour = pd.Series(np.minimum([np.inf, *gaps], [*gaps, np.inf]), CEILINGS)
    supported = to_nearest_neighbour[to_nearest_neighbour <= min(gaps) + _MOST_STRAY]

    def scatter(ceiling: int) -> float:
        own = logs[ceiling]
        return float((own - own.groupby(phones).transform("median")).abs().mean().sum())

    return int(min(supported.index, key=scatter))


def _pitch(excerpts: list[_Excerpt]) -> float:
    frequencies = np.concatenate([[0], *(each.sound.to_pitch().selected_array["frequency"] for each in excerpts)])
    return float(np.median(frequencies[frequencies > 0])) if frequencies.any() else 0.0
