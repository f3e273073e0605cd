"""Which way each channel moves from the grand mean for a phone (section 4.2)."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from artiscope.distributions.spread import welch_freedom
from artiscope.roles.statistics import Statistics

SIGNIFICANCE = 0.05


def shift_table(statistics: Statistics) -> pd.DataFrame:
    """Welch's t-test of the phone mean against the grand mean; `direction` is `none` where it is not significant."""
    # With maximum-likelihood variances, the squared standard error is variance / (n - 1).
    grand_error = statistics.grand_covariance.diagonal() / (statistics.grand_count - 1)
    rows = []
    for name, phone in statistics.frequent().items():
        shift = phone.joint.mean - statistics.grand_mean
        error = phone.joint.covariance.diagonal() / (phone.joint.n - 1)
        t = shift / np.sqrt(error + grand_error)
        freedom = welch_freedom(error, phone.joint.n, grand_error, statistics.grand_count)
        p = 2 * stdtr(freedom, -np.abs(t))
        for index, channel in enumerate(statistics.channels):
            articulator = statistics.articulators[index // statistics.dimension]
            direction = channel.direction(shift[index]) if p[index] < SIGNIFICANCE else "none"
            rows.append((name, articulator, channel.name, shift[index], t[index], p[index], direction))
    return pd.DataFrame(rows, columns=["phone", "articulator", "channel", "shift", "t", "p", "direction"])
