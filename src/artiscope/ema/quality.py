"""All checks of a speaker's recordings, in order, and what they leave of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.axes import check_axes
from artiscope.checks.findings import finding_table
from artiscope.checks.identity import check_identity
from artiscope.checks.pauses import check_pauses
from artiscope.checks.placement import check_placement, session_shifts
from artiscope.checks.timing import check_timing
from artiscope.checks.timing_faults import Clock
from artiscope.checks.verdicts import Finding, Verdict, settled
from artiscope.config import TrackCheckSettings
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import natural_key
from artiscope.corpus.tables import usable_speech
from artiscope.ema.alignment_checks import FEWEST_TOKENS, FEWEST_UTTERANCES, can_check_alignments, check_alignments
from artiscope.ema.cleaning import Centring, as_session, utterance_indices, without_faults
from artiscope.ema.frames import Frames
from artiscope.ema.signal_checks import check_signals
from artiscope.errors import ArtiscopeError, listing, suggestion


class Quality(NamedTuple):
    verdicts: list[Verdict]
    findings: pd.DataFrame
    centring: Centring


def check_quality(
    frames: Frames,
    utterances: pd.DataFrame,
    tokens: pd.DataFrame,
    phones: pd.DataFrame,
    settings: TrackCheckSettings,
    ledger: Ledger,
) -> Quality:
    """Each check sees only what those before it have left. One that fails raises `SessionError`."""
    kept = set(utterances.utterance[utterances.keep])
    verdicts = []

    def clean(findings: list[Finding]) -> Frames:
        return without_faults(frames, [finding for finding in findings if finding.utterance not in kept])

    def judge(verdict: Verdict, *, can_be_confirmed: bool = True) -> None:
        verdicts.append(settled(verdict, ledger.subject, settings.confirmed, can_be_confirmed=can_be_confirmed))

    swap, misplaced = check_identity(as_session(frames, tokens), frames.sensors)
    if swap:
        judge(swap)
    centring = _centring(clean(misplaced), utterances, tokens, settings.sessions, ledger)
    frames = centring.applied(frames)
    signals = list(check_signals(frames))

    session = as_session(clean(misplaced + signals), tokens)
    in_speech = session.frames_under(session.speech) & np.isfinite(session.values).all(axis=1)
    positions = np.concatenate([frames.positions[in_speech], frames.unused_lateral[in_speech]], axis=2)
    judge(check_axes(positions, frames.sensors, frames.declared_axes, frames.mm_per_unit))
    if not swap:
        window = settings.drift_window if settings.drift_correction else None
        verdict, more = check_placement(session, frames.sensors, window)
        judge(verdict)
        misplaced += more
    if misplaced:
        # A sensor's reach, which the signal checks go by, is too large while its faulty takes count towards it.
        signals = list(check_signals(frames, reference=clean(misplaced)))
        session = as_session(clean(misplaced + signals), tokens)

    judge(check_pauses(session, set(phones.phone[phones.is_stated])), can_be_confirmed=False)
    verdict, misfits = check_timing(session, Clock(settings.label_stretch, settings.label_offset), "tracks")
    judge(verdict)

    findings = signals + misplaced
    findings += alignment_findings(frames, tokens, findings, ledger) + misfits
    return Quality(verdicts, finding_table(findings, frames.utterances, kept, ledger), centring)


def _centring(
    frames: Frames, utterances: pd.DataFrame, tokens: pd.DataFrame, starts: list[str], ledger: Ledger
) -> Centring:
    session = as_session(frames, tokens)
    if not starts or session.speech.empty:
        return Centring(np.zeros((len(frames.utterances), len(frames.channels))))
    known = {name.casefold() for name in utterances.utterance}
    for start in starts:
        if start.casefold() not in known:
            raise ArtiscopeError(
                f"`sessions` of '{ledger.subject}' lists '{start}', which is no recording. "
                f"{suggestion(start, list(utterances.utterance))}"
            )
    # A session's first take may itself have been left out.
    session_of_take = np.array(
        [sum(natural_key(start) <= natural_key(name) for start in starts) for name in frames.utterances]
    )
    shifts = session_shifts(session, len(frames.sensors), session_of_take)
    largest = np.linalg.norm(shifts.reshape(len(shifts), len(frames.sensors), -1), axis=2).max()
    ledger.warn(
        f"As the config says, new sessions begin at {listing(starts)}. Each is moved to where the first lies, by up "
        f"to {largest:.1f} mm, which also removes any real difference between them."
    )
    return Centring(shifts)


def alignment_findings(frames: Frames, tokens: pd.DataFrame, earlier: list[Finding], ledger: Ledger) -> list[Finding]:
    broken = {finding.utterance for finding in earlier if finding.action == "drop"}
    tokens = usable_speech(tokens)
    tokens = tokens[tokens.utterance.isin(set(frames.utterances) - broken)]
    positions, _ = frames.sample(utterance_indices(frames, tokens), ((tokens.start + tokens.end) / 2).to_numpy())
    present = np.isfinite(positions).all(axis=1)
    if can_check_alignments(tokens[present]):
        return list(check_alignments(tokens[present], positions[present]))
    ledger.notes.append(
        f"Single alignments were not checked: that takes {FEWEST_UTTERANCES} utterances of "
        f"{FEWEST_TOKENS} phones or more."
    )
    return []
