"""Formants of vowel tokens by Praat's Burg analysis, with a ceiling chosen for each speaker."""

import math
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import parselmouth

from artiscope.acoustics.sound import RATE, opened_sound
from artiscope.corpus.tables import path_in, usable_speech
from artiscope.distributions.spread import SD_PER_MAD
from artiscope.english import counted
from artiscope.phonetics.vowels import is_vowel_token
from artiscope.support.provenance import Step

# Over the middle third; at a fifth of the token; at four fifths.
_FORMANTS = ["f1", "f2", "f3", "f1_20", "f2_20", "f3_20", "f1_80", "f2_80", "f3_80"]
FORMANT_COLUMNS = [*_FORMANTS, "ceiling", "formant_note"]
CEILINGS = (4500, 5000, 5500, 6000, 6500, 7000, 7500, 8000)
FORMANT_COUNT = 5
MEASURED_AGAIN = "measured again"
FAR_FROM_ITS_VOWEL = "far from its vowel"
# A token is far if its F1 or F2 is off its vowel's median by both of these.
FAR_RATIO = 1.25
FAR_DEVIATIONS = 3
_FEWEST_TO_JUDGE_BY = 3
_WINDOW_SECONDS = 0.025
# Praat's window reaches 25 ms each side; the rest is for its resampling.
_MARGIN_SECONDS = 0.04
_MOST_TRIED = 100
_AS_SHARP = 0.1  # a log ratio of bandwidths: 10%
REMEASURING = Step("stray formants measured again")


class _Excerpt(NamedTuple):
    """A token, with a margin."""

    sound: parselmouth.Sound
    start: float
    end: float
    bandwidth: int


def corpus_formants(
    root: Path, utterances: pd.DataFrame, tokens: pd.DataFrame, channel: int | None, ceiling: int | None
) -> pd.DataFrame:
    """`token` and the formants, for each vowel of the `utterances`."""
    speech = usable_speech(tokens).merge(utterances[["utterance", "speaker"]])
    vowels = speech[is_vowel_token(speech)]
    paths = {row.utterance: path_in(root, row.audio) for row in utterances.itertuples()}
    return vowels[["token"]].join(measure_formants(vowels, paths, channel, ceiling))


def measure_formants(
    vowels: pd.DataFrame, paths: Mapping[str, Path], channel: int | None, ceiling: int | None = None
) -> pd.DataFrame:
    """In Hz. `vowels` has speaker, utterance, phone, start and end. A `ceiling` that is given holds for every token."""

    def measured(tokens: pd.DataFrame, ceilings: tuple[int, ...]) -> pd.DataFrame:
        rows = [
            (row, *_measure(excerpt, each)) for row, excerpt in _excerpts(tokens, paths, channel) for each in ceilings
        ]
        return pd.DataFrame(rows, columns=["row", *_FORMANTS, "ceiling", "blur"], dtype=float).astype({"row": int})

    tables = []
    for _, own in vowels.groupby("speaker"):
        candidates = (ceiling,) if ceiling else CEILINGS
        tried = own.iloc[:: math.ceil(len(own) / _MOST_TRIED)]
        chosen = ceiling or _best_ceiling(measured(tried, candidates), own.phone)
        table = measured(own, (chosen,)).set_index("row").assign(formant_note="")
        usual = _Usual(table, own.phone)
        far = table.index[usual.are_far(table)]
        table.loc[far, "formant_note"] = FAR_FROM_ITS_VOWEL

        # Nearness alone would pull a token that was really said differently towards its label.
        again = measured(own.loc[far], candidates).set_index("row")
        if len(again) and not ceiling:
            REMEASURING.take()
        is_sharper = again.blur.to_numpy() < table.blur[again.index].to_numpy()
        mended = again[is_sharper & ~usual.are_far(again)].sort_values("blur").groupby("row").head(1)
        tables += [table.drop(mended.index), mended.assign(formant_note=MEASURED_AGAIN)]
    formants = pd.concat(tables) if tables else pd.DataFrame()
    return formants.reindex(vowels.index, columns=FORMANT_COLUMNS)


def far_tokens_sentence(formants: pd.DataFrame) -> str:
    """What was done about tokens that lie far from their vowel; empty if none does."""
    again = (formants.formant_note == MEASURED_AGAIN).sum()
    far = (formants.formant_note == FAR_FROM_ITS_VOWEL).sum()
    text = (
        f"Of {counted(formants.ceiling.count(), 'vowel token')}, {again + far:,} had formants far from the speaker's "
        f"others of that vowel. Another ceiling mended {again:,}; {far:,} are only marked, in `formant_note`."
    )
    return text if again + far else ""


