"""Comparisons on planted designs: false findings, effects under drift, power and speed beside lmerTest, and cost."""

import argparse
import multiprocessing
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

import drift_designs
import numpy as np
import pandas as pd
import real_token_designs as real
import speaker_designs
import word_list_designs as lists
from measuring import peak_mb
from mixed_models import lmer_fits
from real_token_designs import ONSET, channels_of
from threadpoolctl import threadpool_limits
from token_designs import by_utterance

from artiscope.studies import compare, roles_by_level
from artiscope.tables import read_table

CELL = ["phone", "channel", "measure"]
SYNTHETIC_NULLS = lists.NULL_DESIGNS | speaker_designs.NULL_DESIGNS
WITHIN = "y ~ term + (term | speaker) + (1 | word) + (1 | speaker:word)"
WITH_GROUP = "y ~ side + in_p + term + (side | speaker) + (1 | word) + (1 | speaker:word)"
BETWEEN = "y ~ term + (1 | speaker) + (1 | word) + (1 | speaker:word)"
# The sizes are such that lmerTest finds the effect in about two runs of three.
POWER_DESIGNS = {
    "Paired, 8 speakers": (partial(lists.paired, speakers=8, effect=0.5), WITHIN),
    "Paired, 12 speakers": (partial(lists.paired, speakers=12, effect=0.4), WITHIN),
    "Paired, 12 speakers with 3 to 100 tokens": (partial(lists.paired, speakers=12, effect=0.45, unequal=True), WITHIN),
    "Interaction, 10 speakers": (partial(lists.with_group, speakers=10, effect=0.9), WITH_GROUP),
    "Interaction, 16 speakers": (partial(lists.with_group, speakers=16, effect=0.65), WITH_GROUP),
    "Interaction, 12 speakers with 3 to 100 tokens": (
        partial(lists.with_group, speakers=12, effect=0.95, unequal=True),
        WITH_GROUP,
    ),
    "Slope over 12 speakers": (partial(lists.over_speakers, speakers=12, effect=1.15), BETWEEN),
}


@cache
def first_speaker(path: str) -> pd.DataFrame:
    tokens = read_table(path)
    return tokens[tokens.speaker == tokens.speaker[0]].dropna(axis=1, how="all")


def chosen(names: Any, options: argparse.Namespace) -> list[str]:
    return [name for name in names if re.search(options.only, name)]


def in_parallel(line_of: Any, names: list[str], options: argparse.Namespace) -> None:
    with ProcessPoolExecutor(options.jobs, initializer=threadpool_limits, initargs=(1,)) as pool:
        for line in pool.map(partial(line_of, options=options), names):
            print(line, flush=True)


def null_line(name: str, options: argparse.Namespace) -> str:
    design = SYNTHETIC_NULLS.get(name) or partial(real.design_of, name, first_speaker(options.tokens))
    runs = range(options.count)
    outcomes = Counter(lists.null_outcome(design(np.random.default_rng(seed)), seed, options.shuffles) for seed in runs)
    return f"{name}: {outcomes['finding']} of {options.count} have an unmarked finding; {outcomes['untested']} untested"


def planted_line(name: str, options: argparse.Namespace) -> str:
    lowered, widened = ("k", "TDy", "position"), ("s", "TTy", "spread")
    lines = []
    for cell, size in ((lowered, 1), (lowered, 2), (lowered, 4), (widened, 2)):
        found = []
        for seed in range(options.count):
            design = real.design_of(name, first_speaker(options.tokens), np.random.default_rng(seed))
            design = design._replace(tokens=real.with_planted(design.tokens, cell, size))
            rows = lists.differences_of(design, seed, options.shuffles).query("significant and not confounded")
            found.append(set(rows[CELL].itertuples(index=False, name=None)))
        hits = sum(cell in each for each in found)
        others = sum(bool(each - {cell}) for each in found)
        lines.append(f"{name}, {' '.join(cell)} {size}: found in {hits} of {options.count}, another cell in {others}")
    return "\n".join(lines)


