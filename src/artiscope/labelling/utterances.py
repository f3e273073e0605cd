"""Recordings with their corrected labels."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from artiscope.config import LabelSettings
from artiscope.errors import FileError, listing
from artiscope.formats.labels import LabelFile
from artiscope.formats.records import Labels, Segment
from artiscope.labelling.corrections import apply_corrections, read_corrections
from artiscope.labelling.ledger import Ledger
from artiscope.labelling.pairing import LabelIndex, Recording, filter_recordings
from artiscope.labelling.spelling import Spelling
from artiscope.sources.listing import list_files


@dataclass(frozen=True)
class Utterance:
    recording: Recording
    label_path: Path
    label_end: float  # in the label file, before any offset; NaN if no segment is left
    phones: list[Segment]  # silence included; on the recording's clock
    words: list[Segment] | None
    keep: bool  # a correction overrides the automatic checks


def label_recordings(
    root: Path,
    files: list[Path],
    recordings: list[Recording],
    settings: LabelSettings,
    read: Callable[[LabelFile, Recording], Labels],
    ledger: Ledger,
) -> list[Utterance]:
    """Pair, read, correct and respell. Whatever cannot be used goes in the ledger."""
    spelling = Spelling(settings)
    corrections = (
        read_corrections(Path(settings.corrections), recordings, spelling.normal) if settings.corrections else {}
    )
    indexes = [LabelIndex(files)]
    if settings.labels:
        indexes.insert(0, LabelIndex(list_files(Path(settings.labels))))
        if not any(recording.stem in indexes[0].by_stem for recording in recordings):
            raise FileError(settings.labels, "no label file here is named as a recording is", "Check `labels`.")
    for index in indexes:
        for name, file in index.orphans(recordings):
            if file.path.suffix.lower() != ".mat":
                ledger.excluded[name] = f"{file.path.name} has labels for it, but there is no recording"
    stems = Counter(recording.stem for recording in recordings)
    utterances, symbols = [], set[str]()
    for recording in filter_recordings(recordings, root, settings.files, ledger):
        rows = corrections.get(recording.name, [])
        if dropped := [row for row in rows if row.action == "drop"]:
            ledger.excluded[recording.name] = f"dropped by the corrections: {dropped[0].reason or 'no reason given'}"
            continue
        try:
            file = _label_file(indexes, recording, stems[recording.stem] > 1)
            labels = read(file, recording)
        except FileError as error:
            ledger.exclude_broken(recording.name, error)
            continue
        segments = apply_corrections([s._replace(label=spelling.normal(s.label)) for s in labels.phones], rows)
        symbols.update(segment.label for segment in segments)
        phones = _shifted([s._replace(label=spelling.phone(s.label)) for s in segments], settings.label_offset)
        words = _shifted(labels.words, settings.label_offset) if labels.words is not None else None
        end = segments[-1].end if segments else float("nan")
        utterances.append(
            Utterance(recording, file.path, end, phones, words, any(row.action == "keep" for row in rows))
        )
    if not utterances:
        raise ledger.nothing_usable(root)
    if idle := sorted(spelling.phone_map.keys() - symbols):
        ledger.warn(f"`phone_map` lists {listing(idle)}, which no label matches.")
    return utterances


def _label_file(indexes: list[LabelIndex], recording: Recording, stem_is_shared: bool) -> LabelFile:
    for index in indexes:
        if file := index.find(recording, stem_is_shared=stem_is_shared):
            return file
    raise FileError(recording.path, "it has no labels", "Add a label file with the same stem.")


def _shifted(segments: list[Segment], offset: float) -> list[Segment]:
    return [Segment(start + offset, end + offset, label) for start, end, label in segments]
