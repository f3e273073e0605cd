"""The positions from which the sensors' places are worked out, each with what was being said."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.ema.speech import labelled_frames, speech_frames

_UNLABELLED_STEP = 10  # frames
_MOSTLY = 0.5
_FEWEST_BESIDE = 3
_NEARLY_EVERY = 0.75


class Witnesses(NamedTuple):
    values: np.ndarray  # (witnesses, channels)
    places: np.ndarray  # of each one's unit, in the order of recording
    phones: np.ndarray  # numbered from 0
    contexts: np.ndarray  # the same for each phone with its two neighbours
    conditions: np.ndarray  # (witnesses, conditions)

    def only(self, kept: np.ndarray) -> "Witnesses":
        """Those that are marked True."""
        return Witnesses(*(each[kept] for each in self))


def witnesses_of(session: Session, places: np.ndarray, conditions: np.ndarray, *, by_word: bool) -> Witnesses:
    """The labelled tokens, and where only targets are labelled, frames of the other speech.

    `places` and `conditions` have a row for each unit. With `by_word`, a token's context is its whole recording.
    """
    speech = session.speech
    by_unit = speech.phone.groupby(speech.stretch)
    neighbours = [by_unit.shift(1).fillna(""), by_unit.shift(-1).fillna("")]
    if by_word:
        neighbours = [by_unit.transform(" ".join), by_unit.cumcount()]
    phones = pd.factorize(speech.phone)[0]
    contexts = speech.groupby([speech.phone, *neighbours]).ngroup().to_numpy()

    is_unlabelled = speech_frames(session) & ~labelled_frames(session) & np.isfinite(session.values).all(axis=1)
    frames = np.flatnonzero(is_unlabelled & (not by_word))[::_UNLABELLED_STEP]
    units = np.r_[speech.stretch, session.stretch_of_frame[frames]]
    return Witnesses(
        values=np.vstack([session.speech_values, session.values[frames]]),
        places=places[units],
        # Those frames are of one unknown phone, each in a context of its own.
        phones=np.r_[phones, np.full(len(frames), phones.max() + 1)],
        contexts=np.r_[contexts, contexts.max() + 1 + np.arange(len(frames))],
        conditions=conditions[units],
    )


def word_blocks(session: Session, places: np.ndarray) -> np.ndarray | None:
    """For a word list in blocks without a carrier phrase: True at each place well inside a block.

    None for any other material. In such a list, the next word cannot be told from sensors that have moved.
    """
    speech = session.speech
    words = speech.phone.groupby(places[speech.stretch]).agg(" ".join)
    repeats = words == words.shift()
    if session.has_telling_stretches or repeats.mean() <= _MOSTLY or _has_anchor(speech):
        return None
    # With fewer repetitions on either side, a step cannot be told from an odd token.
    by_block = words.groupby((~repeats).cumsum())
    is_inside = (by_block.cumcount() >= _FEWEST_BESIDE) & (by_block.cumcount(ascending=False) + 1 >= _FEWEST_BESIDE)
    # Sounds without labels may change where the labels do not.
    is_inside &= session.is_labelled_throughout
    return is_inside.reindex(range(len(places)), fill_value=False).to_numpy()


def _has_anchor(speech: pd.DataFrame) -> bool:
    """Whether some phone is said between the same two others in nearly every recording."""
    by_unit = speech.phone.groupby(speech.stretch)
    recordings = speech.stretch.groupby([by_unit.shift(1), speech.phone, by_unit.shift(-1)]).nunique()
    return bool((recordings > _NEARLY_EVERY * speech.stretch.nunique()).any())