def drift_line(name: str, options: argparse.Namespace) -> str:
    """Eight speakers. lme4 fits the commonest phone of the first study, from the channel as it is in the table."""
    tokens = first_speaker(options.tokens)
    channels = sorted(channels_of(tokens), key=lambda channel: channel != "LIy")
    course = drift_designs.COURSES[name]
    lines = []
    for has_drift in (False, True):
        tables = []
        for seed in range(options.count):
            random = np.random.default_rng(seed)
            study = drift_designs.planted_study(tokens, channels, course, random, speakers=8, has_drift=has_drift)
            design = lists.Design(study, drift_designs.settings_of(course), tuple(channels))
            rows = lists.differences_of(design, seed, options.shuffles)
            is_planted = (rows.channel == channels[0]) & rows.phone.isin(study.phone[study.is_moved])
            tables.append(rows.assign(seed=seed, is_planted=is_planted))
        rows = pd.concat(tables)
        false = rows[~rows.is_planted & rows.significant]
        cell = study[study.phone == study.phone.mode()[0]]
        mixed = lmer_fits([cell[["speaker", "term"]].assign(y=cell[channels[0]])], "y ~ term + (term | speaker)")
        lines.append(
            f"{name}, {'with' if has_drift else 'without'} drift: {rows.difference[rows.is_planted].mean():.2f} mm "
            f"(lme4 {mixed.estimate[0]:.2f}); {rows.confounded.mean():.0%} of the rows confounded; an untouched "
            f"cell is significant in {false.seed.nunique()} of {options.count}, "
            f"unmarked in {false.seed[~false.confounded].nunique()}"
        )
    return "\n".join(lines)


def power_line(name: str, options: argparse.Namespace) -> str:
    design_of, formula = POWER_DESIGNS[name]
    designs = [design_of(np.random.default_rng(seed)) for seed in range(options.count)]
    rows = [lists.differences_of(design, seed, options.shuffles).iloc[-1] for seed, design in enumerate(designs)]
    tables = []
    for tokens, *_ in designs:
        side = tokens.side - 0.5
        in_p = (tokens.group == "p") - 0.5
        term = {WITHIN: side, WITH_GROUP: side * in_p, BETWEEN: tokens.get("severity")}[formula]
        tables.append(tokens[["speaker", "word", "y"]].assign(side=side, in_p=in_p, term=term))
    ours = sum(row.significant for row in rows)
    theirs = (lmer_fits(tables, formula).p <= 0.05).sum()
    # The same runs, with the effect that each says it would find four times in five.
    size = np.median([row.detectable for row in rows])
    again = [design_of(np.random.default_rng(seed), effect=size) for seed in range(options.count)]
    detected = sum(lists.differences_of(each, 0, options.shuffles).significant.iloc[-1] for each in again)
    return (
        f"{name}: found in {ours} of {options.count}, by lmerTest in {theirs} ({ours / theirs:.0%}); an effect of the "
        f"median `detectable` is found in {detected}"
    )


def print_speed(tokens: pd.DataFrame) -> None:
    """Every phone and channel's position in ten made-up speakers, each with a tenth of the speech, on one thread."""
    tokens = real.within_speakers(tokens, np.random.default_rng(0))
    channels = channels_of(tokens)
    with threadpool_limits(1):
        start = time.process_time()
        differences = compare(tokens, channels, "level", measures=["position"]).differences
        ours = time.process_time() - start
    cells = differences[(differences.speaker == "") & differences.p_corrected.notna()]
    tokens = tokens.assign(word=tokens.previous + " " + tokens.next, term=(tokens.level == "a") - 0.5)
    by_phone = dict(list(tokens.groupby("phone")))
    tables = [by_phone[row.phone][["speaker", "word", "term", row.channel]] for row in cells.itertuples()]
    tables = [table.set_axis(["speaker", "word", "term", "y"], axis=1) for table in tables]
    fits = lmer_fits(tables, "y ~ term + (term | speaker) + (1 | word)")
    theirs = fits.seconds.sum()
    print(f"{len(cells)} cells: {ours:.1f} CPU s; lmerTest {theirs:.0f} s, {theirs / ours:.0f} times as long")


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
    lines = {
        "nulls": (null_line, [*SYNTHETIC_NULLS, *real.NULL_DESIGNS]),
        "planted": (planted_line, real.DESIGNS),
        "drift": (drift_line, drift_designs.COURSES),
        "power": (power_line, POWER_DESIGNS),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", help="summary/tokens.tsv of a MOCHA speaker with drift correction")
    parser.add_argument("measure", choices=[*lines, "speed", "cost"])
    parser.add_argument("--count", type=int, default=1000, help="seeded runs of each design")
    parser.add_argument("--shuffles", type=int, default=2000)
    parser.add_argument("--only", default="", help="a pattern for the designs' names")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if options.measure in lines:
        line_of, names = lines[options.measure]
        in_parallel(line_of, chosen(names, options), options)
    else:
        {"speed": print_speed, "cost": print_cost}[options.measure](first_speaker(options.tokens))


if __name__ == "__main__":
    main()
