"""The labels on either side of each token."""

import pandas as pd

PAUSE = "pause"
_TOUCHING_SECONDS = 0.002


def touches_previous(segments: pd.DataFrame) -> pd.Series:
    """For segments in order, with utterance, start and end: whether each begins where the one before it ends."""
    gaps = segments.start - segments.end.shift()
    return (segments.utterance == segments.utterance.shift()) & (gaps.abs() < _TOUCHING_SECONDS)


def neighbouring_phones(segments: pd.DataFrame) -> pd.DataFrame:
    """`previous` and `next`. They are empty where no label touches the token."""
    labels = segments.phone.replace("", PAUSE)
    touches = touches_previous(segments)
    before = labels.shift().where(touches, "")
    after = labels.shift(-1).where(touches.shift(-1, fill_value=False), "")
    return pd.DataFrame({"previous": before, "next": after})
