"""Which way each channel moves from the grand mean for a phone (section 4.2)."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from artiscope.roles.statistics import Statistics

SIGNIFICANCE = 0.05


def shift_table(statistics: Statistics) -> pd.DataFrame:
    """Welch's t-test of the phone mean against the grand mean; `direction` is `none` where it is not significant."""
    # With maximum-likelihood variances, the squared standard error is variance / (n - 1).
    grand_freedom = statistics.grand_count - 1
    grand_error = statistics.grand_covariance.diagonal() / grand_freedom
    rows = []
    for name, phone in statistics.frequent().items():
        shift = phone.joint.mean - statistics.grand_mean
        freedom = phone.joint.n - 1
        error = phone.joint.covariance.diagonal() / freedom
        t = shift / np.sqrt(error + grand_error)
        welch_freedom = (error + grand_error) ** 2 / (error**2 / freedom + grand_error**2 / grand_freedom)
        p = 2 * stdtr(welch_freedom, -np.abs(t))
        for index, channel in enumerate(statistics.channels):
            articulator = statistics.articulators[index // statistics.dimension]
            direction = channel.direction(shift[index]) if p[index] < SIGNIFICANCE else "none"
            rows.append((name, articulator, channel.name, shift[index], t[index], p[index], direction))
    return pd.DataFrame(rows, columns=["phone", "articulator", "channel", "shift", "t", "p", "direction"])
