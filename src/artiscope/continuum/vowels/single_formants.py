"""How well one formant names the values of a continuum of vowels, beside the continuum's own score."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.continuum.description import ModelDescription
from artiscope.continuum.frames import FrameLabels
from artiscope.continuum.vowels.space import FORMANTS, normalised
from artiscope.formats.delimited import column_key

_COLUMNS = ["feature", "speakers", "tokens", "regr_accuracy", "formant", "formant_accuracy"]


def formant_accuracy(
    tokens: pd.DataFrame, labels: FrameLabels, descriptions: Sequence[ModelDescription]
) -> pd.DataFrame:
    """On the test speakers' vowel tokens, in percent, as the mean over the values.

    A token gets the value whose mean formant, as a speaker's z-score, is nearest. The means, and the better of F1 and
    F2, are found on the other speakers.
    """
    vowels = tokens.dropna(subset=FORMANTS)
    formants = normalised(vowels, FORMANTS)
    rows = []
    for description in descriptions:
        if description.system != "regr" or not description.is_of_vowels:
            continue
        column = labels.columns.index(column_key(description.feature))
        values = vowels.phone.map(dict(zip(labels.phones, labels.values[:, column], strict=True)))
        is_test = values.isin(description.values) & (vowels.set == "test")
        is_other = values.isin(description.values) & (vowels.set != "test")
        if not (is_test.any() and is_other.any()):
            continue
        named = {name: _nearest(formants[name], formants[name][is_other].groupby(values).mean()) for name in FORMANTS}
        best = max(FORMANTS, key=lambda name: _balanced(named[name], values[is_other]))
        by_score = _balanced(vowels[f"{description.feature}_regr_class"], values[is_test])
        sizes = (vowels.speaker[is_test].nunique(), is_test.sum())
        rows.append((description.feature, *sizes, by_score, best, _balanced(named[best], values[is_test])))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _nearest(formant: pd.Series, means: pd.Series) -> pd.Series:
    distances = np.abs(formant.to_numpy()[:, None] - means.to_numpy())
    return pd.Series(means.index[distances.argmin(axis=1)], formant.index)


def _balanced(named: pd.Series, values: pd.Series) -> float:
    return 100 * float((named[values.index] == values).groupby(values).mean().mean())
