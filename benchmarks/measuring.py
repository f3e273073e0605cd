"""What the benchmarks share."""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np

from artiscope.config import PAPER_FEATURES, AudioSettings, Scale
from artiscope.continuum.extraction import extract_audio_frames
from artiscope.continuum.mfcc import rescale
from artiscope.labelling.ledger import Ledger
from artiscope.sources.fetch import fetch
from artiscope.sources.manifest import source_root


def peak_mb(who: int = resource.RUSAGE_SELF) -> float:
    """The largest resident size so far, of this process or of any one of its children."""
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def corpus_problem(source: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Every labelled frame of an ARPAbet corpus, scaled, with each feature's classes."""
    settings = AudioSettings(spelling="arpabet", feature_table="arpabet", speaker_folder=1, scrambled_audio="flag")
    with tempfile.TemporaryDirectory() as scratch:
        fetch(source, Path(scratch, "source"), expected=None, downloads=scratch)
        frames = extract_audio_frames(source_root(Path(scratch, "source")), settings, Ledger("benchmark"))
    rows = np.flatnonzero(frames.phone_of >= 0)
    vectors = frames.vectors(rows)
    classes = {name: frames.classes(name, Scale(values=spec["values"]), rows) for name, spec in PAPER_FEATURES.items()}
    return rescale(vectors, vectors.min(axis=0), vectors.max(axis=0)), classes
