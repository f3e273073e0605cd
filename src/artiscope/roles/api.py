"""Roles from plain arrays, for notebooks."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import ValidationError

from artiscope.ema.samples import Samples
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel
from artiscope.roles.estimation import estimate
from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.model import greedy_orders
from artiscope.roles.role_table import role_table
from artiscope.roles.settings import Roles
from artiscope.roles.shifts import shift_table


def find_roles(
    positions: ArrayLike,
    phones: Sequence[str],
    channels: Sequence[str],
    *,
    dimension: int = 1,
    threshold: float = 1.7,
    search: Literal["dfs", "es"] = "dfs",
    **settings: object,
) -> pd.DataFrame:
    """Find each phone's critical, dependent and redundant articulators.

    Args:
        positions: A row for each token and a column for each channel, with x growing backwards and y upwards.
        phones: Each token's phone.
        channels: Each column's name, as in `TTx`.
        dimension: 1 for single channels, or 2 or 3 for whole sensors.
        threshold: The divergence above which an articulator is critical.
        search: `dfs` for the greedy search, or `es` for the exhaustive one.
        settings: Further keys of the config's `roles` section, such as `min_tokens`.

    Returns:
        A row for each phone and articulator, as in the workflow's `dfs-<threshold>.tsv`.

    Raises:
        ArtiscopeError: If the arrays do not fit each other, or a setting is unknown.
    """
    try:
        method = Roles.model_validate({"dimensions": [dimension], "thresholds": [threshold], **settings})
    except ValidationError as error:
        raise ArtiscopeError(str(error)) from None
    if search not in ("dfs", "es"):
        raise ArtiscopeError(f"Unknown search '{search}'. Use dfs or es.")
    named = [Channel.named(name) for name in channels]
    samples = Samples.of(np.asarray(positions, float), phones, named, np.arange(len(phones)))
    statistics = estimate(samples, dimension, method)
    searched = statistics.searched()
    orders = greedy_orders(searched, threshold) if search == "dfs" else exhaustive_orders(searched, threshold, method)
    return role_table(statistics, orders, threshold, shift_table(statistics))
