"""A speaker as a comparison sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from artiscope.ema.grand import grand_distribution
from artiscope.ema.outputs import ALL_SAMPLES, SAMPLES, SAMPLING, SENSOR_MEANS
from artiscope.ema.samples import Samples
from artiscope.roles.settings import RoleSettings
from artiscope.studies.tokens.outputs import METADATA_NOTES, SPEAKER_TOKENS
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.results import Results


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


def read_speaker(results: Results, name: str, method: RoleSettings) -> SpeakerTokens:
    """From the results of the earlier steps."""
    results = results.within(speaker=name)
    samples = Samples.load(results.path(ALL_SAMPLES))
    sampling = results.json(SAMPLING)
    trends = results.table(SENSOR_MEANS).pivot(index="unit", columns="channel", values="trend")
    return SpeakerTokens(
        name=name,
        tokens=samples.rows_of(read_token_table(results.path(SPEAKER_TOKENS))),
        samples=samples,
        method=method,
        columns=sampling["columns"],
        is_order_stated=sampling["order"] == "metadata",
        removed=trends if sampling["is_corrected"] else pd.DataFrame(),
        spare=list(np.setdiff1d(samples.tokens, Samples.load(results.path(SAMPLES)).tokens)),
        merged_columns=results.json(METADATA_NOTES)["merged_columns"],
    )
