"""Any label file, by its suffix."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.htk import TICKS_PER_SECOND, Lines
from artiscope.formats.lab import parse_rows, read_lab, read_samples, read_trans
from artiscope.formats.mview import read_mview_labels
from artiscope.formats.records import Labels, validate_segments
from artiscope.formats.tiers import are_sentences, read_textgrid

# In order of preference.
LABEL_SUFFIXES = (".textgrid", ".phn", ".lab", ".xlab", ".esps", ".phones", ".trans", ".mlf", ".mat")
_TIMIT_RATE = 16_000.0

T = TypeVar("T")


@dataclass(frozen=True)
class LabelFile:
    path: Path
    mlf_entry: Lines | None = None
    words: Path | None = None  # a TIMIT .wrd file


def read_labels(file: LabelFile, speaker: str = "", **options: Any) -> Labels:
    """Those of the file's only speaker, or of the one who is named. The options are those of `read_speakers`."""
    return of_one_speaker(file.path, read_speakers(file, **options), speaker, "phone_tier")


def of_one_speaker(path: Path, by_speaker: Mapping[str, T], speaker: str, setting: str) -> T:
    """What a file has for its only speaker, or else for the one of that name."""
    own = [each for name, each in by_speaker.items() if len(by_speaker) == 1 or name.casefold() == speaker.casefold()]
    if len(own) != 1:
        raise FileError(path, f"it has tiers for {listing(by_speaker)}", f"Name the speaker's own in `{setting}`.")
    return own[0]


def read_speakers(
    file: LabelFile,
    *,
    phone_tier: str | None = None,
    word_tier: str | None = None,
    label_rate: float | None = None,
    audio_rate: float | None = None,
) -> dict[str, Labels]:
    """The phones, and any words, of a label file in any format. Times are in seconds. Only TextGrids name speakers."""
    if file.path.suffix.lower() == ".textgrid":
        speakers = read_textgrid(file.path, phone_tier, word_tier)
    else:
        speakers = {"": _without_tiers(file, label_rate, audio_rate)}
    if any(are_sentences(labels.phones, is_named=bool(phone_tier)) for labels in speakers.values()):
        raise FileError(
            file.path,
            "its labels are strings of phones or words",
            "Set `phone_tier` to the aligned phones. Or put the prompts in a TextGrid, and set `align: english`.",
        )
    return {name: each._replace(phones=validate_segments(file.path, each.phones)) for name, each in speakers.items()}


def _without_tiers(file: LabelFile, label_rate: float | None, audio_rate: float | None) -> Labels:
    path = file.path
    suffix = path.suffix.lower()
    if file.mlf_entry is not None:
        return Labels(parse_rows(path, file.mlf_entry, label_rate or TICKS_PER_SECOND))
    if suffix == ".mat":
        return read_mview_labels(path)
    if suffix == ".trans":
        return read_trans(path)
    if suffix == ".phn":
        rate = label_rate or audio_rate or _TIMIT_RATE
        return Labels(read_samples(path, rate), read_samples(file.words, rate) if file.words else None)
    return Labels(read_lab(path, label_rate))


def require_no_elan_file(recording: Path) -> None:
    """For a recording without labels: say so if that is because they are in ELAN's format."""
    if any(recording.with_suffix(suffix).exists() for suffix in (".eaf", ".EAF")):
        raise FileError(
            recording,
            "its annotations are in an ELAN file, which cannot be read",
            "In ELAN, choose File > Export As > Praat TextGrid, and save that beside the recording.",
        )
