"""A comparison's contrasts, each with how it lies among the words and in time."""

from typing import NamedTuple

from artiscope.studies.comparisons.confounding import Timing, timings_of
from artiscope.studies.comparisons.contrasts import Contrast, contrasts_of
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.words import Words, words_of


class Design(NamedTuple):
    contrast: Contrast
    words: Words
    timings: list[Timing]


def designs_of(selection: Selection, study: Study) -> list[Design]:
    """Those of the main term, and then those of the interaction."""
    return [Design(each, words_of(each), timings_of(each, selection, study)) for each in contrasts_of(selection)]
