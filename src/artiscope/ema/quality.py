"""All checks of a speaker's recordings, in order, and what they leave of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.checks.axes import check_axes
from artiscope.checks.copies import find_copies
from artiscope.checks.findings import finding_table
from artiscope.checks.following import check_following
from artiscope.checks.identity import check_identity
from artiscope.checks.pauses import check_pauses
from artiscope.checks.placement import Places, check_movement, check_placement
from artiscope.checks.timing import check_timing
from artiscope.checks.timing_faults import Clock
from artiscope.checks.verdicts import Finding, Verdict, settled
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.metadata import read_metadata
from artiscope.corpus.recordings import natural_key
from artiscope.corpus.tables import usable_speech
from artiscope.ema.alignment_checks import FEWEST_TOKENS, FEWEST_UTTERANCES, can_check_alignments, check_alignments
from artiscope.ema.cleaning import as_session, without_faults
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement, fit_placement
from artiscope.ema.placement.schedule import Schedule, schedule_of
from artiscope.ema.placement.summary import by_sensor
from artiscope.ema.settings import TrackCheckSettings
from artiscope.ema.signal_checks import check_signals
from artiscope.ema.units import unit_bounds, unit_table, units_of
from artiscope.english import listing, suggestion
from artiscope.errors import ArtiscopeError
from artiscope.support.resources import table_path


class Quality(NamedTuple):
    verdicts: list[Verdict]
    findings: pd.DataFrame
    placement: Placement


@dataclass
class _Review:
    """The verdicts and findings so far."""

    settings: TrackCheckSettings
    kept: set[str]  # the utterances that a correction keeps, whatever is found
    subject: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def judge(
        self, verdict: Verdict | None, findings: Iterable[Finding] = (), *, can_be_confirmed: bool = True
    ) -> None:
        """A check may be asked in parts. One part that the config has had to confirm stands for them all."""
        if verdict:
            self.verdicts.setdefault(
                verdict.check,
                settled(verdict, self.subject, self.settings.confirmed, can_be_confirmed=can_be_confirmed),
            )
        self.findings += findings

    def clean(self, frames: Frames, further: Iterable[Finding] = ()) -> Frames:
        findings = [*self.findings, *further]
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
    review.judge(None, find_copies(as_session(frames, tokens)))
    spikes = _gross_faults(frames.without_columns(), tokens, review) if frames.sensors else []

    metadata = None
    if settings.metadata:
        metadata = read_metadata(table_path("metadata", settings.metadata), ledger.subject, utterances).table
    schedule = schedule_of(frames.utterances, metadata)
    sessions = _session_numbers(frames.utterances, utterances, settings.sessions, ledger.subject)
    placement = fit_placement(review.clean(frames, spikes), tokens, schedule, sessions, settings.drift_window)
    _warn_of_sessions(frames, placement, settings.sessions, ledger)
    steady = placement.applied(frames, corrects_drift=True).without_columns()
    if frames.sensors:
        _check_places(frames, tokens, placement, schedule, spikes, review)
        # A sensor's reach, which these go by, is too large while its steps and its faulty takes count towards it.
        analysed = placement.applied(frames, corrects_drift=settings.drift_correction).without_columns()
        review.findings[:0] = check_signals(analysed, reference=review.clean(analysed))
    else:
        review.judge(Verdict("placement", "not checked", "Places and axes were not checked: there are no sensors."))

    frames = placement.applied(frames, corrects_drift=settings.drift_correction)
    session = as_session(review.clean(frames), tokens)
    earlier = list(review.findings)
    # A wrong clock makes phones look like pauses, and sensors as if they had come off, so timing is asked first.
    review.judge(*check_timing(session, Clock(settings.label_stretch, settings.label_offset), "tracks"))
    review.judge(check_pauses(session, set(phones.phone[phones.is_stated])), can_be_confirmed=False)
    if frames.sensors:
        units = as_session(review.clean(steady), tokens, placement.unit_bounds)
        review.judge(*check_following(units, frames.sensors, placement.places.argsort(), _in_files(frames, settings)))
    review.findings += alignment_findings(frames, tokens, earlier, ledger)
    findings = finding_table(review.findings, frames.utterances, review.kept, ledger)
    return Quality(list(review.verdicts.values()), findings, placement)


def _gross_faults(frames: Frames, tokens: pd.DataFrame, review: _Review) -> list[Finding]:
    """Judge what must not reach the model of placement. Returns the faults of the signals, which are judged later."""
    review.judge(*check_identity(as_session(review.clean(frames), tokens), frames.sensors))
    spikes = list(check_signals(frames))
    review.judge(*check_movement(as_session(review.clean(frames, spikes), tokens), frames.sensors))
    return spikes


def _check_places(
    frames: Frames,
    tokens: pd.DataFrame,
    placement: Placement,
    schedule: Schedule,
    spikes: list[Finding],
    review: _Review,
) -> None:
    order = placement.places.argsort()
    series_offsets = placement.series_offsets * (not schedule.is_series_stated)
    places = Places(
        order, *(by_sensor(each[order], frames) for each in (placement.measured, placement.offsets, series_offsets))
    )

    # Names are judged by where the sensors were first put, before they wandered.
    steady = review.clean(placement.applied(frames, corrects_drift=True), spikes).without_columns()
    session = as_session(steady, tokens)
    in_speech = session.frames_under(session.speech) & np.isfinite(session.values).all(axis=1)
    at_first = steady.positions[in_speech] + places.trend[: len(order) // 10 + 1].mean(axis=0)
    positions = np.concatenate([at_first, frames.unused_lateral[in_speech]], axis=2)
    review.judge(check_axes(positions, _in_files(frames, review.settings), frames.declared_axes, frames.mm_per_unit))

    recorded = review.clean(placement.applied(frames, corrects_drift=False), spikes).without_columns()
    session = as_session(recorded, tokens, placement.unit_bounds)
    verdict, strays = check_placement(session, frames.sensors, places, is_corrected=review.settings.drift_correction)
    if "placement" in review.settings.confirmed:
        strays = [finding._replace(action="flag") for finding in strays]
    review.judge(verdict, strays)


def _in_files(frames: Frames, settings: TrackCheckSettings) -> dict[str, str]:
    """Each analysed sensor's name in the files."""
    return {sensor: settings.sensors.get(sensor, sensor) for sensor in frames.sensors}


def _session_numbers(takes: list[str], utterances: pd.DataFrame, starts: list[str], subject: str) -> np.ndarray:
    known = {name.casefold() for name in utterances.utterance}
    for start in starts:
        if start.casefold() not in known:
            raise ArtiscopeError(
                f"`sessions` of '{subject}' lists '{start}', which is no recording. "
                f"{suggestion(start, list(utterances.utterance))}"
            )
    # A session's first take may itself have been left out.
    return np.array([sum(natural_key(start) <= natural_key(name) for start in starts) for name in takes])


def _warn_of_sessions(frames: Frames, placement: Placement, starts: list[str], ledger: Ledger) -> None:
    if starts:
        shifts = by_sensor(placement.session_shifts, frames)
        size = f", by up to {np.linalg.norm(shifts, axis=2).max():.1f} mm" if frames.sensors else ""
        ledger.warn(
            f"As the config says, new sessions begin at {listing(starts)}. Each is moved to where the first "
            f"lies{size}, which also removes any real difference between them."
        )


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
