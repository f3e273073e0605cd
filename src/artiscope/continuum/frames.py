"""A corpus's vectors, joined to its tokens and the feature table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import frame_times
from artiscope.acoustics.vectors import Vectors
from artiscope.arrays import ArrayFile
from artiscope.config import Scale
from artiscope.continuum.feature_table import OFF_CONTINUUM, FeatureTable
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.spelling import Spelling, require_known
from artiscope.corpus.tables import paired, phones_with_files
from artiscope.files import StrPath
from artiscope.formats.delimited import column_key

UNLABELLED = -1


@dataclass(frozen=True)
class FrameLabels(ArrayFile):
    token_of: np.ndarray  # (frames,), a row of the table of tokens; UNLABELLED for a frame that is not used
    phone_of: np.ndarray  # (frames,), likewise an index in `phones`
    speaker_of: np.ndarray  # (frames,)
    speakers: list[str]
    speaker_parts: list[str]  # "train" or "test" if the corpus's folders say so, else ""
    phones: list[str]
    columns: list[str]
    values: np.ndarray  # (phones, columns), from the feature table

    def classes(self, feature: str, scale: Scale, rows: np.ndarray) -> np.ndarray:
        """Each row's index in `class_names(scale)`."""
        names = class_names(scale)
        column = self.columns.index(column_key(feature))
        by_phone = np.array([names.index(value) for value in self.values[:, column]])
        return by_phone[self.phone_of[rows]]


@dataclass(frozen=True)
class AudioFrames:
    vectors: Vectors
    labels: FrameLabels

    @classmethod
    def load(cls, vectors: StrPath, labels: StrPath) -> Self:
        return cls(Vectors.load(vectors), FrameLabels.load(labels))


def class_names(scale: Scale) -> list[str]:
    return [*scale.values, *OFF_CONTINUUM]


def label_frames(
    vectors: Vectors,
    utterances: pd.DataFrame,
    tokens: pd.DataFrame,
    findings: pd.DataFrame,
    table: FeatureTable,
    spelling: Spelling,
    ledger: Ledger,
) -> AudioFrames:
    feature_values = {spelling.normal(phone): row for phone, row in table.rows.items()}
    require_known(table.path, feature_values, phones_with_files(tokens[tokens.kind == "speech"], utterances))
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
