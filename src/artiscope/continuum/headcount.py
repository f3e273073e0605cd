"""Whether a corpus has the speakers that training needs, before anything slow is done with it."""

import numpy as np

from artiscope.continuum.settings import SplitSettings
from artiscope.continuum.split import speaker_sets
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings
from artiscope.corpus.utterances import corpus_speakers


def require_splittable(
    selection: Selection, labels: AudioSettings, settings: SplitSettings, *, aligns: bool
) -> list[str]:
    """A corpus's speakers, known from its folders and tiers alone. Stops if they cannot be divided as is asked."""
    recordings = corpus_speakers(selection, labels, LabelFinder(selection, labels, aligns=aligns)).values()
    parts = {recording.speaker: recording.part for recording in recordings}
    speaker_sets(selection.ledger.subject, list(parts), list(parts.values()), settings, np.random.default_rng(0))
    return list(parts)
