"""All checks of a speaker's recordings, and what they leave of them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import usable_speech
from artiscope.ema.alignment_checks import FEWEST_TOKENS, FEWEST_UTTERANCES, can_check_alignments, check_alignments
from artiscope.ema.frames import FRAME_RATE, Frames
from artiscope.ema.signal_checks import Finding, check_signals


def check_quality(frames: Frames, tokens: pd.DataFrame, kept: set[str], ledger: Ledger) -> pd.DataFrame:
    """One row for each finding. Dropped utterances go in the ledger, unless they are among those `kept`."""
    findings = list(check_signals(frames))
    broken = {finding.utterance for finding in findings if finding.action == "drop"}
    tokens = usable_speech(tokens)
    tokens = tokens[tokens.utterance.isin(set(frames.utterances) - broken)]
    positions, _ = frames.sample(utterance_indices(frames, tokens), ((tokens.start + tokens.end) / 2).to_numpy())
    present = np.isfinite(positions).all(axis=1)
    if can_check_alignments(tokens[present]):
        findings += check_alignments(tokens[present], positions[present])
    else:
        ledger.notes.append(
            f"Alignments were not checked: that takes {FEWEST_UTTERANCES} utterances of {FEWEST_TOKENS} phones or more."
        )
    table = pd.DataFrame(findings, columns=list(Finding._fields))
    table.loc[table.utterance.isin(kept), "action"] = "keep"
    for utterance, rows in table[table.action == "drop"].groupby("utterance"):
        ledger.excluded[utterance] = "dropped by the checks: " + "; ".join(
            f"{f'{row.sensor} {row.check}'.strip()} {row.measure:.1f} {row.unit} (limit {row.limit:.1f})"
            for row in rows.itertuples()
        )
    return table.sort_values("utterance", key=lambda names: names.map(_indices(frames)), kind="stable")


def utterance_indices(frames: Frames, table: pd.DataFrame) -> np.ndarray:
    return table.utterance.map(_indices(frames)).to_numpy(int)


def without_faults(frames: Frames, findings: pd.DataFrame) -> Frames:
    """The frames with NaN wherever a check has dropped or cut."""
    positions = frames.positions.copy()
    faults = findings[findings.action.isin(["drop", "cut"])]
    for index, row in zip(utterance_indices(frames, faults), faults.itertuples(), strict=True):
        own = positions[frames.span(index)]
        if row.action == "cut":
            start, end = (round(time * FRAME_RATE) - frames.first_frames[index] for time in (row.start, row.end))
            own = own[start : end + 1]
        own[:] = np.nan
    return replace(frames, positions=positions)


def _indices(frames: Frames) -> dict[str, int]:
    return {name: index for index, name in enumerate(frames.utterances)}
