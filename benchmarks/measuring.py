"""What the benchmarks share."""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np

from artiscope.acoustics.extraction import extract_vectors
from artiscope.acoustics.mfcc import MFCC_SETTINGS
from artiscope.checks.audio import check_audio
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.labelling import label_frames
from artiscope.continuum.scaling import rescale
from artiscope.continuum.settings import PAPER_FEATURES, Scale
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio
from artiscope.corpus.settings import AudioCheckSettings, AudioSettings
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.stage import index_audio
from artiscope.corpus.tables import audio_sources
from artiscope.sources.fetch import fetch
from artiscope.sources.manifest import source_root


def peak_mb(who: int = resource.RUSAGE_SELF) -> float:
    """The largest resident size so far, of this process or of any one of its children."""
    return megabytes(resource.getrusage(who).ru_maxrss)


def megabytes(maxrss: int) -> float:
    return maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def unpacked(source: str, scratch: Path) -> Path:
    """The folder with a source's recordings."""
    if Path(source).is_dir():
        return Path(source)
    fetch(source, scratch / "source", expected=None, downloads=scratch)
    return source_root(scratch / "source")


def corpus_problem(source: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Every labelled frame of an ARPAbet corpus, scaled, with each feature's classes."""
    settings = AudioSettings(spelling="arpabet", speaker_folder=1)
    ledger = Ledger("benchmark")
    with tempfile.TemporaryDirectory() as scratch:
        root = unpacked(source, Path(scratch))
        corpus = index_audio(select_audio(root, settings, ledger), settings)
        audio = extract_vectors(audio_sources(root, corpus.utterances), MFCC_SETTINGS, ledger, Path(scratch, "vectors"))
    _, findings = check_audio(audio, corpus.utterances, corpus.tokens, AudioCheckSettings(), ledger)
    table = FeatureTable.read("arpabet")
    labels = label_frames(audio, corpus.utterances, corpus.tokens, findings, table, Spelling(settings), ledger).labels
    rows = np.flatnonzero(labels.phone_of >= 0)
    vectors = audio.with_context(rows)
    classes = {name: labels.classes(name, Scale(values=spec["values"]), rows) for name, spec in PAPER_FEATURES.items()}
    return rescale(vectors, vectors.min(axis=0), vectors.max(axis=0)), classes
