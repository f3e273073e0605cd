"""Which grand distribution suits the labels. It is the speaker's speech, whatever is chosen for analysis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from artiscope.checks.session import Session
from artiscope.corpus.ledger import Ledger
from artiscope.ema.settings import Grand
from artiscope.ema.signals import Signals
from artiscope.ema.speech import carrier_weights, is_labelled_throughout, spare_repetitions, speech_frames

FEWEST_PHONES = 4


class GrandChoice(NamedTuple):
    kind: str  # a key of `KINDS`
    # Where it is read in the signals, unless it is the analysed tokens. Rows may lie between two frames.
    rows: np.ndarray = np.empty(0)
    weights: np.ndarray = np.empty(0)
    spare: Sequence[str] = ()  # tokens of a carrier phrase that would swamp their phones' roles


KINDS = {
    "tokens": "all analysed tokens",
    "balanced": "all analysed tokens, with the same weight for each phone",
    "all_frames": "all frames of the recordings, pauses included",
    "labels": "all labelled tokens, analysed or not",
    "labels_with_carrier": "all labelled tokens, with the carrier phrase counted as often as one other word",
    "speech": "all frames of speech, without the pauses",
}


def choose_grand(asked: Grand, session: Session, signals: Signals, point: float, ledger: Ledger) -> GrandChoice:
    """`point` is the sampling point."""
    speech = session.speech
    is_analysed = speech.reason == ""
    covers_the_speech = is_labelled_throughout(session) and speech.phone.nunique() >= FEWEST_PHONES
    if asked == "all_frames":
        ledger.warn(
            "The config says `grand: all_frames`, which counts the pauses as speech. The velum hangs in those, so it "
            "may seem critical for every oral phone. Remove the setting."
        )
        return _of_frames(asked, np.ones(len(session.values), bool))
    if asked != "auto":
        if not (covers_the_speech and is_analysed.all()):
            ledger.warn(
                f"The analysed tokens are only a part of the speech, yet the config says `grand: {asked}`. Roles then "
                "show only how these phones differ from each other, not what they share. To see that, remove the "
                "setting."
            )
        return GrandChoice(asked)
    if not covers_the_speech:
        is_speech = speech_frames(session)
        found = "" if is_labelled_throughout(session) else ", which were found from the movement"
        ledger.notes.append(
            f"The labelled tokens cannot stand for the speech, so the grand distribution is the frames of speech{found}"
            f" ({is_speech.mean():.0%} of all)."
        )
        return _of_frames("speech", is_speech)

    weights = carrier_weights(speech)
    spare = speech.token[is_analysed][spare_repetitions(speech.phone[is_analysed], weights[is_analysed])]
    has_carrier = bool((weights < 1).any())
    if is_analysed.all() and not has_carrier:
        return GrandChoice("tokens")
    if has_carrier:
        ledger.notes.append(
            f"{(weights < 1).mean():.0%} of the tokens were taken for a carrier phrase, which counts as one word in "
            f"the grand distribution and the roles. For the roles, that leaves out {len(spare):,} of its tokens."
        )
    times = (speech.start + point * (speech.end - speech.start)).to_numpy()
    rows = signals.rows_at(speech.take_number.to_numpy(), times)
    return GrandChoice("labels_with_carrier" if has_carrier else "labels", rows, weights.to_numpy(), list(spare))


def _of_frames(kind: str, is_chosen: np.ndarray) -> GrandChoice:
    return GrandChoice(kind, np.flatnonzero(is_chosen).astype(float), np.ones(is_chosen.sum()))
