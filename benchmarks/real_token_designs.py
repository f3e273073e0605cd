"""Meaningless levels for one real speaker's table of tokens, and made-up speakers who share those tokens out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from token_designs import Random, by_utterance, dealt
from word_list_designs import Design

ONSET = {
    "vowel": ["vowel", "diphthong"],
    "other": ["plosive", "fricative", "affricate", "nasal", "approximant", "pause"],
}
SPEAKERS = 10
# How much a made-up speaker's own habits move each phone on each channel.
HABIT_MM = 0.3


def channels_of(tokens: pd.DataFrame) -> list[str]:
    return list(tokens.filter(regex="^[A-Z]+[xyz]$"))


def by_context(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Each token gets the context of one far away, so the levels alternate as real ones do but mean nothing."""
    before_vowel = np.roll(tokens.next_class.isin(ONSET["vowel"]), random.integers(100, len(tokens) - 100))
    return tokens.assign(level=np.where(before_vowel, "a", "b"))


def with_habits(tokens: pd.DataFrame, keys: list[str], random: Random, mm: Any = HABIT_MM) -> pd.DataFrame:
    """`mm` is one size, or one for each token."""
    channels, groups = channels_of(tokens), tokens.groupby(keys).ngroup()
    habits = random.normal(0, 1, (groups.max() + 1, len(channels)))
    return tokens.assign(**(tokens[channels] + np.reshape(mm, (-1, 1)) * habits[groups]))


def as_speakers(tokens: pd.DataFrame, random: Random, count: int = SPEAKERS) -> pd.DataFrame:
    return tokens.assign(speaker=dealt(tokens.utterance, [f"made-up {number}" for number in range(count)], random))


