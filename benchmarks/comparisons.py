"""Comparisons on one real speaker's table of tokens: false findings, planted differences, and cost."""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from measuring import peak_mb

from artiscope.studies import compare, roles_by_level
from artiscope.tables import read_table

Random = np.random.Generator
CELL = ["phone", "channel", "measure"]
ONSET = {
    "vowel": ["vowel", "diphthong"],
    "other": ["plosive", "fricative", "affricate", "nasal", "approximant", "pause"],
}
SPEAKERS = 10
# How much a made-up speaker's own habits move each phone on each channel.
HABIT_MM = 0.3


def channels_of(tokens: pd.DataFrame) -> list[str]:
    return list(tokens.select_dtypes(float).columns.drop(["start", "end", "duration", "rate"], errors="ignore"))


def dealt(keys: pd.Series, labels: list[str], random: Random) -> pd.Series:
    """One of the labels for each key, as evenly as can be."""
    distinct = keys.unique()
    return keys.map(dict(zip(distinct, random.permutation(np.resize(labels, len(distinct))), strict=True)))


def by_utterance(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    return tokens.assign(level=dealt(tokens.utterance, ["a", "b"], random))


def by_context(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    """Each token gets the context of one far away, so the levels alternate as real ones do but mean nothing."""
    before_vowel = np.roll(tokens.next_class.isin(ONSET["vowel"]), random.integers(100, len(tokens) - 100))
    return tokens.assign(level=np.where(before_vowel, "a", "b"))


def with_habits(tokens: pd.DataFrame, keys: list[str], random: Random) -> pd.DataFrame:
    channels, groups = channels_of(tokens), tokens.groupby(keys).ngroup()
    habits = random.normal(0, HABIT_MM, (groups.max() + 1, len(channels)))
    return tokens.assign(**(tokens[channels] + habits[groups]))


def as_speakers(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    return tokens.assign(speaker=dealt(tokens.utterance, [f"made-up {number}" for number in range(SPEAKERS)], random))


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


def significant_cells(tokens: pd.DataFrame, seed: int) -> set[tuple[str, ...]]:
    """Those of the group, if there are several speakers."""
    differences = compare(tokens, channels_of(tokens), "level", seed=seed).differences
    rows = differences[(differences.speaker == "") == (tokens.speaker.nunique() > 1)]
    if rows.p_corrected.isna().all():
        raise SystemExit("Nothing was tested.")
    return set(rows.loc[rows.significant, CELL].itertuples(index=False, name=None))


def with_planted(tokens: pd.DataFrame, cell: tuple[str, str, str], size: float) -> pd.DataFrame:
    """In level a, a position is lowered by so many mm, or a standard deviation is made so many times as large."""
    phone, channel, measure = cell
    values = tokens[channel]
    means = values.groupby([tokens.speaker, tokens.phone, tokens.level]).transform("mean")
    changed = values - size if measure == "position" else means + size * (values - means)
    return tokens.assign(**{channel: changed.where((tokens.phone == phone) & (tokens.level == "a"), values)})


def print_nulls(tokens: pd.DataFrame, count: int) -> None:
    for name, design in DESIGNS.items():
        found = sum(bool(significant_cells(design(tokens, np.random.default_rng(seed)), seed)) for seed in range(count))
        print(f"{name}: {found} of {count} have a significant cell", flush=True)


def print_planted(tokens: pd.DataFrame, count: int) -> None:
    lowered, widened = ("k", "TDy", "position"), ("s", "TTy", "spread")
    for name, design in DESIGNS.items():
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
    options = parser.parse_args()
    tokens = read_table(options.tokens)
    tokens = tokens[tokens.speaker == tokens.speaker[0]]
    if options.measure == "cost":
        print_cost(tokens)
    else:
        (print_nulls if options.measure == "nulls" else print_planted)(tokens, options.count)


if __name__ == "__main__":
    main()
