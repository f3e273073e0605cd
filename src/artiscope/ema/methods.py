"""The methods text for each speaker: every setting that changed a number."""

from collections import defaultdict
from collections.abc import Iterator

from artiscope.checks.report import check_sentences
from artiscope.config import Config, Speaker
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.pauses import LONGEST_WHOLE_SECONDS, SHORTEST_PAUSE_SECONDS
from artiscope.corpus.report import exclusions, filter_sentences, for_whom, label_sentences
from artiscope.ema.analysis import DROPPED_TOKENS, FRAMES_LEDGER, PHONES, SAMPLING, SPEAKER_LEDGER, TRACK_CHECKS
from artiscope.ema.extraction import LOST_TONGUE
from artiscope.ema.grand_choice import KINDS
from artiscope.ema.placement.fitting import LEAST_STEP_MM
from artiscope.ema.timeline import FRAME_RATE
from artiscope.english import counted, joined, listing
from artiscope.phonetics.tongue_points import MOST_ASTRAY, SHARPEST_TURN_DEGREES
from artiscope.support.results import Results

_PLACEMENTS = {
    "fitted": (
        "Each sensor's drift and steps over the order of recording were fitted together with the phones, their "
        "contexts and any alternating conditions, and removed. Drift was a penalised spline that averages over about "
        "{window} sentences, and steps were of at least {least} mm."
    ),
    "steps only": "Steps of a sensor of at least {least} mm within a block of one word were removed; drift was not.",
    "too few": "The recordings were too few to correct drift.",
}


def track_methods(results: Results, config: Config) -> list[str]:
    """Paragraphs: each speaker's settings and counts, and then the filter."""
    ema = config.ema
    smoothing = (
        f"Tracks were low-pass filtered forwards and backwards (Butterworth, order {ema.filter_order}, "
        f"{ema.cutoff_hz:g} Hz), with gaps of up to {ema.max_gap:g} s interpolated, and resampled to {FRAME_RATE} Hz."
    )
    return [*_speaker_methods(results, config), smoothing]


def _speaker_methods(results: Results, config: Config) -> list[str]:
    """Paragraphs. What speakers share is said once."""
    speakers_of: dict[str, list[str]] = defaultdict(list)
    for speaker in config.speakers:
        own = results.within(speaker=speaker.name)
        for sentence in (*label_sentences(own, speaker), *_tracks(own, speaker), *_sampling(own, speaker)):
            speakers_of[sentence].append(speaker.name)
    sentences_of: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for sentence, names in speakers_of.items():
        sentences_of[tuple(names)].append(sentence)
    paragraphs = []
    for group, sentences in sorted(sentences_of.items(), key=lambda item: -len(item[0])):
        who = "all speakers" if len(group) == len(config.speakers) > 1 else joined(group)
        paragraphs.append(for_whom(who, sentences))
    return [*paragraphs, " ".join(_counts(results.within(speaker=each.name)) for each in config.speakers)]


def _tracks(results: Results, speaker: Speaker) -> Iterator[str]:
    sampling = results.json(SAMPLING)
    if not (points := sampling["points"]):
        yield "The data were tracks of the articulators, as from an articulograph."
    else:
        yield (
            "Points were found in ultrasound of the tongue by DeepLabCut (Mathis et al., 2018; Wrench and Balch-Tomes, "
            f"2022). Those analysed were {joined(f'{name} on the {part}' for name, part in points.items())}, in the "
            "probe's own axes."
        )
    if results.took(LOST_TONGUE, FRAMES_LEDGER):
        yield (
            f"A frame was taken for a gap if its outline turned by over {SHARPEST_TURN_DEGREES} degrees at a point, or "
            f"if its length or a point's place was off by over {MOST_ASTRAY:.0%} of the usual length."
        )
    yield from check_sentences(results, TRACK_CHECKS)
    yield f"The channels were {joined(sampling['channels'])}."
    if axes := speaker.axes:
        grew = joined(f"{axis} grew {direction}" for axis, direction in axes if direction)
        yield f"In the files, {grew}."
    if speaker.units:
        yield f"One unit of the files was {speaker.units:g} mm."
    if speaker.track_rate:
        yield f"The tracks had {speaker.track_rate:g} frames a second."
    if speaker.reference_sensors:
        yield f"Head movement was removed by a rigid fit of the sensors {listing(speaker.reference_sensors)}."
    if bite := speaker.bite_plane:
        how = f"by {bite.degrees:g} degrees" if bite.recording is None else "as measured with a bite plate"
        yield f"Positions were rotated to the bite plane, {how}."
    if speaker.sessions:
        yield f"The sessions that begin at {listing(speaker.sessions)} were each moved to where the first lies."
    if speaker.drift_correction:
        yield _PLACEMENTS[sampling["placement"]].format(window=speaker.drift_window, least=LEAST_STEP_MM)
    else:
        yield "Drift was not corrected."
    for name, derived in speaker.derived.items():
        source = (
            f"the column {derived.column}" if derived.column else f"the distance of {' from '.join(derived.distance)}"
        )
        replaced = [channel for channel, stand_in in sampling["replaced"].items() if stand_in == name]
        yield f"{name} was {source}, and counted in 1D only{f', in place of {listing(replaced)}' if replaced else ''}."
    if jaw := speaker.jaw:
        yield (
            f"The position of {jaw.sensor} was subtracted from {listing(jaw.remove_from)}, which ignores the jaw's "
            "rotation."
        )


def _sampling(results: Results, speaker: Speaker) -> Iterator[str]:
    sampling = results.json(SAMPLING)
    yield from filter_sentences("words", speaker.words.include, speaker.words.exclude)
    yield f"Each token was read at {100 * speaker.sampling_point:g}% of its duration."
    yield f"The grand distribution was {KINDS[sampling['grand']]}."
    if sampling["is_cut_into_units"]:
        yield (
            f"Recordings of over {LONGEST_WHOLE_SECONDS} s were cut at pauses of {SHORTEST_PAUSE_SECONDS} s or more, "
            "and the pieces were resampled as utterances are."
        )


def _counts(results: Results) -> str:
    ledger = Ledger.load(results.path(SPEAKER_LEDGER))
    phones = results.table(PHONES)
    dropped = len(results.table(DROPPED_TOKENS))
    further = f", and {counted(dropped, 'token')} of the others could not be used" if dropped else ""
    return (
        f"Speaker {ledger.subject} gave {counted(phones.tokens.sum(), 'token')} of {counted(len(phones), 'phone')}, "
        f"from {counted(results.json(SAMPLING)['utterances'], 'utterance')}; {exclusions(ledger)}{further}."
    )
