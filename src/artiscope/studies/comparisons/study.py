"""The tokens of all speakers, as a comparison sees them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

# The channels as recorded, for some rows of the tokens, at a share of each token and a lag in seconds from there.
Tracks = Callable[[pd.DataFrame, float, float], pd.DataFrame]


@dataclass(frozen=True)
class Study:
    """The four tables have the same rows, numbered from 0."""

    tokens: pd.DataFrame  # with at least speaker, utterance, unit, order, start and phone
    positions: pd.DataFrame  # as recorded; NaN where a speaker lacks the channel
    drift: pd.DataFrame  # what correction subtracts from them
    gestures: pd.DataFrame  # with columns (measure, articulator)
    tracks: Tracks | None = None
    own_units: Collection[str] = ()  # the channels that are not known to be in mm
    unordered: Collection[str] = ()  # the speakers whose order of recording was only taken from the names or rows
    # For each speaker, the columns of the metadata whose empty cells may mean the value above.
    merged_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
