"""Recordings with their labels: paired, read, corrected, respelt and checked."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from artiscope.corpus import durations
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.corrections import Correction, apply_corrections, read_corrections
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.ledger import BY_CORRECTIONS
from artiscope.corpus.media import Extent
from artiscope.corpus.recordings import Recording, readable, shared_name_error
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings, LabelSettings, SpeakerLabelSettings
from artiscope.corpus.speakers import name_speakers
from artiscope.corpus.spelling import WORD_POSITION, Spelling, stress_of
from artiscope.corpus.turns import crosstalk_sentence, without_crosstalk
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.labels import LABEL_SUFFIXES, LabelFile, read_labels, read_speakers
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
    words: list[Segment] | None
    keep: bool  # a correction overrides the automatic checks

    @property
    def durations(self) -> durations.Durations:
        """How long its labels and its recording are."""
        return durations.Durations(self.label_path, self.label_end, self.recording.path, self.extent.end)


def label_recordings(
    selection: Selection, settings: LabelSettings, measure: Callable[[Path], Extent], aligned: Aligned | None
) -> list[Utterance]:
    """The usable utterances. Every other one goes in the ledger."""
    ledger = selection.ledger
    spelling = Spelling(settings)
    corrections = {}
    if settings.corrections:
        corrections = read_corrections(Path(settings.corrections), selection.chosen, selection.takes)
    finder = LabelFinder(selection, settings, aligns=bool(aligned))
    owners = corpus_speakers(selection, settings, finder) if isinstance(settings, AudioSettings) else {}
    ledger.notes += aligned.summary() if aligned else []
    for warning in aligned.warnings() if aligned else ():
        ledger.warn(warning)
    finder.list_unused()
    _list_lost_folders(selection)

    utterances = []
    symbols: set[str] = set()
    marked: set[str] = set()
    crosstalk = 0
    for name, recording in selection.chosen.items():
        rows = corrections.get(recording, [])
        if drop := _row_with(rows, "drop"):
            ledger.excluded[name] = f"{BY_CORRECTIONS}: {drop.reason or 'no reason given'}"
            continue
        try:
            require_present(recording.path)
            file = finder.labels_of(recording, aligned)
            extent = measure(recording.path)
            speakers, lost = without_crosstalk(_read(file, settings, extent, ledger.subject), spelling)
            if owners and not recording.speaker and "" in speakers:
                raise FileError(recording.path, "neither a folder nor a tier names its speaker", "Name its tier.")
        except FileError as error:
            ledger.exclude_broken(name, error)
            continue
        crosstalk += lost
        _require_one_tier(rows, speakers)
        for tier, labels in speakers.items():
            as_written = apply_corrections(labels.phones, rows, spelling.normal)
            segments = _respelt(as_written, spelling.normal)
            symbols.update(segment.label for segment in segments)
            if spelling.is_arpabet and any(stress_of(segment.label) for segment in as_written):
                STRESS_DROPPING.take()
            marked.update(each.label for each in as_written if WORD_POSITION.search(each.label))
            own = owners.get((recording, tier), recording)
            utterance = Utterance(
                name=name if own.speaker == recording.speaker else f"{own.speaker}/{name}",
                recording=own,
                extent=extent,
                label_path=file.path,
                label_end=settings.label_stretch * segments[-1].end if segments else math.nan,
                phones=_retimed(_respelt(segments, spelling.phone), settings),
                stresses=[stress_of(segment.label) for segment in as_written],
                words=_retimed(labels.words, settings) if labels.words is not None else None,
                keep=_row_with(rows, "keep") is not None,
            )
            utterances.append(utterance)

    if crosstalk:
        ledger.warn(crosstalk_sentence(crosstalk))
    _require_different_takes(selection, utterances)
    utterances = _of_fitting_duration(utterances, settings, spelling, selection)
    if not utterances:
        raise ledger.nothing_usable(selection.root)
    if merged := sorted(marked - set(settings.speech)):
        ledger.notes.append(
            f"Kaldi's marks for a phone's place in its word were taken off {listing(merged, 3)}. To keep such a label "
            "as it is, list it in `speech`."
        )
    if idle := sorted(spelling.phone_map.keys() - symbols):
        ledger.warn(f"`phone_map` lists {listing(idle)}, which no label matches.")
    return utterances


def corpus_speakers(
    selection: Selection, settings: AudioSettings, finder: LabelFinder
) -> dict[tuple[Recording, str], Recording]:
    """What `name_speakers` gives for an audio corpus. It needs no alignment."""
    tiers = {recording: finder.tier_speakers(recording) for recording in selection.chosen.values()}
    if any(map(any, tiers.values())):
        # Where TextGrids name the speakers, a file outside the folders that has none is only left out.
        tiers = {recording: own for recording, own in tiers.items() if recording.speaker or any(own)}
    return name_speakers(selection.root, tiers, level_is_stated=settings.speaker_folder is not None)


def _read(file: LabelFile, settings: LabelSettings, extent: Extent, subject: str) -> dict[str, Labels]:
    """By speaker. Tracks are of one."""
    options = {"phone_tier": settings.phone_tier, "label_rate": settings.label_rate, "audio_rate": extent.audio_rate}
    if not isinstance(settings, SpeakerLabelSettings):
        return read_speakers(file, **options)  # type: ignore[arg-type]
    labels = read_labels(file, subject, word_tier=settings.word_tier, **options)
    if (settings.words.include or settings.words.exclude) and labels.words is None:
        raise FileError(file.path, "it has no word tier for the `words` filter", "Set `word_tier` to its name.")
    return {"": labels}


def _require_one_tier(rows: list[Correction], speakers: dict[str, Labels]) -> None:
    for row in rows:
        if len(speakers) > 1 and row.action not in ("drop", "keep"):
            raise row.error("is for a recording of several speakers", "Correct its TextGrid in Praat instead.")


def _row_with(rows: list[Correction], action: str) -> Correction | None:
    return next((row for row in rows if row.action == action), None)


def _respelt(segments: list[Segment], spell: Callable[[str], str]) -> list[Segment]:
    return [segment._replace(label=spell(segment.label)) for segment in segments]


def _retimed(segments: list[Segment], settings: LabelSettings) -> list[Segment]:
    def on_the_recordings_clock(time: float) -> float:
        return time * settings.label_stretch + settings.label_offset

    return [
        Segment(on_the_recordings_clock(start), on_the_recordings_clock(end), label) for start, end, label in segments
    ]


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


def _of_fitting_duration(
    utterances: list[Utterance], settings: LabelSettings, spelling: Spelling, selection: Selection
) -> list[Utterance]:
    session = [utterance.durations for utterance in utterances if utterance.phones]
    durations.require_same_unit(session)
    if settings.label_rate is None:
        durations.require_same_rate([each for each in session if not each.are_far_apart])
    fitting = []
    for utterance in utterances:
        speech = [segment for segment in utterance.phones if spelling.is_speech(segment.label)]
        midpoints = [(segment.start + segment.end) / 2 for segment in speech]
        try:
            durations.require_comparable(utterance.durations)
            if not utterance.keep:
                extent = utterance.extent
                durations.require_covered(utterance.recording.path, extent.start, extent.end, midpoints)
        except FileError as error:
            selection.ledger.exclude_broken(utterance.name, error)
            continue
        fitting.append(utterance)
    return fitting
