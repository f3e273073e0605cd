"""Levels dealt out to a table of tokens."""

import numpy as np
import pandas as pd

Random = np.random.Generator


def dealt(keys: pd.Series, labels: list[str], random: Random) -> pd.Series:
    """One of the labels for each key, as evenly as can be."""
    distinct = keys.unique()
    return keys.map(dict(zip(distinct, random.permutation(np.resize(labels, len(distinct))), strict=True)))


def by_utterance(tokens: pd.DataFrame, random: Random) -> pd.DataFrame:
    return tokens.assign(level=dealt(tokens.utterance, ["a", "b"], random))
