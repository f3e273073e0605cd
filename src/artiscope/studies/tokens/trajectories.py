"""Each token's movement from its start to its end."""

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import names_of

TRAJECTORY_POINTS = np.arange(11) / 10


def trajectories(signals: Signals, tokens: pd.DataFrame) -> pd.DataFrame:
    """Each token's channels at even steps from its start to its end."""
    positions = np.stack([signals.at(tokens, point) for point in TRAJECTORY_POINTS], axis=1)
    rows = pd.MultiIndex.from_product([tokens.token, TRAJECTORY_POINTS], names=["token", "point"])
    return pd.DataFrame(positions.reshape(len(rows), -1), rows, names_of(signals.channels)).reset_index()
