"""A speaker's gestures, and differences planted between two halves of their takes."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from planting import Recorded

from artiscope.ema.midpoints import sampling_summary
from artiscope.ema.settings import SamplingSettings
from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.by_token import measures_by_articulator, token_measures, with_gestures
from artiscope.gestures.measuring import Measured, Speech, measure_gestures
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES
from artiscope.gestures.settings import GestureSettings
from artiscope.phonetics.channels import names_of
from artiscope.roles.settings import RoleSettings
from artiscope.studies.comparisons.comparison import Compared, compare_levels
from artiscope.studies.comparisons.reading import tracks_of
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import Study
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.studies.tokens.table import tabulate_tokens

ALL_MEASURES = ["duration", *GESTURE_MEASURES, *LAG_MEASURES]
ALPHABETS = ("MOCHA", "IPA", "SAMPA", "ARPAbet", "ARPAbet in capitals")
_SAMPA = dict(zip("ɡŋθðʃʒɹːɪɛæəɜʌɑɒɔʊ", "gNTDSZr:IE{@3VAQOU", strict=True))
_ARPABET = {
    "h": "hh",
    "ii": "iy",
    "iy": "ix",
    "i": "ih",
    "e": "eh",
    "a": "ae",
    "@": "ax",
    "@@": "er",
    "uh": "ah",
    "o": "aa",
}
_ARPABET |= {"oo": "ao", "u": "uh", "uu": "uw", "ei": "ey", "ai": "ay", "oi": "oy", "ou": "ow", "ow": "aw", "i@": "ux"}
_ARPABET |= {"aa": "aa1", "eir": "axr"}


def spelt_in(alphabet: str, phones: pd.DataFrame) -> dict[str, str]:
    """Each of MOCHA's labels in another alphabet."""
    arpabet = [_ARPABET.get(phone, phone) for phone in phones.phone]
    spellings = (
        phones.phone,
        phones.ipa,
        phones.ipa.str.translate(str.maketrans(_SAMPA)),
        arpabet,
        map(str.upper, arpabet),
    )
    return dict(zip(phones.phone, spellings[ALPHABETS.index(alphabet)], strict=True))


def speech_of(recorded: Recorded, **settings: Any) -> Speech:
    midpoints = recorded.sampled(drift_correction=False, **settings)
    sampling = sampling_summary(midpoints, SamplingSettings())
    samples = midpoints.samples
    return Speech(midpoints.signals, samples, midpoints.all_samples.tokens, recorded.tokens, recorded.phones, sampling)


def gestures_of(speech: Speech, **settings: Any) -> Measured:
    return measure_gestures(speech, GestureSettings(**settings), RoleSettings(), None, None)


class Speaker(NamedTuple):
    tokens: pd.DataFrame
    gestures: pd.DataFrame
    signals: Signals


def as_speaker(speech: Speech) -> Speaker:
    ranks = np.arange(len(speech.signals.utterances))
    earlier = (speech.segments, pd.DataFrame(), speech.signals, ranks, speech.samples)
    tabulated = tabulate_tokens(
        "lab", *earlier, TokenSettings(), phones=speech.phones, point=0.5, is_labelled_throughout=True
    )
    _, _, gestures, lags, _ = gestures_of(speech)
    tokens = with_gestures(speech.samples.rows_of(tabulated.tokens), {"lab": token_measures(gestures, lags)})
    by_articulator = measures_by_articulator(gestures, lags).reindex(tokens.token).set_axis(tokens.index)
    return Speaker(tokens, by_articulator, speech.signals)


def study_of_speakers(speakers: list[Speaker]) -> Study:
    """They are named by their places in the list."""
    channels = names_of(speakers[0].signals.channels)
    tables = [speaker.tokens.assign(speaker=str(number)) for number, speaker in enumerate(speakers)]
    tokens = pd.concat(tables, ignore_index=True)
    gestures = pd.concat([speaker.gestures for speaker in speakers], ignore_index=True)
    return Study(
        tokens, tokens[channels], 0 * tokens[channels], gestures, tracks_of(lambda name: speakers[int(name)].signals)
    )


def compared(speaker: Speaker, first: list[str], seed: int = 0, **settings: Any) -> Compared:
    """The `first` utterances against the others."""
    levels = np.where(speaker.tokens.utterance.isin(first), "a", "b")
    study = study_of_speakers([speaker._replace(tokens=speaker.tokens.assign(half=levels))])
    return compare_levels(study, Comparison(name="halves", by="half", **settings), seed)


def with_bump(speaker: Speaker, utterances: list[str], mm: float, lag: float) -> Speaker:
    """In TDy of those utterances' [k], with a standard deviation of 30 ms."""
    signals = speaker.signals
    values = signals.values.copy()
    column = [channel.name for channel in signals.channels].index("TDy")
    for token in speaker.tokens[(speaker.tokens.phone == "k") & speaker.tokens.utterance.isin(utterances)].itertuples():
        take = signals.utterances.index(token.utterance)
        own = values[signals.span(take), column]
        times = (signals.first_frames[take] + np.arange(len(own))) / FRAME_RATE
        own += mm * np.exp(-0.5 * ((times - (token.start + token.end) / 2 - lag) / 0.03) ** 2)
    return speaker._replace(signals=replace(signals, values=values))


def half_of(recorded: Recorded, seed: int) -> list[str]:
    return recorded.names(recorded.scattered(len(recorded) // 2, seed))


def flattened(speech: Speech, tokens: pd.DataFrame) -> Speech:
    """The tongue tip runs straight through those tokens' gestures, from onset to offset."""
    signals = speech.signals
    values = signals.values.copy()
    columns = [place for place, channel in enumerate(signals.channels) if channel.sensor == "TT"]
    takes = signals.numbers(tokens.utterance)
    starts, ends = tokens.onset.fillna(tokens.start - 0.06), tokens.offset.fillna(tokens.end + 0.06)
    for first, last in zip(*(signals.nearest_frames(takes, each.to_numpy()) for each in (starts, ends)), strict=True):
        values[first : last + 1, columns] = np.linspace(values[first, columns], values[last, columns], last + 1 - first)
    return speech._replace(signals=replace(signals, values=values))


def with_a_third_lost(speech: Speech, gestures: pd.DataFrame, half: list[str], seed: int, *, weakest: bool) -> Speech:
    """Of the measured [t d] in those utterances."""
    own = gestures[gestures.phone.isin(["t", "d"]) & gestures.utterance.isin(half) & gestures.maximum.notna()]
    sizes = own.displacement.fillna(own.opening_displacement)
    ranks = sizes.groupby(own.phone).rank(pct=True) if weakest else np.random.default_rng(seed).random(len(own))
    return flattened(speech, own[ranks <= 1 / 3])


def with_jittered_labels(speech: Speech, half: list[str], seed: int) -> Speech:
    """Each of those utterances' boundaries is moved at random, with a standard deviation of 40 ms."""
    segments = speech.segments
    moves = np.random.default_rng(seed).normal(0, 0.04, len(segments)) * segments.utterance.isin(half)
    is_last = segments.utterance != segments.utterance.shift(-1)
    ends = (segments.end + moves.mask(is_last, 0)).groupby(segments.utterance).transform(np.sort)
    starts = ends.shift().where(segments.start == segments.end.shift(), segments.start)
    # A token whose boundaries have crossed keeps a millisecond.
    return speech._replace(segments=segments.assign(start=starts.clip(0), end=np.maximum(ends, starts.clip(0) + 0.001)))
