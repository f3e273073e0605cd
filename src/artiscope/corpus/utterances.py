"""Recordings with their labels: paired, read, corrected, respelt and checked."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from artiscope.corpus import durations
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.audio_spelling import AudioSpelling
from artiscope.corpus.corrections import Correction, apply_corrections, read_corrections
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.ledger import BY_CORRECTIONS, BY_SPEAKERS
from artiscope.corpus.media import Extent
from artiscope.corpus.reading import Read, corpus_speakers, read_recording, unwanted_recordings, warn_of_idle_speakers
from artiscope.corpus.recordings import Recording, readable, shared_name_error
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings, LabelSettings
from artiscope.corpus.speakers import Owners
from artiscope.corpus.spelling import WORD_POSITION, Spelling, stress_of
from artiscope.corpus.turns import crosstalk_sentence
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.labels import LABEL_SUFFIXES
from artiscope.formats.records import Labels, Segment
from artiscope.formats.text import require_present
from artiscope.sources.listing import is_broken_link
from artiscope.support.provenance import Step

STRESS_DROPPING = Step("stress digits dropped")


@dataclass(frozen=True)
class Utterance:
    name: str
    recording: Recording
    extent: Extent
    label_path: Path
    label_end: float  # before any offset; NaN if no segment is left
    phones: list[Segment]  # silence included; on the recording's clock
    stresses: list[str]  # one for each of the phones
    tones: list[str]
    words: list[Segment] | None
    spelling: Spelling
    channel: int | None  # of its audio
    keep: bool  # a correction overrides the automatic checks

    @property
    def durations(self) -> durations.Durations:
        """How long its labels and its recording are."""
        return durations.Durations(self.label_path, self.label_end, self.recording.path, self.extent.end)


class _Labelled(NamedTuple):
    """One speaker's part of a recording, with its labels still as they are written."""

    name: str
    recording: Recording  # as that speaker's
    read: Read
    tier: str
    corrections: list[Correction]

    @property
    def labels(self) -> Labels:
        return self.read.speakers[self.tier]


def label_recordings(
    selection: Selection, settings: LabelSettings, measure: Callable[[Recording], Extent], aligned: Aligned | None
) -> list[Utterance]:
    """The usable utterances. Every other one goes in the ledger."""
    ledger = selection.ledger
    ledger.notes += aligned.summary() if aligned else []
    for warning in aligned.warnings() if aligned else ():
        ledger.warn(warning)
    labelled = list(_labelled(selection, settings, measure, aligned))
    written: dict[str, set[str]] = defaultdict(set)
    for each in labelled:
        written[each.recording.speaker].update(segment.label for segment in each.labels.phones)
    spellings = {
        speaker: AudioSpelling(settings, labels) if isinstance(settings, AudioSettings) else Spelling(settings)
        for speaker, labels in written.items()
    }
    symbols: set[str] = set()
    utterances = [_utterance(each, spellings[each.recording.speaker], settings, symbols) for each in labelled]

    _require_different_takes(selection, utterances)
    utterances = _of_fitting_duration(utterances, settings, selection)
    if not utterances:
        raise ledger.nothing_usable(selection.root)
    marked = {label for labels in written.values() for label in labels if WORD_POSITION.search(label)}
    if merged := sorted(marked - set(settings.speech)):
        ledger.notes.append(
            f"Kaldi's marks for a phone's place in its word were taken off {listing(merged, 3)}. To keep such a label "
            "as it is, list it in `speech`."
        )
    if idle := sorted(utterances[0].spelling.phone_map.keys() - symbols):
        ledger.warn(f"`phone_map` lists {listing(idle)}, which no label matches.")
    return utterances


def _labelled(
    selection: Selection, settings: LabelSettings, measure: Callable[[Recording], Extent], aligned: Aligned | None
) -> Iterator[_Labelled]:
    ledger = selection.ledger
    corrections = {}
    if settings.corrections:
        corrections = read_corrections(Path(settings.corrections), selection.chosen, selection.takes)
    finder = LabelFinder(selection, settings, aligns=bool(aligned))
    owners: Owners = {}
    unwanted = set()
    if isinstance(settings, AudioSettings):
        owners = corpus_speakers(selection, settings, finder)
        warn_of_idle_speakers(selection, settings, finder)
        unwanted = unwanted_recordings(selection, settings, finder)
    finder.list_unused()
    _list_lost_folders(selection)

    crosstalk = 0
    for name, recording in selection.chosen.items():
        rows = corrections.get(recording, [])
        if drop := _row_with(rows, "drop"):
            ledger.excluded[name] = f"{BY_CORRECTIONS}: {drop.reason or 'no reason given'}"
            continue
        if recording in unwanted:
            ledger.excluded[name] = BY_SPEAKERS
            continue
        try:
            require_present(recording.path)
            read = read_recording(recording, finder.labels_of(recording, aligned), measure, settings, ledger.subject)
            if owners and "" in read.speakers and not owners.get((recording, ""), recording).speaker:
                raise FileError(recording.path, "neither a folder nor a tier names its speaker", "Name its tier.")
        except FileError as error:
            ledger.exclude_broken(name, error)
            continue
        crosstalk += read.crosstalk
        _require_one_tier(rows, read.speakers)
        for tier in read.speakers:
            own = owners.get((recording, tier), recording)
            is_named_alike = own.speaker in (recording.speaker, name)
            yield _Labelled(name if is_named_alike else f"{own.speaker}/{name}", own, read, tier, rows)
    if crosstalk:
        ledger.warn(crosstalk_sentence(crosstalk))


