"""Reading a labelled audio corpus into frames."""

from pathlib import Path

import numpy as np

from artiscope.config import AudioSettings
from artiscope.continuum.audio_checks import scrambled_seconds
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.mfcc import frame_times, mfcc_frames
from artiscope.continuum.recordings import find_audio
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import audio_rate, read_audio
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.records import Labels, Segment
from artiscope.labelling.durations import require_covered, require_same_unit
from artiscope.labelling.ledger import Ledger
from artiscope.labelling.pairing import Recording
from artiscope.labelling.spelling import Spelling, require_known
from artiscope.labelling.utterances import Utterance, label_recordings
from artiscope.sources.listing import list_files

# Labels in samples cover their recording, so those that mostly end much sooner were counted at a lower rate.
_LEAST_COVERAGE = 0.75


def extract_audio_frames(root: Path, settings: AudioSettings, ledger: Ledger) -> AudioFrames:
    def read(file: LabelFile, recording: Recording) -> Labels:
        rate = audio_rate(recording.path)
        return read_labels(file, phone_tier=settings.phone_tier, label_rate=settings.label_rate, audio_rate=rate)

    files, spelling, table = list_files(root), Spelling(settings), FeatureTable.read(settings.feature_table)
    recordings, parts = find_audio(root, files, settings.speaker_folder, ledger)
    utterances = label_recordings(root, files, recordings, settings, read, ledger)
    rows = {spelling.normal(phone): row for phone, row in table.rows.items()}
    seen = [(s.label, u.label_path) for u in utterances for s in u.phones if not spelling.is_ignored(s.label)]
    require_known(table.path, rows, [entry for entry in seen if not spelling.is_silence(entry[0])])
    phones = {phone: code for code, phone in enumerate(sorted({phone for phone, _ in seen}))}
    bases, scrambled = {}, {}
    for utterance in utterances:
        name = utterance.recording.name
        try:
            bases[name], scrambled[name] = _base_vectors(utterance, settings, spelling)
        except FileError as error:
            ledger.exclude_broken(name, error)
    if not bases:
        raise ledger.nothing_usable(root)
    if noisy := [name for name, seconds in scrambled.items() if seconds]:
        ledger.warn(
            f"{len(noisy)} of {len(bases)} recordings hold noise from bytes out of step "
            f"({sum(scrambled.values()):.0f} s or more) and are analysed as they are, which distorts every accuracy. "
            "Set `scrambled_audio: drop` before you publish."
        )
        ledger.notes.append(f"The recordings with bytes out of step: {', '.join(noisy)}.")
    utterances = [utterance for utterance in utterances if utterance.recording.name in bases]
    lengths = [len(base) for base in bases.values()]
    if settings.label_rate is None:
        _require_same_rate(utterances, lengths)
    phone_of = np.concatenate([_phone_codes(u.phones, n, phones) for u, n in zip(utterances, lengths, strict=True)])
    if unused := int((phone_of < 0).sum()):
        ledger.notes.append(f"{unused} frames lie under no label, or under one listed in `ignore`, and are not used.")
    speakers, owners = np.unique([name.rpartition("/")[0] for name in bases], return_inverse=True)
    return AudioFrames(
        utterances=list(bases),
        bounds=np.cumsum([0, *lengths]),
        base=np.concatenate(list(bases.values())),
        phone_of=phone_of,
        speaker_of=np.repeat(owners, lengths),
        speakers=speakers.tolist(),
        speaker_parts=[parts[speaker] for speaker in speakers],
        phones=list(phones),
        columns=table.columns,
        values=np.array([list((rows.get(phone) or table.silent_row()).values()) for phone in phones]),
    )


def _base_vectors(utterance: Utterance, settings: AudioSettings, spelling: Spelling) -> tuple[np.ndarray, float]:
    """The frames, and the seconds of scrambled audio among them."""
    path = utterance.recording.path
    samples, rate = read_audio(path, settings.audio_channel)
    duration = len(samples) / rate
    require_same_unit(utterance.label_path, utterance.label_end, path, duration)
    if not utterance.keep:
        require_covered(
            path, 0, duration, [(s.start + s.end) / 2 for s in utterance.phones if spelling.is_speech(s.label)]
        )
    scrambled = 0.0 if utterance.keep else scrambled_seconds(samples, rate)
    if scrambled and settings.scrambled_audio == "drop":
        raise FileError(
            path,
            f"at least {scrambled:.2f} s of its {duration:.2f} s are noise from bytes out of step",
            "Get an undamaged copy.",
        )
    if not samples.any() or not len(base := mfcc_frames(samples, rate)):
        raise FileError(path, "it is silent or shorter than one frame")
    return base, scrambled


def _require_same_rate(utterances: list[Utterance], lengths: list[int]) -> None:
    ends = [
        (utterance.phones[-1].end, frame_times(length)[-1], utterance)
        for utterance, length in zip(utterances, lengths, strict=True)
        if utterance.label_path.suffix.lower() == ".phn" and utterance.phones
    ]
    if ends:
        labelled, recorded, typical = sorted(ends, key=lambda entry: entry[0] / entry[1])[len(ends) // 2]
        if not _LEAST_COVERAGE < labelled / recorded < 1 / _LEAST_COVERAGE:
            raise ArtiscopeError(
                f"{typical.label_path}: the labels last {labelled:.2f} s and the audio {recorded:.2f} s, and most "
                "other files differ as much. Set `label_rate` to the sampling rate that the labels count in."
            )


def _phone_codes(segments: list[Segment], length: int, phones: dict[str, int]) -> np.ndarray:
    """The phone under each frame's centre."""
    # A boundary that falls on a centre gives the frame to the later phone, whatever the rounding.
    centres, codes = frame_times(length) + 1e-9, np.full(length, -1, np.int32)
    for start, end, phone in segments:
        codes[slice(*np.searchsorted(centres, [start, end]))] = phones.get(phone, -1)
    return codes
