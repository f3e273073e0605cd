"""The methods text for each speaker: every setting that changed a number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from artiscope import layout
from artiscope.config import Config, Corpus, LabelSettings, Speaker
from artiscope.corpus.ledger import BY_CORRECTIONS, BY_FILES, Ledger
from artiscope.ema.units import LONGEST_WHOLE_SECONDS, SHORTEST_PAUSE_SECONDS
from artiscope.errors import listing
from artiscope.results import Results

_GRANDS = {
    "tokens": "all analysed tokens",
    "balanced": "all analysed tokens, with the same weight for each phone",
    "all_frames": "all frames of the recordings, pauses included",
}


def speaker_methods(results: Results, config: Config) -> list[str]:
    """Paragraphs. What speakers share is said once."""
    speakers_of: dict[str, list[str]] = defaultdict(list)
    for speaker in config.speakers:
        own = results.within(speaker=speaker.name, aligned=speaker.name)
        for sentence in (*_tracks(own, speaker), *label_sentences(own, speaker), *_sampling(own, speaker)):
            speakers_of[sentence].append(speaker.name)
    sentences_of: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for sentence, names in speakers_of.items():
        sentences_of[tuple(names)].append(sentence)
    paragraphs = []
    for group, sentences in sorted(sentences_of.items(), key=lambda item: -len(item[0])):
        who = "all speakers" if len(group) == len(config.speakers) > 1 else listing(group, 1000)
        paragraphs.append(f"For {who}: {' '.join(sentences)}")
    return [*paragraphs, " ".join(_counts(results.within(speaker=each.name)) for each in config.speakers)]


def _tracks(results: Results, speaker: Speaker) -> Iterator[str]:
    sampling = results.json(layout.SAMPLING)
    yield f"The channels were {listing(sampling['channels'], 1000)}."
    if axes := speaker.axes:
        grew = ", ".join(f"{axis} {direction}" for axis, direction in axes if direction)
        yield f"The files' coordinates were taken to grow {grew}."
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
        yield (
            f"Drift was corrected by subtracting each channel's running median over {speaker.drift_window} utterances."
        )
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


def label_sentences(results: Results, entry: Speaker | Corpus) -> Iterator[str]:
    if entry.align and (results.table(layout.ALIGNMENTS).reason == "").any():
        own = ", and further pronunciations of our own" if entry.pronunciations else ""
        yield (
            "Recordings without labels were aligned to their prompts by pocketsphinx, with its model of American "
            f"English and the CMU Pronouncing Dictionary{own}."
        )
    if entry.labels:
        yield f"Labels were taken from {entry.labels} where it had them."
    if entry.corrections:
        yield f"The corrections in {Path(entry.corrections).name} were applied."
    if entry.phone_tier:
        yield f"Phones were read from the tier {entry.phone_tier}."
    yield from _clock(entry)
    if entry.spelling == "arpabet":
        yield "ARPAbet's stress digits were dropped, but unstressed AH and ER were kept apart."
    if entry.phone_map:
        yield f"Labels were renamed: {listing((f'{old} to {new}' for old, new in entry.phone_map.items()), 1000)}."
    for labels, kind in ((entry.silence, "pauses"), (entry.ignore, "noise"), (entry.speech, "phones")):
        if labels:
            yield f"The labels {listing(labels)} were taken for {kind}."
    yield from _filter("recordings", entry.files.include, entry.files.exclude)
    if entry.audio_channel:
        yield f"Audio was read from channel {entry.audio_channel}."
    if entry.confirmed:
        yield f"The checks of {listing(entry.confirmed)} were not allowed to stop the analysis."


def _clock(settings: LabelSettings) -> Iterator[str]:
    if settings.label_rate:
        yield f"Label times were counted at {settings.label_rate:g} a second."
    if settings.label_stretch != 1:
        yield f"Label times were multiplied by {settings.label_stretch:.10g}."
    if settings.label_offset:
        yield (
            f"Labels were moved {1000 * abs(settings.label_offset):g} ms "
            f"{'later' if settings.label_offset > 0 else 'earlier'}."
        )


def _filter(things: str, include: Sequence[str], exclude: Sequence[str]) -> Iterator[str]:
    if include:
        yield f"Only {things} that match {listing(include)} were used."
    if exclude:
        yield f"{things.capitalize()} that match {listing(exclude)} were left out."


def _sampling(results: Results, speaker: Speaker) -> Iterator[str]:
    sampling = results.json(layout.SAMPLING)
    yield from _filter("words", speaker.words.include, speaker.words.exclude)
    yield f"Each token was read at {100 * speaker.sampling_point:g}% of its duration."
    yield f"The grand distribution was {_GRANDS[sampling['grand']]}."
    if sampling["is_cut_into_units"]:
        yield (
            f"Recordings of over {LONGEST_WHOLE_SECONDS} s were cut at pauses of {SHORTEST_PAUSE_SECONDS} s or more, "
            "and the pieces were resampled as utterances are."
        )


def _counts(results: Results) -> str:
    ledger = Ledger.load(results.path(layout.SPEAKER_LEDGER))
    phones = results.table(layout.PHONES)
    dropped = len(results.table(layout.DROPPED_TOKENS))
    return (
        f"{ledger.subject} gave {phones.tokens.sum():,} tokens of {len(phones)} phones, from "
        f"{results.json(layout.SAMPLING)['utterances']:,} utterances; {exclusions(ledger)}, and {dropped or 'no'} "
        "further tokens."
    )


def exclusions(ledger: Ledger) -> str:
    reasons = list(ledger.excluded.values())
    counts = {
        "by corrections": sum(reason.startswith(BY_CORRECTIONS) for reason in reasons),
        "by name": reasons.count(BY_FILES),
        "as faulty or incomplete": len(ledger.left_out_unasked()),
    }
    parts = [f"{count} {cause}" for cause, count in counts.items() if count]
    return (
        f"{sum(counts.values())} recordings were left out ({', '.join(parts)})"
        if parts
        else "no recording was left out"
    )
