"""A speaker as a comparison sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.roles.settings import RoleSettings


@dataclass(frozen=True)
class SpeakerTokens:
    name: str
    tokens: pd.DataFrame  # row i is the samples' token i
    samples: Samples
    method: RoleSettings
    columns: list[str]  # the channels that are not known to be in mm

    @cached_property
    def positions(self) -> pd.DataFrame:
        """On the channels of the 1D analysis."""
        channels, columns = self.samples.articulators(1)
        return pd.DataFrame(self.samples.positions[:, columns], columns=channels)

    @cached_property
    def grand(self) -> pd.DataFrame:
        """Each channel's `mean` and standard deviation (`spread`)."""
        channels, columns = self.samples.articulators(1)
        grand = grand_distribution(self.samples, columns, self.method.grand)
        return pd.DataFrame({"mean": grand.mean, "spread": np.sqrt(grand.covariance.diagonal())}, channels)
