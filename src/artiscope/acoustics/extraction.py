"""Reading a corpus's audio into vectors."""

from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.acoustics.front_end import FrontEnd
from artiscope.acoustics.vectors import Vectors
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import paired, path_in
from artiscope.errors import FileError
from artiscope.formats.audio import read_audio


def extract_vectors(
    root: Path, utterances: pd.DataFrame, front_end: FrontEnd, channel: int | None, ledger: Ledger
) -> Vectors:
    by_utterance = {}
    for row in paired(utterances).itertuples():
        try:
            by_utterance[row.utterance] = _vectors_of(path_in(root, row.audio), front_end, channel)
        except FileError as error:
            ledger.exclude_broken(row.utterance, error)
    if not by_utterance:
        raise ledger.nothing_usable(root)
    return Vectors.of(front_end, by_utterance)


def _vectors_of(path: Path, front_end: FrontEnd, channel: int | None) -> np.ndarray:
    samples, rate = read_audio(path, channel)
    if not samples.any():
        raise FileError(path, "it is silent")
    vectors = front_end.vectors(samples, rate)
    if not len(vectors):
        raise FileError(path, "it is shorter than one frame")
    return vectors
