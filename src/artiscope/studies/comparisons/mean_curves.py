"""Each level's mean trajectory, with a band of two standard errors."""

from collections.abc import Sequence

import pandas as pd

from artiscope.studies.comparisons.quantities import LAG_OF_MEASURE, grand_frame, trajectories_of
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens

_KEYS = ["level", "phone"]
_COLUMNS = ["speaker", *_KEYS, "channel", "lag", "mean", "low", "high"]


def mean_curves(
    speakers: Sequence[SpeakerTokens], tokens: dict[str, pd.DataFrame], comparison: Comparison
) -> pd.DataFrame:
    """A speaker's is in mm, with its error over units. The group's is in grand standard deviations, over speakers."""
    tables = []
    standardised = []
    for speaker in speakers:
        own = tokens[speaker.name]
        own = own[own.groupby(_KEYS).phone.transform("size") >= speaker.method.min_tokens]
        values = trajectories_of(speaker, own.index, comparison)
        means = values.groupby([own[key] for key in _KEYS]).mean()
        by_unit = values.groupby([own[key] for key in (*_KEYS, "unit")]).mean()
        tables.append(_with_band(speaker.name, means, by_unit.groupby(_KEYS).sem()))
        zeros, units = grand_frame(speaker, values.columns.to_frame(False))
        standardised.append((means - zeros) / units)
    if len(speakers) > 1:
        over_speakers = pd.concat(standardised).groupby(_KEYS)
        tables.append(_with_band("", over_speakers.mean(), over_speakers.sem()))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_COLUMNS)


def _with_band(speaker: str, means: pd.DataFrame, errors: pd.DataFrame) -> pd.DataFrame:
    table = means.melt(value_name="mean", ignore_index=False).reset_index()
    margins = 2 * errors.melt().value
    table = table.assign(speaker=speaker, lag=table.measure.map(LAG_OF_MEASURE))
    table = table.assign(low=table["mean"] - margins, high=table["mean"] + margins)
    return table[_COLUMNS].dropna(subset="mean").sort_values([*_KEYS, "channel", "lag"])
