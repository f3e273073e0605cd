"""Where each speaker's phones lie as a whole, in a way that a shift of one phone hardly moves."""

import numpy as np
import pandas as pd

_POLISHES = 4
_RARE_WEIGHT = 1e-6  # of a phone that one speaker alone has


def steady_centres(table: pd.DataFrame, of_speaker: np.ndarray, of_phone: np.ndarray) -> pd.DataFrame:
    """A row for each speaker, from a `table` with one for each of their phones. With one phone there is no centre.

    It is the speaker's mean departure from the phones' usual places. A phone that varies much between speakers counts
    little.
    """
    centres = table.groupby(of_speaker).transform("mean")
    for _ in range(_POLISHES):
        usual = (table - centres).groupby(of_phone).transform("mean")
        centres = (table - usual).groupby(of_speaker).transform("median")
    # The median is moved a little by a phone that shifts, and is noisy. A mean of the steady phones is neither.
    usual = (table - centres).groupby(of_phone).transform("mean")
    departures = table - usual
    variances = (departures - centres).groupby(of_phone).var()
    weights = ((variances.median() / variances).clip(upper=1) ** 2).reindex(of_phone).set_axis(table.index)
    weights = weights.fillna(_RARE_WEIGHT).clip(lower=_RARE_WEIGHT).where(table.notna())
    means = (weights * departures).groupby(of_speaker).sum() / weights.groupby(of_speaker).sum()
    return means.where(table.groupby(of_speaker).count() > 1)
