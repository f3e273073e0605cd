"""What the corpus stage hands on, and how later stages read it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import pandas as pd

from artiscope.corpus.recordings import Recording
from artiscope.formats.audio import AudioSource

# A later check may still leave out a paired utterance.
PAIRED = "paired"
LEFT_OUT = "left_out"
BITE_PLATE = "bite_plate"
UTTERANCE_COLUMNS = [
    "utterance",
    "speaker",
    "part",
    "track",
    "audio",
    "labels",
    "keep",
    "status",
    "reason",
    "audio_channel",
    "seconds",
    "member",
]
_UNSAFE_IN_A_TABLE = re.compile(r"[%\x00-\x1f\x7f\udc80-\udcff]")


@dataclass(frozen=True)
class CorpusTables:
    utterances: pd.DataFrame
    tokens: pd.DataFrame
    phones: pd.DataFrame


def paired(utterances: pd.DataFrame) -> pd.DataFrame:
    """The utterances that have both a recording and labels."""
    return utterances[utterances.status == PAIRED]


def audio_sources(root: Path, utterances: pd.DataFrame) -> dict[str, AudioSource]:
    """Where each paired utterance of an audio corpus is heard."""
    rows = paired(utterances)
    channels = pd.to_numeric(rows.audio_channel).fillna(0).astype(int).tolist()
    return {
        name: AudioSource(path_in(root, audio), channel or None)
        for name, audio, channel in zip(rows.utterance, rows.audio, channels, strict=True)
    }


def usable_speech(tokens: pd.DataFrame) -> pd.DataFrame:
    """The tokens that are phones, and have no reason to be left out."""
    return tokens[(tokens.kind == "speech") & (tokens.reason == "")]


def phones_with_files(tokens: pd.DataFrame, utterances: pd.DataFrame) -> list[tuple[str, str]]:
    """Each token's phone, with the label file that it is in."""
    files = tokens.utterance.map(utterances.set_index("utterance").labels)
    return list(zip(tokens.phone, files, strict=True))


def stored_path(path: Path, root: Path) -> str:
    """A path for a table. One in the source is relative to it, so that results can move. Odd bytes become %XX."""
    text = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return _UNSAFE_IN_A_TABLE.sub(lambda match: quote(os.fsencode(match[0])), text)


def stored_recording(recording: Recording, root: Path) -> str:
    """Its `stored_path`, or a like one for a recording that has no file of its own."""
    return stored_path(root.joinpath(*recording.folder, recording.stem) if recording.member else recording.path, root)


def path_in(root: Path, stored: str) -> Path:
    """The file that `stored_path` has named."""
    return root / os.fsdecode(unquote_to_bytes(stored))
