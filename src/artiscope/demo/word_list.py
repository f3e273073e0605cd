"""A synthetic word-list study: "say CVC again", with few target phones, each word repeated in a block of its own."""

from itertools import product
from pathlib import Path

import numpy as np

from artiscope.demo.articulation import REST, est_file, planted_roles, smooth_track, target_of
from artiscope.formats.records import Segment
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid

CONSONANTS = ("b", "d", "k")
VOWELS = ("ii", "aa", "uu")
_BEFORE = ("say", ["s", "i"])
_AFTER = ("again", ["@", "g", "i", "n"])
_VOWEL_SECONDS = 0.16
_PHONE_SECONDS = 0.08
# Repetitions of one word are more alike than a phone's tokens in running speech.
_REPETITION_SCATTER = 0.6
# A consonant's other articulators lie this share of the way to the vowel's, as in "key" against "coo".
_COARTICULATION = 0.6


def write_word_list(folder: Path, seed: int, repetitions: int = 8, *, with_carrier: bool = True) -> None:
    """EST tracks as MOCHA's, and TextGrids with words and phones."""
    random = np.random.default_rng([seed, 0, 0])
    planted = planted_roles(1)
    rest = np.array([place for place, _ in REST.values()])
    habits = {phone: target_of(critical, random) for phone, critical in planted.items()}

    def token(phone: str, vowel: str) -> np.ndarray:
        fresh = target_of(planted[phone], random)
        usual = habits[phone] + (_COARTICULATION * (habits[vowel] - habits[phone]) if phone in CONSONANTS else 0)
        is_critical = np.isin(list(REST), list(planted[phone]))
        return np.where(is_critical, fresh, usual + _REPETITION_SCATTER * (target_of({}, random) - rest))

    items = [item for item in product(CONSONANTS, VOWELS) for _ in range(repetitions)]
    for number, (consonant, vowel) in enumerate(items, 1):
        word = (consonant + vowel + consonant, [consonant, vowel, consonant])
        words = [_BEFORE, word, _AFTER] if with_carrier else [word]
        phones = [phone for _, own in words for phone in own]
        lengths = [_VOWEL_SECONDS if phone in VOWELS else _PHONE_SECONDS for phone in phones]
        durations = [random.uniform(0.3, 0.6), *random.lognormal(np.log(lengths), 0.12), random.uniform(0.3, 0.6)]
        edges = np.round(np.cumsum([0, *durations]), 3)
        targets = [target_of({}, random), *(token(phone, vowel) for phone in phones), target_of({}, random)]
        stem = folder / f"synthetic_{number:03}"
        stem.with_suffix(".ema").write_bytes(est_file(*smooth_track(edges, targets, random)))
        _write_labels(stem.with_suffix(".TextGrid"), edges.tolist(), words)


def _write_labels(path: Path, edges: list[float], words: list[tuple[str, list[str]]]) -> None:
    word_entries = []
    phone_entries: list[Segment] = []
    for word, phones in words:
        first = len(phone_entries) + 1
        word_entries.append(Segment(edges[first], edges[first + len(phones)], word))
        phone_entries += [Segment(edges[index], edges[index + 1], phone) for index, phone in enumerate(phones, first)]
    write_textgrid(path, edges[-1], [IntervalTier("words", word_entries), IntervalTier("phones", phone_entries)])
