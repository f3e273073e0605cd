"""Each token's word, and the cluster of consonants that it is in."""

import numpy as np
import pandas as pd

from artiscope.corpus.neighbours import touches_previous
from artiscope.phonetics.kinds import CONSONANT

CLUSTER_COLUMNS = ["cluster", "cluster_position", "next_in_word"]
# These end in this wherever a user has a column of the same name, and in the tables of single speakers.
OF_LABELS = "_of_labels"


def word_numbers(segments: pd.DataFrame) -> pd.Series:
    """For segments in order, a number that changes with every word that is said. Speech without a word has NaN."""
    is_first = segments.word_position.isin(["initial", "only"])
    return is_first.cumsum().where(segments.word_position != "")


def cluster_columns(segments: pd.DataFrame, kinds: pd.Series) -> pd.DataFrame:
    """For all the segments of some recordings, in order. `kinds` say which labels are consonants.

    A cluster is a run of consonants in one word, and may be a single one. Without words, a pause or a vowel ends it.
    """
    segments = segments[segments.end > segments.start]
    is_speech = segments.kind == "speech"
    words = word_numbers(segments)
    follows = touches_previous(segments) & is_speech & is_speech.shift(fill_value=False)
    follows &= words.fillna(0) == words.fillna(0).shift()
    is_consonant = is_speech & (segments.phone.map(kinds) == CONSONANT)
    runs = (~(follows & is_consonant & is_consonant.shift(fill_value=False))).cumsum()[is_consonant]

    names = (segments.phone[is_consonant].astype(object) + " ").groupby(runs).transform("sum").str.strip()
    begins_word = segments.word_position.isin(["initial", "only"])[is_consonant].groupby(runs).transform("first")
    ends_word = segments.word_position.isin(["final", "only"])[is_consonant].groupby(runs).transform("last")
    cases = [words[is_consonant].isna(), begins_word & ends_word, begins_word, ends_word]
    positions = pd.Series(np.select(cases, ["", "only", "initial", "final"], "medial"), runs.index)
    next_in_word = segments.phone.shift(-1).where(follows.shift(-1, fill_value=False) & words.notna())
    columns = dict(zip(CLUSTER_COLUMNS, (names, positions, next_in_word), strict=True))
    return pd.DataFrame(columns, segments.index, dtype=object).fillna("")


def with_plain_names(tokens: pd.DataFrame) -> pd.DataFrame:
    """The table with our columns under their own names, unless a user's column has that."""
    return tokens.rename(columns={name + OF_LABELS: name for name in CLUSTER_COLUMNS if name not in tokens})
