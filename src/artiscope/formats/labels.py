"""Any label file, by its suffix."""

from dataclasses import dataclass
from pathlib import Path

from artiscope.formats.htk import TICKS_PER_SECOND, Lines
from artiscope.formats.lab import parse_rows, read_lab, read_samples, read_trans
from artiscope.formats.mview import read_mview_labels
from artiscope.formats.records import Labels, validate_segments
from artiscope.formats.textgrid import read_textgrid

# In order of preference.
LABEL_SUFFIXES = (".textgrid", ".phn", ".lab", ".xlab", ".esps", ".phones", ".trans", ".mlf", ".mat")
_TIMIT_RATE = 16_000.0


@dataclass(frozen=True)
class LabelFile:
    path: Path
    mlf_entry: Lines | None = None
    words: Path | None = None  # a TIMIT .wrd file


def read_labels(
    file: LabelFile,
    *,
    phone_tier: str | None = None,
    word_tier: str | None = None,
    label_rate: float | None = None,
    audio_rate: float | None = None,
) -> Labels:
    """The phones, and any words, of a label file in any format. Times are in seconds."""
    path = file.path
    suffix = file.path.suffix.lower()
    if file.mlf_entry is not None:
        labels = Labels(parse_rows(path, file.mlf_entry, label_rate or TICKS_PER_SECOND))
    elif suffix == ".textgrid":
        labels = read_textgrid(path, phone_tier, word_tier)
    elif suffix == ".mat":
        labels = read_mview_labels(path)
    elif suffix == ".trans":
        labels = read_trans(path)
    elif suffix == ".phn":
        rate = label_rate or audio_rate or _TIMIT_RATE
        labels = Labels(read_samples(path, rate), read_samples(file.words, rate) if file.words else None)
    else:
        labels = Labels(read_lab(path, label_rate))
    return labels._replace(phones=validate_segments(path, labels.phones))
