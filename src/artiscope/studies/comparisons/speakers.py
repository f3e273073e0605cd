"""A speaker as a comparison sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.roles.settings import RoleSettings


@dataclass(frozen=True)
class SpeakerTokens:
    name: str
    tokens: pd.DataFrame  # row i is the samples' token i
    samples: Samples
    method: RoleSettings
    columns: list[str]  # the channels that are not known to be in mm
    is_order_stated: bool = True  # False if it was only taken from the names or the rows
    removed: pd.DataFrame = field(default_factory=pd.DataFrame)  # by drift correction, for each unit and channel
    spare: Sequence[str] = ()  # tokens that do not count for roles
    merged_columns: Sequence[str] = ()  # those of the metadata whose empty cells may mean the value above
    gestures: pd.DataFrame = field(default_factory=pd.DataFrame)  # by token, with columns (measure, articulator)
    signals: Signals | None = None  # for whole trajectories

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
