"""The methods text for derived channels, context, time, sensitivity and comparisons."""

from collections import defaultdict

from artiscope import layout
from artiscope.config import Config, Speaker
from artiscope.ema.units import LONGEST_WHOLE_SECONDS, SHORTEST_PAUSE_SECONDS
from artiscope.errors import listing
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
    speakers_of = defaultdict(list)
    for speaker in config.speakers:
        for sentence in _preparation(results.within(speaker=speaker.name), speaker):
            speakers_of[sentence].append(speaker.name)
    prepared = [
        f"For {'every speaker' if len(names) == len(config.speakers) > 1 else listing(names)}, {sentence}"
        for sentence, names in speakers_of.items()
    ]
    comparisons = [comparison_method(results.within(comparison=each.name), each) for each in config.comparisons]
    paragraphs = [prepared, [_IN_CONTEXT], [*comparisons, _TESTS] if comparisons else []]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _preparation(results: Results, speaker: Speaker) -> list[str]:
    sampling = results.json(layout.SAMPLING)
    sentences = []
    for name, derived in speaker.derived.items():
        source = (
            f"the column {derived.column}" if derived.column else f"the distance of {' from '.join(derived.distance)}"
        )
        replaced = [channel for channel, stand_in in sampling["replaced"].items() if stand_in == name]
        in_place = f", in place of {listing(replaced)}" if replaced else ""
        sentences.append(f"{name} was {source}{in_place}. It counts in 1D only.")
    if jaw := speaker.jaw:
        sentences.append(
            f"the position of {jaw.sensor} was subtracted from {listing(jaw.remove_from)}, which ignores the jaw's "
            "rotation."
        )
    if sampling["is_cut_into_units"]:
        sentences.append(
            f"recordings of over {LONGEST_WHOLE_SECONDS} s were cut at pauses of {SHORTEST_PAUSE_SECONDS} s or more, "
            "and the pieces were resampled as utterances are."
        )
    return sentences
