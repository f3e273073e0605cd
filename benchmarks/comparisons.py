"""Comparisons on one real speaker's table of tokens: false findings, planted differences, and cost."""

import argparse
import multiprocessing
import re
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from measuring import peak_mb
from token_designs import Random, by_utterance, dealt

from artiscope.studies import compare, roles_by_level
from artiscope.tables import read_table

CELL = ["phone", "channel", "measure"]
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
    """The session's two halves, with nothing to tell their order. Use tokens without drift correction."""
    tokens = tokens.assign(level=np.where(tokens.order > tokens.order.median(), "a", "b"))
    by_prompt = dealt(tokens.utterance, list(range(tokens.utterance.nunique())), random)
    return tokens.loc[by_prompt.sort_values(kind="stable").index].drop(columns="order")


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
}


def significant_cells(tokens: pd.DataFrame, seed: int) -> set[tuple[str, ...]]:
    """Those that are not marked as confounded; of the group, if there are several speakers."""
    differences = compare(tokens, channels_of(tokens), "level", seed=seed).differences
    rows = differences[(differences.speaker == "") == (tokens.speaker.nunique() > 1)]
    if rows.p_corrected.isna().all():
        raise SystemExit("Nothing was tested.")
    return set(rows.loc[rows.significant & ~rows.confounded, CELL].itertuples(index=False, name=None))


def with_planted(tokens: pd.DataFrame, cell: tuple[str, str, str], size: float) -> pd.DataFrame:
    """In level a, a position is lowered by so many mm, or a standard deviation is made so many times as large."""
    phone, channel, measure = cell
    values = tokens[channel]
    means = values.groupby([tokens.speaker, tokens.phone, tokens.level]).transform("mean")
    changed = values - size if measure == "position" else means + size * (values - means)
    return tokens.assign(**{channel: changed.where((tokens.phone == phone) & (tokens.level == "a"), values)})


def print_nulls(tokens: pd.DataFrame, count: int, only: str) -> None:
    for name, design in NULL_DESIGNS.items():
        if re.search(only, name):
            found = [significant_cells(design(tokens, np.random.default_rng(seed)), seed) for seed in range(count)]
            # Those who move less do differ in position.
            measures = [
                {cell[2] for cell in cells} - ({"position"} if "(spread)" in name else set()) for cells in found
            ]
            by_measure = dict(Counter(measure for own in measures for measure in own))
            print(f"{name}: {sum(map(bool, measures))} of {count} have an unmarked finding {by_measure}", flush=True)


def print_planted(tokens: pd.DataFrame, count: int, only: str) -> None:
    lowered, widened = ("k", "TDy", "position"), ("s", "TTy", "spread")
    for name, design in (each for each in DESIGNS.items() if re.search(only, each[0])):
        for cell, size in ((lowered, 1), (lowered, 2), (lowered, 4), (widened, 2)):
            tables = (with_planted(design(tokens, np.random.default_rng(seed)), cell, size) for seed in range(count))
            found = [significant_cells(table, seed) for seed, table in enumerate(tables)]
            hits, others = sum(cell in each for each in found), sum(bool(each - {cell}) for each in found)
            print(f"{name}, {' '.join(cell)} {size}: found in {hits} of {count}, another cell in {others}", flush=True)


def cost(tokens: pd.DataFrame, copies: int, by: str, settings: dict[str, Any]) -> tuple[float, float]:
    """CPU seconds for the tests and each level's roles, and peak memory. Copies get noise, so that they all count."""
    random = np.random.default_rng(0)
    channels = channels_of(tokens)
    tokens = pd.concat([tokens.assign(utterance=f"{copy}-" + tokens.utterance) for copy in range(copies)])
    tokens = by_utterance(tokens.drop(columns="order").reset_index(drop=True), random)
    tokens[channels] += random.normal(0, 0.01, (len(tokens), len(channels)))
    start = time.process_time()
    compare(tokens, channels, by, **settings)
    for dimension in (1, 2):
        roles_by_level(tokens, channels, by, dimension=dimension, **settings)
    return time.process_time() - start, peak_mb()


def print_cost(tokens: pd.DataFrame) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, by, settings in (("By utterance", "level", {}), ("By context", "next_class", {"levels": ONSET})):
            (once, memory), (tenfold, more) = (pool.submit(cost, tokens, n, by, settings).result() for n in (1, 10))
            print(f"{name}: {once:.2f} s, {memory:.0f} MB; ten copies: {tenfold / once:.1f} times, {more:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", help="summary/tokens.tsv of a run with a MOCHA speaker; the first one is used")
    parser.add_argument("measure", choices=["nulls", "planted", "cost"])
    parser.add_argument("--count", type=int, default=200, help="seeded comparisons of each kind")
    parser.add_argument("--only", default="", help="a pattern for the designs' names")
    options = parser.parse_args()
    tokens = read_table(options.tokens)
    tokens = tokens[tokens.speaker == tokens.speaker[0]]
    if options.measure == "cost":
        print_cost(tokens)
    elif options.measure == "nulls":
        print_nulls(tokens, options.count, options.only)
    else:
        print_planted(tokens, options.count, options.only)


if __name__ == "__main__":
    main()
