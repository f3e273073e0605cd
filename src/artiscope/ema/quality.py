"""All checks of a speaker's recordings, in order, and what they leave of them."""

from dataclasses import dataclass, field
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
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.recordings import natural_key
from artiscope.corpus.tables import usable_speech
from artiscope.ema.alignment_checks import FEWEST_TOKENS, FEWEST_UTTERANCES, can_check_alignments, check_alignments
from artiscope.ema.cleaning import Centring, as_session, without_faults
from artiscope.ema.frames import Frames
from artiscope.ema.settings import TrackCheckSettings
from artiscope.ema.signal_checks import check_signals
from artiscope.ema.units import unit_bounds, unit_table, units_of
from artiscope.errors import ArtiscopeError, listing, suggestion


class Quality(NamedTuple):
    verdicts: list[Verdict]
    findings: pd.DataFrame
    centring: Centring


@dataclass
class _Review:
    """The verdicts so far."""

    settings: TrackCheckSettings
    kept: set[str]  # the utterances that a correction keeps, whatever is found
    subject: str
    verdicts: list[Verdict] = field(default_factory=list)

    def judge(self, verdict: Verdict, *, can_be_confirmed: bool = True) -> None:
        self.verdicts.append(settled(verdict, self.subject, self.settings.confirmed, can_be_confirmed=can_be_confirmed))

    def clean(self, frames: Frames, findings: list[Finding]) -> Frames:
        return without_faults(frames, [finding for finding in findings if finding.utterance not in self.kept])


def check_quality(
    frames: Frames,
    utterances: pd.DataFrame,
    tokens: pd.DataFrame,
    phones: pd.DataFrame,
    settings: TrackCheckSettings,
    ledger: Ledger,
) -> Quality:
    """Each check sees only what those before it have left. One that fails raises `SessionError`."""
    review = _Review(settings, set(utterances.utterance[utterances.keep]), ledger.subject)
    misplaced = _swapped(frames.without_columns(), tokens, review) if frames.sensors else []
    centring = _centring(review.clean(frames, misplaced), utterances, tokens, settings.sessions, ledger)
    frames = centring.applied(frames)
    if frames.sensors:
        findings = _sensor_faults(frames.without_columns(), tokens, misplaced, review)
    else:
        findings = []
        review.judge(Verdict("placement", "not checked", "Places and axes were not checked: there are no sensors."))

    session = as_session(review.clean(frames, findings), tokens)
    review.judge(check_pauses(session, set(phones.phone[phones.is_stated])), can_be_confirmed=False)
    verdict, misfits = check_timing(session, Clock(settings.label_stretch, settings.label_offset), "tracks")
    review.judge(verdict)

    findings += alignment_findings(frames, tokens, findings, ledger) + misfits
    return Quality(review.verdicts, finding_table(findings, frames.utterances, review.kept, ledger), centring)


def _swapped(frames: Frames, tokens: pd.DataFrame, review: _Review) -> list[Finding]:
    swap, misplaced = check_identity(as_session(frames, tokens), frames.sensors)
    if swap:
        review.judge(swap)
    return misplaced


def _sensor_faults(frames: Frames, tokens: pd.DataFrame, misplaced: list[Finding], review: _Review) -> list[Finding]:
    """The checks of the sensors' signals, axes and places."""
    signals = list(check_signals(frames))
    session = as_session(review.clean(frames, misplaced + signals), tokens)
    in_speech = session.frames_under(session.speech) & np.isfinite(session.values).all(axis=1)
    positions = np.concatenate([frames.positions[in_speech], frames.unused_lateral[in_speech]], axis=2)
    review.judge(check_axes(positions, frames.sensors, frames.declared_axes, frames.mm_per_unit))
    # A swap that the config confirms has given this verdict already.
    if "placement" not in [verdict.check for verdict in review.verdicts]:
        window = review.settings.drift_window if review.settings.drift_correction else None
        verdict, more = check_placement(session, frames.sensors, window)
        review.judge(verdict)
        misplaced = misplaced + more
    if misplaced:
        # A sensor's reach, which the signal checks go by, is too large while its faulty takes count towards it.
        signals = list(check_signals(frames, reference=review.clean(frames, misplaced)))
    return signals + misplaced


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
    shifts = session_shifts(session, session_of_take)
    of_sensors = shifts[:, : frames.positions[0].size].reshape(len(shifts), *frames.positions.shape[1:])
    size = f", by up to {np.linalg.norm(of_sensors, axis=2).max():.1f} mm" if frames.sensors else ""
    ledger.warn(
        f"As the config says, new sessions begin at {listing(starts)}. Each is moved to where the first lies{size}, "
        "which also removes any real difference between them."
    )
    return Centring(shifts)


def alignment_findings(frames: Frames, tokens: pd.DataFrame, earlier: list[Finding], ledger: Ledger) -> list[Finding]:
    """The units whose labels seem misplaced, among those that `earlier` findings have not dropped."""
    broken = {finding.utterance for finding in earlier if finding.action == "drop"}
    bounds = unit_bounds(frames, tokens)
    tokens = usable_speech(tokens)
    tokens = tokens[tokens.utterance.isin(set(frames.utterances) - broken)]
    tokens = tokens.assign(unit=units_of(frames, bounds, tokens))
    positions, _ = frames.sample(frames.numbers(tokens.utterance), ((tokens.start + tokens.end) / 2).to_numpy())
    present = np.isfinite(positions).all(axis=1)
    if can_check_alignments(tokens[present]):
        return list(check_alignments(tokens[present], positions[present], unit_table(frames, bounds)))
    ledger.notes.append(
        f"Single alignments were not checked: that takes {FEWEST_UTTERANCES} utterances of "
        f"{FEWEST_TOKENS} phones or more."
    )
    return []
