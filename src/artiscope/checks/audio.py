"""The session checks of an audio corpus."""

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import frame_times
from artiscope.acoustics.vectors import Vectors
from artiscope.checks.findings import finding_table
from artiscope.checks.overrun import overrun_of
from artiscope.checks.session import STEP_SECONDS, Session
from artiscope.checks.timing import better_lag, check_timing, lag_sentence
from artiscope.checks.timing_faults import Clock, is_of_the_clock
from artiscope.checks.verdicts import Finding, SessionError, Verdict, settled
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import AudioCheckSettings
from artiscope.errors import FileError


def check_audio(
    vectors: Vectors, utterances: pd.DataFrame, tokens: pd.DataFrame, settings: AudioCheckSettings, ledger: Ledger
) -> tuple[list[Verdict], pd.DataFrame]:
    """The verdicts and the findings. Utterances that are dropped go in the ledger."""
    rows = utterances.set_index("utterance").loc[vectors.utterances]
    overruns = {} if "timing" in settings.confirmed else _overruns(vectors, rows, tokens, settings)
    verdict, findings = _timing(vectors, rows, tokens, settings)
    # A wrong clock makes labels run over too, and one setting mends that for all recordings.
    if overruns and not is_of_the_clock(verdict):
        _leave_out(overruns, rows, ledger)
        verdict, findings = _timing(vectors, rows, tokens[~tokens.utterance.isin(overruns)], settings)
    verdict = settled(verdict, ledger.subject, settings.confirmed)
    if lag := better_lag([verdict]):
        ledger.warn(lag_sentence(lag, settings.label_offset))
    return [verdict], finding_table(findings, vectors.utterances, set(rows.index[rows.keep]), ledger)


def _timing(
    vectors: Vectors, rows: pd.DataFrame, tokens: pd.DataFrame, settings: AudioCheckSettings
) -> tuple[Verdict, list[Finding]]:
    first_times = np.repeat(frame_times(1), len(rows))
    # No derivatives or context, which say as much about a phone's neighbours as about the phone.
    static = np.array(vectors.cepstra, float)
    session = Session.of(vectors.utterances, vectors.bounds, first_times, static, tokens, list(rows.speaker))
    return check_timing(session, Clock(settings.label_stretch, settings.label_offset), "audio")


def _overruns(
    vectors: Vectors, rows: pd.DataFrame, tokens: pd.DataFrame, settings: AudioCheckSettings
) -> dict[str, tuple[str, float]]:
    """The recordings whose labels begin before their sound, each with the problem and the offset that mends it."""
    ends = tokens.groupby("utterance").end.max()
    seconds = rows.seconds.astype(float)
    faults = {}
    for name in rows.index[(ends.reindex(rows.index) > seconds) & ~rows.keep]:
        number = rows.index.get_loc(name)
        loudness = np.array(vectors.cepstra[vectors.bounds[number] : vectors.bounds[number + 1], 0], float)
        if overrun := overrun_of(tokens[tokens.utterance == name], loudness, seconds[name]):
            problem = (
                f"the sound lasts {seconds[name]:.2f} s, and its labels run from {overrun.start:.2f} to "
                f"{overrun.end:.2f} s. They fit it {-overrun.offset:g} s earlier, as when a sound is cut after it has "
                "been labelled"
            )
            faults[name] = problem, round(settings.label_offset + overrun.offset, 3)
    return faults


def _leave_out(faults: dict[str, tuple[str, float]], rows: pd.DataFrame, ledger: Ledger) -> None:
    """If all run over alike, one setting mends them, so that is a stop."""
    offsets = [offset for _, offset in faults.values()]
    if len(faults) == len(rows) and np.ptp(offsets) < STEP_SECONDS:
        name, (problem, offset) = next(iter(faults.items()))
        verdict = Verdict("timing", "stop", f"{rows.audio[name]}: {problem}.", f"set:  label_offset: {offset:g}")
        raise SessionError(ledger.subject, verdict, can_be_confirmed=True)
    for name, (problem, offset) in faults.items():
        fix = f"Correct its labels' times, or analyse it by itself with `label_offset: {offset:g}`."
        ledger.exclude_broken(name, FileError(rows.audio[name], problem, fix))
    if len(faults) == len(rows):
        raise ledger.nothing_usable(ledger.subject)
