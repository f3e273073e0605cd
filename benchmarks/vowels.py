"""Comparisons of real speakers' vowels, with the speakers dealt to two groups at random, and with planted effects."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import MEASURED
from artiscope.continuum.vowels.tokens import read_scored, vowels_of
from artiscope.studies.comparisons.of_audio import audio_study
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.testing import prepared, tested_measures

PAIR = ["ih", "eh"]
OF_GROUPS = {"by": "group", "levels": ["a", "b"]}
OF_MERGER = {"by": "phone", "levels": PAIR, "interaction": {"group": ["a", "b"]}, "measures": ["pillai", "distance"]}


def unchanged(tokens: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    return tokens


def shifted(tokens: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    return tokens.assign(f2=tokens.f2.mask((tokens.group == "a") & (tokens.phone == "eh"), 1.15 * tokens.f2))


def merged(tokens: pd.DataFrame, random: np.random.Generator, groups: str = "a") -> pd.DataFrame:
    """The two labels are dealt out again among each speaker's tokens of them."""
    own = tokens[tokens.group.isin([*groups]) & tokens.phone.isin(PAIR)]
    labels = own.phone.groupby(own.speaker).transform(lambda phones: random.permutation(phones.to_numpy()))
    return tokens.assign(phone=labels.reindex(tokens.index).fillna(tokens.phone))


def thinned(tokens: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    return tokens[(tokens.group == "b") | (random.random(len(tokens)) < 1 / 3)]


def merged_and_thinned(tokens: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    return thinned(merged(tokens, random, "ab"), random)


DESIGNS = {
    "Groups at random": (unchanged, OF_GROUPS),
    "A slope over a random age": (unchanged, {"by": "age"}),
    "F2 of [eh] is 15% higher in one group": (shifted, OF_GROUPS | {"measures": ["position"]}),
    "One group has merged [ih] and [eh]": (merged, OF_MERGER),
    "One group has a third of the tokens": (thinned, OF_MERGER),
    "The same, and both have merged": (merged_and_thinned, OF_MERGER),
}


@cache
def vowels(path: Path) -> pd.DataFrame:
    return vowels_of(read_scored(path))


def findings(path: Path, design: str, seed: int) -> set[str]:
    random = np.random.default_rng(seed)
    tokens = vowels(path)
    speakers = random.permutation(tokens.speaker.unique())
    places = tokens.speaker.map(pd.Series(range(len(speakers)), speakers))
    change, settings = DESIGNS[design]
    tokens = change(tokens.assign(group=np.where(places % 2, "a", "b"), age=20 + 2 * places), random)
    comparison = Comparison.model_validate({"name": "benchmark", "shuffles": 200} | settings)
    study = audio_study(tokens, list(MEASURED), comparison, pd.DataFrame, {})
    (differences, _), _ = tested_measures(*prepared(study, comparison, seed), each_speaker=False)
    found = differences[differences.significant]
    if settings is OF_MERGER:
        return {f"{row.measure} {'larger' if row.difference > 0 else 'smaller'}" for row in found.itertuples()} | (
            {"any"} if len(found) else set()
        )
    is_planted = (found.phone == "eh") & (found.channel == "f2") & (change is shifted)
    return {"the planted one" if each else "a false one" for each in is_planted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path, help="a corpus's tokens.tsv, with labels in ARPAbet")
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for design in DESIGNS:
            runs = pool.map(partial(findings, options.tokens, design), range(options.runs), chunksize=10)
            counts = Counter(finding for run in runs for finding in run)
            print(f"{design}, of {options.runs} runs: {dict(counts)}", flush=True)


if __name__ == "__main__":
    main()
