"""Whether a corpus has the speakers that training needs, before anything slow is done with it."""

from pathlib import Path

import numpy as np

from artiscope.config import Corpus
from artiscope.continuum.split import speaker_sets
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.reading import corpus_speakers
from artiscope.corpus.selection import select_audio


def require_splittable(corpus: Corpus) -> None:
    """For a corpus in a folder. Its speakers are known from its subfolders and tiers alone."""
    selection = select_audio(Path(corpus.source), corpus, Ledger(corpus.name))
    finder = LabelFinder(selection, corpus, aligns=bool(corpus.align))
    parts = {each.speaker: each.part for each in corpus_speakers(selection, corpus, finder).values()}
    speaker_sets(corpus.name, list(parts), list(parts.values()), corpus, np.random.default_rng(0))
