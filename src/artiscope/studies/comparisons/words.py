"""Where two levels have different words, a difference between them may be only that of the words."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from artiscope.corpus.metadata import column_name
from artiscope.studies.comparisons.settings import Comparison

_PROMPTS = ("text", "prompt")
# To compare single values of these is to ask about just those words or sounds.
_WHAT_WAS_SAID = ("word", *_PROMPTS, "utterance", "previous", "next", "previous_vowel", "next_vowel")
_UNEVEN = 0.01


def words_of(tokens: pd.DataFrame, comparison: Comparison) -> pd.Series:
    """Each token's word. Without one, its two neighbours stand in, or its prompt if those never change."""

    def text(column: str) -> pd.Series:
        return tokens.get(column, pd.Series("", tokens.index)).astype(object).fillna("").astype(str)

    if column_name(comparison.by) in _WHAT_WAS_SAID and all(len(own) == 1 for own in comparison.levels.values()):
        return pd.Series("", tokens.index)
    neighbours = text("previous") + " _ " + text("next")
    prompts = text(next((column for column in _PROMPTS if column in tokens), ""))
    stand_ins = neighbours.where(neighbours.groupby(tokens.phone).transform("nunique") > 1, prompts)
    return text("word").str.casefold().where(text("word") != "", stand_ins)


def words_differ(tokens: pd.DataFrame) -> bool:
    """Whether one phone's repeated words keep to one level more than chance allows, by Pearson's chi-squared test.

    `tokens` have `word`, `unit` and `is_first`. A word that is said once is shuffled with its unit anyway.
    """
    said = tokens[["word", "unit", "is_first"]].drop_duplicates()
    share = said.is_first.mean()
    words = pd.factorize(said.word)[0]
    counts = np.bincount(words)
    in_first = np.bincount(words, said.is_first)
    is_repeated = counts > 1
    if is_repeated.sum() < 2 or share in (0, 1):
        return False
    misfits = (in_first - share * counts) ** 2 / (counts * share * (1 - share))
    return bool(chdtrc(is_repeated.sum(), misfits[is_repeated].sum()) < _UNEVEN)


def word_blocks(tokens: pd.DataFrame) -> pd.Series:
    """A number for each word in each level."""
    return tokens.groupby(["word", "is_first"]).ngroup().rename("word")