def within_speakers(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    return with_habits(by_utterance(as_speakers(tokens, random), random), ["speaker", "level", "phone"], random)


def between_speakers(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    tokens = with_habits(as_speakers(tokens, random), ["speaker", "phone"], random)
    return tokens.assign(level=dealt(tokens.speaker, ["a", "b"], random))


DESIGNS: dict[str, Callable[[pd.DataFrame, Random], pd.DataFrame]] = {
    "One speaker, by utterance": by_utterance,
    "One speaker, by context": by_context,
    "Across speakers, within": within_speakers,
    "Across speakers, between": between_speakers,
}


def word_list(tokens: pd.DataFrame, random: Random, *, same: bool, words: int = 4) -> pd.DataFrame:
    """Each level has so many words for each phone, with five tokens of each. Triphones stand in for words."""
    tokens = tokens.sample(frac=1, random_state=random)
    triphones = tokens.groupby(["phone", "previous", "next"], sort=False)
    tokens = tokens.assign(word=triphones.ngroup(), said=triphones.cumcount(), common=triphones.phone.transform("size"))
    each, wanted = (10, words) if same else (5, 2 * words)
    tokens = tokens[(tokens.common >= each) & (tokens.said < each)]
    # The order of first occurrence would favour the commonest.
    numbers = tokens.word.map(pd.Series(random.random(tokens.word.max() + 1))).groupby(tokens.phone).rank("dense")
    tokens = tokens[(numbers <= wanted) & (numbers.groupby(tokens.phone).transform("max") >= wanted)]
    is_first = tokens.said % 2 == 0 if same else numbers[tokens.index] % 2 == 0
    takes = np.arange(len(tokens))
    # As in a word list, each token is a take of its own.
    tokens = tokens.assign(
        level=np.where(is_first, "a", "b"), utterance=takes, unit=takes, order=random.permutation(takes)
    )
    return tokens.drop(columns="common")


def groups_of(tokens: pd.DataFrame, random: Random, first: int, second: int) -> pd.DataFrame:
    tokens = as_speakers(tokens, random, first + second)
    return tokens.assign(level=dealt(tokens.speaker, ["a"] * first + ["b"] * second, random))


def moving_less(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Group a's targets lie 40% nearer the centre, with the same scatter."""
    tokens = groups_of(tokens, random, 5, 5)
    positions = tokens[channels_of(tokens)]
    from_centre = positions.groupby(tokens.phone).transform("mean") - positions.mean()
    return tokens.assign(**(positions - from_centre.mul(0.4 * (tokens.level == "a"), axis=0)))


def unequal_habits(tokens: pd.DataFrame, random: Random, first: int, second: int) -> pd.DataFrame:
    tokens = groups_of(tokens, random, first, second)
    return with_habits(tokens, ["speaker", "phone"], random, np.where(tokens.level == "a", 1.0, HABIT_MM))


def speakers_of_one_list(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Eight speakers say the same list, whose levels have different words. Each has noise and habits of their own."""
    words = word_list(tokens, random, same=False)
    everyone = pd.concat([words.assign(speaker=f"made-up {number}") for number in range(8)], ignore_index=True)
    everyone = with_habits(everyone.assign(row=everyone.index), ["row"], random)
    return with_habits(everyone, ["speaker", "phone"], random)


def blocks_named_by_prompt(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    """The session's two halves, with nothing to tell their order, so that drift cannot be corrected."""
    tokens = tokens.assign(level=np.where(tokens.order > tokens.order.median(), "a", "b"))
    by_prompt = dealt(tokens.utterance, list(range(tokens.utterance.nunique())), random)
    return tokens.loc[by_prompt.sort_values(kind="stable").index].drop(columns=["order", *tokens.filter(like="_drift")])


def a_fifth_of_the_utterances(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    return tokens.assign(level=dealt(tokens.utterance, ["a", "b", "b", "b", "b"], random))


def in_runs(tokens: pd.DataFrame, random: Random, runs: int) -> pd.DataFrame:
    """The levels take turns. The runs begin elsewhere each time, or every run of the benchmark would be the same."""
    time = (tokens.order / tokens.order.max() + random.random()) % 1
    return tokens.assign(level=np.where(np.floor(runs * time) % 2, "a", "b"))


NULL_DESIGNS: dict[str, Callable[[pd.DataFrame, Random], pd.DataFrame]] = DESIGNS | {
    "The same four words in both levels": partial(word_list, same=True),
    "Four other words in each level": partial(word_list, same=False),
    "Ten other words in each level": partial(word_list, same=False, words=10),
    "Four other words, without word labels": lambda *both: word_list(*both, same=False).drop(columns="word"),
    "Four other words, by eight speakers": speakers_of_one_list,
    "Five who move less against five (spread)": moving_less,
    "Unequal habits, four against four": partial(unequal_habits, first=4, second=4),
    "Unequal habits, three against eight": partial(unequal_habits, first=3, second=8),
    "Unequal habits, eight against three": partial(unequal_habits, first=8, second=3),
    "Blocks, named by prompt": blocks_named_by_prompt,
    "Levels of 20% and 80%": a_fifth_of_the_utterances,
    "Twelve blocks": partial(in_runs, runs=12),
    "Thirty blocks": partial(in_runs, runs=30),
    "Runs of five takes": partial(in_runs, runs=92),
    "Take by take (pooled)": by_utterance,
}


def design_of(name: str, tokens: pd.DataFrame, random: Random) -> Design:
    """Those who move less do differ in position."""
    null_rows = "measure == 'spread'" if "(spread)" in name else "phone == phone"
    settings = {"by": "level", "pool": "(pooled)" in name}
    return Design(NULL_DESIGNS[name](tokens, random), settings, tuple(channels_of(tokens)), null_rows)


def with_planted(tokens: pd.DataFrame, cell: tuple[str, str, str], size: float) -> pd.DataFrame:
    """In level a, a position is lowered by so many mm, or a standard deviation is made so many times as large."""
    phone, channel, measure = cell
    values = tokens[channel]
    means = values.groupby([tokens.speaker, tokens.phone, tokens.level]).transform("mean")
    changed = values - size if measure == "position" else means + size * (values - means)
    return tokens.assign(**{channel: changed.where((tokens.phone == phone) & (tokens.level == "a"), values)})
