"""The repetitions of prompts or words, as curves of one length, for the spatiotemporal index."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.columns import as_text
from artiscope.studies.comparisons.formulas import STI_POINTS
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.selection import PROMPTS
from artiscope.studies.comparisons.study import Study

_STILL = 1e-9


class Repetitions(NamedTuple):
    rows: np.ndarray  # of each one's first token
    items: np.ndarray  # a number for what is said
    curves: np.ndarray  # (repetitions, channels, points), as z-scores
    kind: str  # "prompt" or "word"


def repetitions_of(study: Study, rows: np.ndarray, sets: Groups, channels: list[str]) -> Repetitions:
    """Of the tokens in these rows. A repetition runs from its first such token to its last, within one of the `sets`.

    They are of whole prompts, unless the repeated words hold over twice as many tokens.
    """
    tokens = study.tokens.iloc[rows].assign(row=rows, set=sets.codes)
    tokens = tokens.assign(take=tokens.groupby(["speaker", "utterance"], sort=False).ngroup())
    tokens = tokens.sort_values(["take", "start"])
    choices = {"prompt": _repeated(_by_prompt(tokens)), "word": _repeated(_by_word(tokens))}
    kind = "word" if len(choices["word"]) > 2 * len(choices["prompt"]) else "prompt"
    repeated = choices[kind].sort_values(["repetition", "start"])
    firsts = repeated.drop_duplicates("repetition")
    curves = _curves(study, repeated, channels) if len(repeated) else np.empty((0, len(channels), STI_POINTS))
    return Repetitions(firsts.row.to_numpy(), pd.factorize(firsts.item)[0], curves, kind)


def _text(tokens: pd.DataFrame, column: str) -> pd.Series:
    texts = as_text(tokens[column]).str.casefold().to_numpy() if column in tokens else ""
    return pd.Series(texts, tokens.index, dtype=object)


def _word_numbers(tokens: pd.DataFrame) -> pd.Series:
    words = _text(tokens, "word")
    is_first = _text(tokens, "word_position").isin(["initial", "only"])
    return (is_first | (words != words.shift()) | (tokens["take"].diff() != 0)).cumsum()


def _by_word(tokens: pd.DataFrame) -> pd.DataFrame:
    repetitions = tokens.groupby([_word_numbers(tokens), "set"]).ngroup()
    tokens = tokens.assign(repetition=repetitions, item=_text(tokens, "word"))
    return tokens[tokens.item != ""]


def _by_prompt(tokens: pd.DataFrame) -> pd.DataFrame:
    """What is said is known by its words, or else by its prompt, or else by its phones."""
    repetitions = tokens.groupby(["take", "unit", "set"]).ngroup()

    def joined(labels: pd.Series) -> pd.Series:
        return (labels + " ").groupby(repetitions).transform("sum").str.strip()

    is_new_word = _word_numbers(tokens).groupby(repetitions).diff() != 0
    words = joined(_text(tokens, "word").where(is_new_word, "")).str.split().str.join(" ")
    prompts = _text(tokens, next((column for column in PROMPTS if column in tokens), ""))
    prompts = prompts.where(tokens.groupby("take").unit.transform("nunique") == 1, "")
    items = words.where(words != "", prompts.where(prompts != "", joined(tokens.phone.astype(object))))
    return tokens.assign(repetition=repetitions, item=items)


def _repeated(tokens: pd.DataFrame) -> pd.DataFrame:
    return tokens[tokens.groupby(["set", "item"]).repetition.transform("nunique") > 1]


def _curves(study: Study, tokens: pd.DataFrame, channels: list[str]) -> np.ndarray:
    """`tokens` are in the order of their repetitions, and then of time."""
    repetitions = Groups(tokens.repetition.to_numpy())
    starts = tokens.start.to_numpy(float)
    first = starts[repetitions.firsts]
    last = np.maximum.reduceat(tokens.get("end", tokens.start).to_numpy(float), repetitions.firsts)
    points = []
    for share in np.linspace(0, 1, STI_POINTS):
        times = first + share * (last - first)
        begun = repetitions.sums(1 * (starts <= times[repetitions.codes]))
        current = tokens.iloc[repetitions.firsts + begun - 1]
        points.append(study.read(current, pd.Series(times, current.index), channels).to_numpy(float))
    curves = np.stack(points, axis=2)
    centred = curves - curves.mean(axis=2, keepdims=True)
    deviations = centred.std(axis=2, keepdims=True)
    return ratio(centred, np.where(deviations > _STILL, deviations, 0))
