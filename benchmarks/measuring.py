"""What the benchmarks share."""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np

from artiscope.acoustics.extraction import extract_vectors
from artiscope.acoustics.mfcc import MFCC_SETTINGS
from artiscope.checks.audio import check_audio
from artiscope.config import PAPER_FEATURES, AudioCheckSettings, AudioSettings, Scale
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.frames import label_frames
from artiscope.continuum.scaling import rescale
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.stage import index_audio
from artiscope.sources.fetch import fetch
from artiscope.sources.manifest import source_root


def peak_mb(who: int = resource.RUSAGE_SELF) -> float:
    """The largest resident size so far, of this process or of any one of its children."""
    return megabytes(resource.getrusage(who).ru_maxrss)


def megabytes(maxrss: int) -> float:
    return maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def corpus_problem(source: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Every labelled frame of an ARPAbet corpus, scaled, with each feature's classes."""
    settings = AudioSettings(spelling="arpabet", speaker_folder=1)
    ledger = Ledger("benchmark")
    with tempfile.TemporaryDirectory() as scratch:
        fetch(source, Path(scratch, "source"), expected=None, downloads=scratch)
        root = source_root(Path(scratch, "source"))
        corpus = index_audio(root, settings, ledger)
        audio = extract_vectors(root, corpus.utterances, MFCC_SETTINGS, None, ledger, Path(scratch, "vectors"))
    _, findings = check_audio(audio, corpus.utterances, corpus.tokens, AudioCheckSettings(), ledger)
    table = FeatureTable.read("arpabet")
    labels = label_frames(audio, corpus.utterances, corpus.tokens, findings, table, Spelling(settings), ledger).labels
    rows = np.flatnonzero(labels.phone_of >= 0)
    vectors = audio.with_context(rows)
    classes = {name: labels.classes(name, Scale(values=spec["values"]), rows) for name, spec in PAPER_FEATURES.items()}
    return rescale(vectors, vectors.min(axis=0), vectors.max(axis=0)), classes
