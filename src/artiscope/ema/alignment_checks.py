"""Failed alignments: utterances, or pieces of long ones, whose phones have odd durations or the wrong articulation.

One of the two signs flags an utterance. They are independent evidence, so both together drop it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from artiscope.checks.verdicts import Finding
from artiscope.distributions.spread import SD_PER_MAD

# The usual limit for a z-score made from the median and the median absolute deviation.
OUTLIER_Z = 3.5
FEWEST_TOKENS = 5
FEWEST_UTTERANCES = 10


def can_check_alignments(tokens: pd.DataFrame) -> bool:
    """Whether enough units have enough tokens to tell what is usual."""
    return (tokens.unit.value_counts() >= FEWEST_TOKENS).sum() >= FEWEST_UTTERANCES


def check_alignments(tokens: pd.DataFrame, positions: np.ndarray, units: pd.DataFrame) -> Iterator[Finding]:
    """`tokens` has unit, phone, start and end; `positions` is (tokens, channels)."""
    scores = pd.DataFrame(
        {"phone durations": _odd_durations(tokens), "articulation mismatch": _mismatch(tokens, positions)}
    )
    by_unit = scores.groupby(tokens.unit, sort=False)
    means = by_unit.mean()[by_unit.size() >= FEWEST_TOKENS]
    spread = SD_PER_MAD * (means - means.median()).abs().median()
    z = (means - means.median()) / spread.where(spread > 1e-9)
    for number, row in z[(z > OUTLIER_Z).any(axis=1)].iterrows():
        unit = units.iloc[number]
        start, end, removal = (np.nan, np.nan, "drop") if unit.is_whole else (unit.start, unit.end, "cut")
        action = removal if (row > OUTLIER_Z).all() else "flag"
        for check, value in row[row > OUTLIER_Z].items():
            yield Finding(unit.utterance, check, "", start, end, value, OUTLIER_Z, "robust z", action)


def _odd_durations(tokens: pd.DataFrame) -> pd.Series:
    """Each token's squared z-score of log duration among its phone's."""
    logs = np.log(tokens.end - tokens.start)
    by_phone = logs.groupby(tokens.phone)
    spread = by_phone.transform("std")
    return ((logs - by_phone.transform("median")) / spread.where(spread > 1e-6)) ** 2


def _mismatch(tokens: pd.DataFrame, positions: np.ndarray) -> pd.Series:
    """How far each token falls short of its phone's mean, along the line from the grand mean to that."""
    centred = pd.DataFrame(positions - positions.mean(axis=0), index=tokens.index)
    expected = centred.groupby(tokens.phone).transform("mean")
    residuals = centred - expected
    # An utterance's overall offset is drift, not misalignment.
    residuals -= residuals.groupby(tokens.unit).transform("mean")
    precision = np.linalg.pinv(residuals.cov().to_numpy(), hermitian=True)
    return -((residuals.to_numpy() @ precision) * expected).sum(axis=1)