def _utterance(labelled: _Labelled, spelling: Spelling, settings: LabelSettings, symbols: set[str]) -> Utterance:
    """Its labels are added to the `symbols`, as they are before `phone_map`."""
    name, recording, read, tier, corrections = labelled
    as_written = apply_corrections(labelled.labels.phones, corrections, spelling.normal)
    segments = _respelt(as_written, spelling.normal)
    symbols.update(segment.label for segment in segments)
    stresses, tones = (_each_label(as_written, mark) for mark in (stress_of, spelling.tone_of))
    if spelling.is_arpabet and any(stresses):
        STRESS_DROPPING.take()
    is_textgrid = read.file.path.suffix.lower() == ".textgrid" and bool(segments)
    delay = read.extent.delay_of(labelled.labels.phones[-1].end) if is_textgrid else 0
    label_start = max(labelled.labels.phones[0].start, 0) if is_textgrid and not labelled.labels.phones[0].label else 0

    def retimed(own: list[Segment]) -> list[Segment]:
        """On the recording's clock."""
        stretch, offset = settings.label_stretch, settings.label_offset - delay
        return [Segment(start * stretch + offset, end * stretch + offset, label) for start, end, label in own]

    words = labelled.labels.words
    return Utterance(
        name=name,
        recording=recording,
        extent=read.extent,
        label_path=read.file.path,
        label_end=settings.label_stretch * (segments[-1].end - label_start) if segments else math.nan,
        phones=retimed(_respelt(segments, spelling.phone)),
        stresses=stresses,
        tones=tones,
        words=retimed(words) if words is not None else None,
        spelling=spelling,
        channel=read.channels[tier],
        keep=_row_with(corrections, "keep") is not None,
    )


def _require_one_tier(rows: list[Correction], speakers: dict[str, Labels]) -> None:
    for row in rows:
        if len(speakers) > 1 and row.action not in ("drop", "keep"):
            raise row.error("is for a recording of several speakers", "Correct its TextGrid in Praat instead.")


def _row_with(rows: list[Correction], action: str) -> Correction | None:
    return next((row for row in rows if row.action == action), None)


def _respelt(segments: list[Segment], spell: Callable[[str], str]) -> list[Segment]:
    labels = _each_label(segments, spell)
    return [Segment(start, end, label) for (start, end, _), label in zip(segments, labels, strict=True)]


def _each_label(segments: list[Segment], read: Callable[[str], str]) -> list[str]:
    answers = {label: read(label) for label in {segment.label for segment in segments}}
    return [answers[segment.label] for segment in segments]


def _list_lost_folders(selection: Selection) -> None:
    """A broken link that is no recording or label file may have led to a whole folder of them."""
    known = {take.path.suffix.lower() for take in selection.takes} | set(LABEL_SUFFIXES)
    for file in selection.files:
        if file.suffix.lower() not in known and is_broken_link(file):
            place = readable(file.relative_to(selection.root).as_posix())
            reason = f"it is a link to {readable(str(file.readlink()))}, which is missing"
            selection.leave_out(place, place, reason)
            selection.ledger.warn(f"Any recordings in {place} are not analysed: {reason}.")


def _require_different_takes(selection: Selection, utterances: list[Utterance]) -> None:
    """Namesakes with much the same labels are one take twice, as in a folder of raw and one of corrected tracks."""
    namesakes = defaultdict(list)
    for utterance in utterances:
        namesakes[utterance.recording.speaker, utterance.recording.key].append(utterance)
    for group in namesakes.values():
        for first, second in combinations(group, 2):
            if 2 * len(set(first.phones) & set(second.phones)) > len(first.phones):
                both = [first.recording, second.recording]
                raise shared_name_error(selection.root, selection.ledger.subject, both, " and have the same labels")


def _of_fitting_duration(utterances: list[Utterance], settings: LabelSettings, selection: Selection) -> list[Utterance]:
    session = [
        utterance.durations for utterance in utterances if utterance.phones and not utterance.recording.is_stretch
    ]
    durations.require_same_unit(session)
    if settings.label_rate is None:
        durations.require_same_rate([each for each in session if not each.are_far_apart])
    fitting = []
    for utterance in utterances:
        speech = [segment for segment in utterance.phones if utterance.spelling.is_speech(segment.label)]
        midpoints = [(segment.start + segment.end) / 2 for segment in speech]
        try:
            extent = utterance.extent
            is_in_its_labels = utterance.recording.is_stretch and any(
                extent.start <= each <= extent.end for each in midpoints
            )
            if not is_in_its_labels:
                durations.require_comparable(utterance.durations)
            if midpoints and not (utterance.keep or is_in_its_labels):
                offset = settings.label_offset + extent.end - utterance.phones[-1].end
                durations.require_covered(utterance.recording.path, extent.start, extent.end, midpoints, offset)
        except FileError as error:
            selection.ledger.exclude_broken(utterance.name, error)
            continue
        fitting.append(utterance)
    return fitting
