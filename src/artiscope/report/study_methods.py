"""The methods text for context, time, sensitivity and comparisons."""

from artiscope.config import Config
from artiscope.report.comparison_sections import comparison_method
from artiscope.results import Results
from artiscope.studies.moments import RESAMPLES
from artiscope.studies.subsamples import DRAWS

_IN_CONTEXT = (
    "A token's neighbours were the labelled segments that touch it. For coarticulation, each phone's position was "
    "regressed on the mean positions of its previous and next phones, with 95% percentile intervals from "
    f"{RESAMPLES:,} resamples of utterances. Roles were also found at five points of each phone, and each "
    "articulator's divergence was traced every 10 ms within 200 ms of the midpoint, against the midpoints' grand "
    "distribution. For sensitivity, DFS was repeated with the threshold 20% lower and higher, the sampling point a "
    "tenth of the phone earlier and later, a slower filter, and drift correction switched. Split-half agreement is "
    f"the mean over {DRAWS} random halvings of the utterances, and the agreement of smaller samples over {DRAWS} draws."
)
_TESTS = (
    "In each speaker, every phone with enough tokens in both levels was tested on every channel for position "
    "(Welch's t) and spread (the log variance ratio), by permutation. Each statistic was divided by its standard "
    "deviation under the null, and p-values and intervals were corrected by the maximum over all phones, channels, "
    "pairs of levels and speakers. Across speakers, each speaker's effect was taken in "
    "units of their grand standard deviation, tested by t, and corrected likewise as a family of its own. Separate "
    "comparisons were not corrected for each other. Differences between levels that lie in blocks of the recording "
    "order are marked as confounded with drift."
)


def study_methods(results: Results, config: Config) -> list[str]:
    """Paragraphs."""
    comparisons = [comparison_method(results.within(comparison=each.name), each) for each in config.comparisons]
    return [_IN_CONTEXT, *([" ".join([*comparisons, _TESTS])] if comparisons else [])]
