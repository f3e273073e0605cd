"""Formants and scores without what is peculiar to a speaker's voice.

Lobanov's z-scores will not do: if one vowel shifts, they move all the others.
"""

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import MEASURED
from artiscope.distributions.centres import steady_centres

NORMALISED = "_normalised"


def speaker_offsets(values: pd.DataFrame, tokens: pd.DataFrame) -> pd.DataFrame:
    """For each token, how far its speaker lies from the average speaker. Unknown for a speaker with one phone."""
    medians = values.groupby([tokens.speaker, tokens.phone]).median().dropna(how="all")
    speakers, phones = (medians.index.get_level_values(level).to_numpy() for level in range(2))
    centres = steady_centres(medians.reset_index(drop=True), speakers, phones)
    return (centres - centres.mean()).reindex(tokens.speaker).set_axis(tokens.index)


def formant_factors(tokens: pd.DataFrame) -> pd.DataFrame:
    """What each token's F1, F2 and F3 are multiplied by, to give those of a vocal tract of the corpus's mean size."""
    return np.exp(-speaker_offsets(np.log(tokens[list(MEASURED)].astype(float)), tokens))


def normalised_formants(tokens: pd.DataFrame) -> pd.DataFrame:
    """Columns such as `f1_normalised`."""
    return (tokens[list(MEASURED)] * formant_factors(tokens)).add_suffix(NORMALISED)
