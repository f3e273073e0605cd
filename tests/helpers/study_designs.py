"""Word lists cut from a speaker of sentences, and sensors that wander."""

from dataclasses import replace

import numpy as np
import pandas as pd
from planting import Recorded
from scipy.ndimage import gaussian_filter1d

NASALS = ("m", "n", "ng")
WORD_PHONES = 4
CARRIER_PHONES = 12
# About how much two repetitions of a phrase differ.
REPETITION_MM = 0.8
_PAUSE_SECONDS = 0.4
UNCORRECTED = {"drift_correction": False, "confirmed": ["placement"]}


def _sentences(recorded: Recorded) -> list[pd.DataFrame]:
    tokens = recorded.tokens[recorded.tokens.utterance.isin(recorded.frames.utterances)]
    return [own for _, own in tokens.groupby("utterance", sort=False)]


def _words(recorded: Recorded, seed: int) -> list[pd.DataFrame]:
    """A few phones in a row from each sentence stand in for a target word."""
    random = np.random.default_rng(seed)
    words = []
    for sentence in _sentences(recorded):
        speech = np.flatnonzero((sentence.kind == "speech").rolling(WORD_PHONES).sum() == WORD_PHONES)
        last = random.choice(speech)
        words.append(sentence.iloc[last - WORD_PHONES + 1 : last + 1])
    return words


def _pause(sentence: pd.DataFrame) -> pd.DataFrame:
    """The start of the pause before a sentence."""
    return sentence.iloc[:1].assign(start=0.05, end=0.05 + _PAUSE_SECONDS, kind="silence", phone="sil")


def by_word_tier(recorded: Recorded, seed: int) -> Recorded:
    """Everything is labelled, and `words.include` chooses one word of each sentence."""
    tokens = recorded.tokens
    is_left_out = ~tokens.index.isin(pd.concat(_words(recorded, seed)).index) & (tokens.kind == "speech")
    return replace(recorded, tokens=tokens.assign(reason=tokens.reason.mask(is_left_out, "in another word")))


def with_only_targets(recorded: Recorded, seed: int) -> Recorded:
    """One word of each sentence is labelled, and the rest is blank, as the pauses are."""
    return recorded.labelling_only(recorded.tokens.index.to_series().isin(pd.concat(_words(recorded, seed)).index))


def in_a_carrier(recorded: Recorded, seed: int) -> Recorded:
    """Each word between the halves of one phrase, which has three quarters of the tokens."""
    sentences = _sentences(recorded)
    fluent = [
        each for each in sentences if (each.kind.iloc[3 : 3 + CARRIER_PHONES] == "speech").sum() == CARRIER_PHONES
    ]
    carrier = fluent[np.random.default_rng(seed).integers(len(fluent))].iloc[3 : 3 + CARRIER_PHONES]
    before, after = carrier.iloc[: CARRIER_PHONES // 2], carrier.iloc[CARRIER_PHONES // 2 :]
    takes = [
        [_pause(sentence), before, word, after, _pause(sentence)]
        for sentence, word in zip(sentences, _words(recorded, seed), strict=True)
    ]
    spliced = recorded.spliced(takes)
    noisy = spliced.jittered(REPETITION_MM, seed)
    # The words are real tokens, and need no noise.
    is_word = np.concatenate([np.repeat([0, 0, 1, 0, 0], [_frames(run) for run in runs]) for runs in takes])
    share = gaussian_filter1d(is_word.astype(float), 2)[:, None, None]
    return spliced.with_positions(lambda positions: share * positions + (1 - share) * noisy.frames.positions)


def _frames(run: pd.DataFrame) -> int:
    return round(run.end.max() * 100) - round(run.start.min() * 100)


def in_blocks(recorded: Recorded, seed: int, words: int = 40, repetitions: int = 8) -> Recorded:
    """Common runs of three phones stand in for words. Each is said in a block, between pauses."""
    random = np.random.default_rng(seed)
    tokens = pd.concat(_sentences(recorded), ignore_index=True)
    is_in_one_take = tokens.utterance == tokens.utterance.shift(2)
    ends_a_word = is_in_one_take & ((tokens.kind == "speech").rolling(3).sum() == 3)
    said = tokens[ends_a_word].groupby([tokens.phone.shift(2), tokens.phone.shift(1), tokens.phone]).groups
    common = [lasts for lasts in said.values() if len(lasts) >= repetitions]
    lasts = [
        last
        for index in random.permutation(len(common))[:words]
        for last in random.permutation(common[index])[:repetitions]
    ]
    pauses = {name: _pause(own) for name, own in tokens.groupby("utterance")}
    return recorded.spliced(
        [
            [pauses[tokens.utterance[last]], tokens.loc[last - 2 : last], pauses[tokens.utterance[last]]]
            for last in lasts
        ]
    )


WORD_LISTS = {"By a word tier": by_word_tier, "Only targets labelled": with_only_targets, "In a carrier": in_a_carrier}


def oral_phones_with_the_velum(critical: dict[str, list[str]]) -> list[str]:
    return [phone for phone, names in critical.items() if phone not in NASALS and {"Vx", "Vy"} & set(names)]


def wandering(takes: int, sensors: int, seed: int) -> np.ndarray:
    """Simulated offsets, as (takes, sensors, 2). One sensor drifts by 3 to 14 mm, and the others by less.

    By the seed's remainder of 4, there is also: no step; one sensor's; one in two stages; or one of all sensors.
    """
    random = np.random.default_rng(seed)
    walks = gaussian_filter1d(random.normal(size=(takes, sensors, 2)).cumsum(axis=0), 5, axis=0)
    ranges = random.uniform(3, 14) * random.permutation([1, *random.uniform(0.1, 0.6, sensors - 1)])
    offsets = walks * (ranges / np.linalg.norm(np.ptp(walks, axis=0), axis=1))[:, None]

    def step(least: float, most: float) -> np.ndarray:
        angle = random.uniform(0, 2 * np.pi)
        return random.uniform(least, most) * np.array([np.cos(angle), np.sin(angle)])

    start = random.integers(takes // 10, takes - 40)
    sensor = random.integers(sensors)
    if seed % 4 == 1:
        offsets[start:, sensor] += step(3, 14)
    elif seed % 4 == 2:
        stage = step(3.5, 7)
        offsets[start:, sensor] += stage
        offsets[start + 30 :, sensor] += stage
    elif seed % 4 == 3:
        offsets[start:] += step(3, 6)
    return offsets - offsets[0]


def share_unchanged(critical: dict[str, list[str]], reference: dict[str, list[str]]) -> float:
    return float(np.mean([set(critical.get(phone, ["none"])) == set(names) for phone, names in reference.items()]))


def steadied(recorded: Recorded) -> Recorded:
    """Without its own drift, which would be noise once the takes are cut up and put in another order."""
    frames = recorded.checked().placement.applied(recorded.frames, corrects_drift=True)
    return recorded.with_positions(lambda _: frames.positions)
