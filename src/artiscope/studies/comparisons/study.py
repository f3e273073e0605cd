"""The tokens of all speakers, as a comparison sees them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from artiscope.errors import ArtiscopeError

# The channels as recorded, for some rows of the tokens, each at a time in its recording.
Tracks = Callable[[pd.DataFrame, pd.Series], pd.DataFrame]
OWN_UNITS = "own units"


@dataclass(frozen=True)
class Study:
    """The four tables have the same rows, numbered from 0."""

    tokens: pd.DataFrame  # with at least speaker, utterance, unit, order, start and phone
    positions: pd.DataFrame  # as recorded; NaN where a speaker lacks the channel
    drift: pd.DataFrame  # what correction subtracts from them
    gestures: pd.DataFrame  # with columns (measure, articulator)
    tracks: Tracks | None = None
    sampling_point: float = 0.5  # where the positions were read
    units: Mapping[str, str] = field(default_factory=dict)  # of the channels that are not known to be in mm
    unordered: Collection[str] = ()  # the speakers whose order of recording was only taken from the names or rows
    # For each speaker, the columns of the metadata whose empty cells may mean the value above.
    merged_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Formants and scores do not drift, come normalised, and have tracks only within each vowel.
    is_audio: bool = False
    unnormalised: Collection[str] = ()  # the speakers who have too few vowels for that
    notes: Sequence[str] = ()

    def read(self, tokens: pd.DataFrame, times: pd.Series, channels: list[str]) -> pd.DataFrame:
        """The tracks of some of the tokens, at a time for each."""
        if self.tracks is None:
            raise ArtiscopeError(
                "`over_time`, `sampling_point` and `sti` need the tracks. Give `compare` the `trajectories`."
            )
        return self.tracks(tokens, times).reindex(tokens.index, columns=channels)
