"""The conditions and contexts of tokens, and which of them goes best with something."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from artiscope.corpus.clusters import CLUSTER_COLUMNS, OF_LABELS
from artiscope.phonetics.vowels import VOWEL_CLASSES
from artiscope.studies.tokens.drift import drift_columns

SIGNIFICANCE = 0.05
FEWEST_IN_A_CONTEXT = 5
# Columns that name a token or measure it, and so are no contexts as they stand.
_NO_CONTEXTS = ("speaker", "utterance", "token", "phone", "class", "start", "end", "duration", "rate", "unit", "order")


class Context(NamedTuple):
    column: str
    value: str
    tokens: int
    inside: float  # the mean for those tokens
    outside: float  # and for the others
    p: float  # corrected for all the contexts that were tried


def contexts_of(tokens: pd.DataFrame, channels: Collection[str]) -> pd.DataFrame:
    """Each token's, as text: its neighbours, its word, the user's columns, and halves by duration and by order."""
    contexts = tokens.drop(columns=[*_NO_CONTEXTS, *channels, *drift_columns(tokens, channels).values()])
    contexts = contexts.drop(columns=[name + OF_LABELS for name in CLUSTER_COLUMNS], errors="ignore")
    for side in ("previous_class", "next_class"):
        contexts[side] = contexts[side].mask(contexts[side].isin(VOWEL_CLASSES), VOWEL_CLASSES[0])
    is_short = tokens.duration < tokens.duration.groupby(tokens.phone).transform("median")
    contexts["duration"] = np.where(is_short, "shorter half", "longer half")
    contexts["order"] = np.where(tokens.order <= tokens.order.median(), "first half", "second half")
    return contexts


def best_context(contexts: pd.DataFrame, values: np.ndarray) -> Context | None:
    """The value of one column whose tokens differ most from the rest, by t; None if that could well be chance."""
    count = len(values)
    tried = []
    for column, labels in contexts.items():
        codes, names = labels.factorize()
        sizes = np.bincount(codes)
        sums = np.bincount(codes, values)
        for code in np.flatnonzero((sizes >= FEWEST_IN_A_CONTEXT) & (sizes <= count - FEWEST_IN_A_CONTEXT)):
            inside = sums[code] / sizes[code]
            outside = (values.sum() - sums[code]) / (count - sizes[code])
            explained = (inside - outside) ** 2 * sizes[code] * (count - sizes[code]) / count**2 / values.var()
            if names[code]:
                tried.append((explained, str(column), names[code], int(sizes[code]), inside, outside))
    if not tried:
        return None
    # Of two that divide the tokens alike, the one that holds the higher values is named.
    explained, *context = max(tried, key=lambda each: (round(each[0], 9), each[4]))
    t = np.sqrt(explained * (count - 2) / max(1 - explained, 1e-12))
    p = min(2 * stdtr(count - 2, -t) * len(tried), 1)
    return Context(*context, p) if p < SIGNIFICANCE else None  # type: ignore[call-arg,arg-type]
