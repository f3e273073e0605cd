"""Giving each frame its token, its speaker and its phone's feature values."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import frame_times
from artiscope.acoustics.vectors import Vectors
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.frames import AudioFrames, FrameLabels
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.spelling import Spelling, require_known
from artiscope.corpus.tables import paired, phones_with_files
from artiscope.english import listing
from artiscope.phonetics.vowels import vowels_among

UNLABELLED = -1


def label_frames(
    vectors: Vectors,
    utterances: pd.DataFrame,
    tokens: pd.DataFrame,
    findings: pd.DataFrame,
    table: FeatureTable,
    spelling: Spelling,
    ledger: Ledger,
) -> AudioFrames:
    """A frame belongs to the token under its centre, unless that is noise or a check has removed the frame."""
    feature_values = {spelling.normal(phone): row for phone, row in table.rows.items()}
    speech = tokens[tokens.kind == "speech"]
    if others := _of_the_unlisted_kind(set(speech.phone), feature_values):
        feature_values |= {phone: dict.fromkeys(table.columns, "nil") for phone in others}
        ledger.notes.append(f"{table.path.name} has no row for {listing(others)}, so they are off every continuum.")
    require_known(table.path, feature_values, phones_with_files(speech, utterances))
    phones = sorted(set(tokens.phone[tokens.kind != "ignored"]))
    token_of = _tokens_under_frames(vectors, tokens)
    faulty = _faulty_frames(vectors, findings)
    token_of[faulty] = UNLABELLED
    phone_of_token = pd.Index(phones).get_indexer(tokens.phone)
    phone_of = np.where(token_of == UNLABELLED, UNLABELLED, phone_of_token[token_of]).astype(np.int32)
    if unused := int(((phone_of == UNLABELLED) & ~faulty).sum()):
        ledger.notes.append(
            f"{unused} frames lie under no label, or under one for noise or unknown speech, and are not used."
        )

    recorded = paired(utterances).set_index("utterance").loc[vectors.utterances]
    speakers, first_rows, owners = np.unique(list(recorded.speaker), return_index=True, return_inverse=True)
    labels = FrameLabels(
        token_of=token_of,
        phone_of=phone_of,
        speaker_of=np.repeat(owners, np.diff(vectors.bounds)),
        speakers=speakers.tolist(),
        speaker_parts=list(recorded.part.iloc[first_rows]),
        phones=phones,
        columns=table.columns,
        values=np.array([list((feature_values.get(phone) or table.silent_row()).values()) for phone in phones]),
    )
    return AudioFrames(vectors, labels)


def _of_the_unlisted_kind(phones: set[str], listed: Collection[str]) -> list[str]:
    """The consonants if the table is of vowels alone, and the vowels if it is of consonants alone."""
    vowels = vowels_among(phones)
    kinds = {phone in vowels for phone in phones if phone in listed}
    return sorted(phone for phone in phones if len(kinds) == 1 and (phone in vowels) not in kinds)


def _tokens_under_frames(vectors: Vectors, tokens: pd.DataFrame) -> np.ndarray:
    token_of = np.full(len(vectors.values), UNLABELLED, np.int32)
    rows_of = tokens.groupby("utterance").indices
    spans = tokens[["start", "end"]].to_numpy()
    ignored = (tokens.kind == "ignored").to_numpy()
    for index, utterance in enumerate(vectors.utterances):
        own = token_of[vectors.bounds[index] : vectors.bounds[index + 1]]
        # A boundary that falls on a centre gives the frame to the later phone, whatever the rounding.
        centres = frame_times(len(own)) + 1e-9
        for row in rows_of.get(utterance, []):
            first, after_last = np.searchsorted(centres, spans[row])
            own[first:after_last] = UNLABELLED if ignored[row] else row
    return token_of


def _faulty_frames(vectors: Vectors, findings: pd.DataFrame) -> np.ndarray:
    """True for each frame that a check has dropped or cut."""
    faulty = np.zeros(len(vectors.values), bool)
    faults = findings[findings.action.isin(["drop", "cut"])]
    for index, fault in zip(
        pd.Index(vectors.utterances).get_indexer(faults.utterance), faults.itertuples(), strict=True
    ):
        own = faulty[vectors.bounds[index] : vectors.bounds[index + 1]]
        times = frame_times(len(own))
        own[(times > fault.start - 1e-6) & (times < fault.end + 1e-6)] = True
    return faulty
