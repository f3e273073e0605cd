"""The session checks of an audio corpus."""

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import frame_times
from artiscope.acoustics.vectors import Vectors
from artiscope.checks.findings import finding_table
from artiscope.checks.session import Session
from artiscope.checks.timing import better_lag, check_timing, lag_sentence
from artiscope.checks.timing_faults import Clock
from artiscope.checks.verdicts import Verdict, settled
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import AudioCheckSettings


def check_audio(
    vectors: Vectors, utterances: pd.DataFrame, tokens: pd.DataFrame, settings: AudioCheckSettings, ledger: Ledger
) -> tuple[list[Verdict], pd.DataFrame]:
    """The verdicts and the findings. Utterances that are dropped go in the ledger."""
    rows = utterances.set_index("utterance").loc[vectors.utterances]
    first_times = np.repeat(frame_times(1), len(rows))
    # No derivatives or context, which say as much about a phone's neighbours as about the phone.
    static = np.array(vectors.cepstra, float)
    session = Session.of(vectors.utterances, vectors.bounds, first_times, static, tokens, list(rows.speaker))
    verdict, findings = check_timing(session, Clock(settings.label_stretch, settings.label_offset), "audio")
    verdict = settled(verdict, ledger.subject, settings.confirmed)
    if lag := better_lag([verdict]):
        ledger.warn(lag_sentence(lag, settings.label_offset))
    return [verdict], finding_table(findings, vectors.utterances, set(rows.index[rows.keep]), ledger)