def _excerpts(tokens: pd.DataFrame, paths: Mapping[str, Path], channel: int | None) -> Iterator[tuple[int, _Excerpt]]:
    """None for a token whose middle is outside its recording."""
    for utterance, own in tokens.groupby("utterance", sort=False):
        with opened_sound(paths[utterance], channel) as sound:
            for token in own.itertuples():
                fifth = (token.end - token.start) / 5
                first = max(round((token.start + fifth - _MARGIN_SECONDS) * RATE), 0)
                after = max(round((token.end - fifth + _MARGIN_SECONDS) * RATE), first)
                samples = sound.levelled(first, after)
                is_inside = 0 <= (token.start + token.end) / 2 <= sound.seconds
                if is_inside and len(samples) > 1.5 * _MARGIN_SECONDS * RATE:
                    piece = parselmouth.Sound(samples, RATE, first / RATE)
                    yield token.Index, _Excerpt(piece, token.start, token.end, sound.bandwidth)


def _measure(excerpt: _Excerpt, ceiling: int) -> list[float]:
    """The formants, the ceiling, and the blur: the mean log bandwidth of F1 to F3, as a share of the ceiling."""
    # Audio that ends below the ceiling holds fewer formants.
    reach = min(ceiling, excerpt.bandwidth)
    count = round(2 * FORMANT_COUNT * reach / ceiling) / 2
    tracks = excerpt.sound.to_formant_burg(0.005, count, reach, _WINDOW_SECONDS)
    duration = excerpt.end - excerpt.start
    middle_third = excerpt.start + duration * np.linspace(1 / 3, 2 / 3, 5)
    numbers = (1, 2, 3)
    middles = [_median([tracks.get_value_at_time(number, time) for time in middle_third]) for number in numbers]
    widths = [_median([tracks.get_bandwidth_at_time(number, time) for time in middle_third]) for number in numbers]
    edges = [
        tracks.get_value_at_time(number, excerpt.start + share * duration) for share in (0.2, 0.8) for number in numbers
    ]
    # A formant that is not found at all is as blurred as can be.
    blur = np.log(np.nan_to_num(widths, nan=reach) / ceiling).mean()
    return [*middles, *edges, ceiling, blur]


def _median(values: list[float]) -> float:
    defined = [value for value in values if not math.isnan(value)]
    return statistics.median(defined) if defined else math.nan


def _best_ceiling(tried: pd.DataFrame, phones: pd.Series) -> int:
    """Of those that give sharp formants, the one under which each vowel's tokens are most alike.

    Under too low a ceiling a false formant appears, and under too high a one two merge. Either is wide.
    """
    if tried.empty:
        return CEILINGS[0]
    logs = np.log(tried[["f1", "f2"]])
    centres = logs.groupby([tried.ceiling, tried.row.map(phones)]).transform("median")
    scatter = (logs - centres).abs().sum(axis=1)
    ceilings = tried.assign(scatter=scatter).groupby("ceiling")[["scatter", "blur"]].mean()
    sharp = ceilings[ceilings.blur <= ceilings.blur.min() + _AS_SHARP]
    return int(sharp.sort_values(["scatter", "blur"]).index[0])


class _Usual:
    """Where a speaker's tokens of each vowel lie, and how far they stray, on the logarithms of F1 and F2."""

    def __init__(self, table: pd.DataFrame, phones: pd.Series) -> None:
        logs = np.log(table[["f1", "f2"]])
        phones = phones[logs.index]
        self._centres = logs.groupby(phones).transform("median")
        deviations = SD_PER_MAD * (logs - self._centres).abs().groupby(phones).transform("median")
        can_judge = logs.groupby(phones).transform("count") >= _FEWEST_TO_JUDGE_BY
        self._limits = (FAR_DEVIATIONS * deviations).clip(lower=np.log(FAR_RATIO)).where(can_judge, np.inf)

    def are_far(self, table: pd.DataFrame) -> np.ndarray:
        """For each row, which is indexed by its token. One that lacks a formant is far."""
        offsets = np.log(table[["f1", "f2"]].to_numpy()) - self._centres.loc[table.index].to_numpy()
        return ~(np.abs(offsets) <= self._limits.loc[table.index].to_numpy()).all(axis=1)
