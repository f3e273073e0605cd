"""Which grand distribution suits what was labelled. Tokens can stand for the speech only if they are most of it."""

import numpy as np
import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.ema.cleaning import as_session
from artiscope.ema.frames import Frames
from artiscope.ema.settings import Grand

FEWEST_PHONES = 4
LEAST_SHARE = 0.5


def choose_grand(asked: Grand, frames: Frames, tokens: pd.DataFrame, ledger: Ledger) -> Grand:
    """`tokens` are those that the labels and the config leave to be analysed."""
    phones = tokens.phone.nunique()
    share = _share_of_movement(frames, tokens)
    if asked == "all_frames" or (phones >= FEWEST_PHONES and share >= LEAST_SHARE):
        return "tokens" if asked == "auto" else asked
    reason = f"The analysed tokens, of {phones} phones, hold {share:.0%} of the sensors' movement"
    if asked == "auto":
        ledger.notes.append(f"{reason}, too little to stand for the speech. So all frames make the grand distribution.")
        return "all_frames"
    ledger.warn(
        f"{reason}, yet the config says `grand: {asked}`. Roles then show only how these phones differ from each "
        "other, not what they share. To see that, remove the setting."
    )
    return asked


def is_labelled_throughout(frames: Frames, tokens: pd.DataFrame) -> bool:
    """False if only targets are labelled, so that an empty interval may be speech. `tokens` are all the labels."""
    spoken = tokens[tokens.kind != "silence"]
    return as_session(frames, tokens).is_labelled_throughout and _share_of_movement(frames, spoken) >= LEAST_SHARE


def _share_of_movement(frames: Frames, tokens: pd.DataFrame) -> float:
    """Of the squared speed, summed over the frames. Unlike time, that does not count the pauses as speech."""
    squared_speeds = np.nansum(np.diff(frames.by_channel, axis=0, prepend=np.nan) ** 2, axis=1)
    squared_speeds[frames.bounds[:-1]] = 0
    session = as_session(frames, tokens)
    return float(squared_speeds[session.frames_under(session.tokens)].sum() / max(squared_speeds.sum(), 1e-12))
