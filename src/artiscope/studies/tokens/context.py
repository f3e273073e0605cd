"""What comes before and after each token, and how fast it was spoken."""

import numpy as np
import pandas as pd

from artiscope.corpus.neighbours import PAUSE, neighbouring_phones, touches_previous
from artiscope.phonetics.vowels import VOWEL_CLASSES

CONTEXT_COLUMNS = ["previous", "next", "previous_class", "next_class", "previous_vowel", "next_vowel"]
NOISE = "noise"


def with_context(segments: pd.DataFrame, *, is_labelled_throughout: bool) -> pd.DataFrame:
    """The speech tokens, with `duration`, `rate` and the context columns.

    `segments` are all that the labels give, in order, with utterance, unit, phone, class, kind, start and end.
    Where only targets are labelled, an empty interval is no pause, and the rate is unknown.
    """
    segments = segments[segments.end > segments.start]
    if not is_labelled_throughout:
        segments = segments[segments.phone != ""]
    is_speech = segments.kind == "speech"
    labels = segments.phone.replace("", PAUSE)
    classes = segments["class"].mask(segments.kind == "silence", PAUSE).mask(segments.kind == "ignored", NOISE)

    is_joined = touches_previous(segments)
    touches_next = is_joined.shift(-1, fill_value=False)
    # The nearest vowel is looked for within unbroken speech.
    stretches = (~(is_joined & is_speech & is_speech.shift(fill_value=False))).cumsum()
    vowels = labels.where(classes.isin(VOWEL_CLASSES)).groupby(stretches)
    context = pd.DataFrame(
        {
            **neighbouring_phones(segments),
            "previous_class": classes.shift().where(is_joined),
            "next_class": classes.shift(-1).where(touches_next),
            "previous_vowel": vowels.shift().groupby(stretches).ffill(),
            "next_vowel": vowels.shift(-1).groupby(stretches).bfill(),
        }
    )
    tokens = segments.assign(duration=segments.end - segments.start, **context.fillna(""))[is_speech]
    phones_per_second = 1 / tokens.duration.groupby(tokens.unit).transform("mean")
    return tokens.assign(rate=phones_per_second if is_labelled_throughout else np.nan)
