"""Reading a corpus's audio into vectors."""

import os
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import IO, Any

import numpy as np
import pandas as pd

from artiscope.acoustics.choice import open_front_end
from artiscope.acoustics.front_end import FrontEnd, Hearing, frame_count, pieces
from artiscope.acoustics.levels import is_too_narrow
from artiscope.acoustics.mfcc import CEPSTRA, Mfcc
from artiscope.acoustics.sound import FULL_BANDWIDTH, Sound, opened_sound
from artiscope.acoustics.vectors import INDEX, STATIC, VALUES, Vectors
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import audio_sources, path_in, stored_path
from artiscope.errors import FileError
from artiscope.formats.audio import AudioSource
from artiscope.support.files import checksum_if_readable, write_json
from artiscope.support.progress import Progress


def audio_listing(root: Path, utterances: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each paired utterance's audio file, checksum and channel: all that the vectors take from a source."""
    checksum = cache(checksum_if_readable)
    return {
        name: {"audio": stored_path(path, root), "channel": channel, "checksum": checksum(path)}
        for name, (path, channel) in audio_sources(root, utterances).items()
    }


def listed_sources(root: Path, listing: dict[str, dict[str, Any]]) -> dict[str, AudioSource]:
    """The reverse."""
    return {name: AudioSource(path_in(root, file["audio"]), file["channel"]) for name, file in listing.items()}


def extract_vectors(
    sources: dict[str, AudioSource],
    front_end: dict[str, Any],
    ledger: Ledger,
    folder: Path,
    threads: int = 1,
    *,
    is_for_training: bool = True,
) -> Vectors:
    """Write them to `folder`, which is new. Models must hear all recordings alike, whereas the checks need not."""
    bandwidths = _survey(sources, ledger) if is_for_training else {}
    usable = [name for name in sources if name not in ledger.excluded]
    usual = median_low(bandwidths.values() or [FULL_BANDWIDTH])
    hearing = Hearing(front_end, usual if is_too_narrow(usual, FULL_BANDWIDTH) else FULL_BANDWIDTH)
    if hearing.bandwidth < FULL_BANDWIDTH:
        ledger.notes.append(f"Most recordings reach only {usual} Hz, so the models hear no audio above that.")

    opened = open_front_end(front_end, threads)
    progress = Progress(len(usable), "Vectors", "recordings")
    counts = {}
    folder.mkdir()
    with (folder / VALUES).open("wb") as values, (folder / STATIC).open("wb") as static:
        for name in usable:
            try:
                with opened_sound(*sources[name]) as sound:
                    needed = hearing.bandwidth * is_for_training
                    sound.require_bandwidth(sources[name].path, needed, "most of the corpus reaches")
                    _write(opened, sound, hearing, values, static)
                    counts[name] = frame_count(sound.length)
            except FileError as error:
                ledger.exclude_broken(name, error)
            progress.advance(1)
    if not counts:
        raise ledger.nothing_usable(os.path.commonpath([source.path.parent for source in sources.values()]))
    bounds = np.cumsum([0, *counts.values()]).tolist()
    write_json(folder / INDEX, {"hearing": hearing._asdict(), "utterances": list(counts), "bounds": bounds})
    return Vectors.load(folder)


def _survey(sources: dict[str, AudioSource], ledger: Ledger) -> dict[str, int]:
    """Each usable recording's bandwidth."""
    bandwidths = {}
    for name, source in sources.items():
        try:
            with opened_sound(*source) as sound:
                bandwidths[name] = sound.bandwidth
        except FileError as error:
            ledger.exclude_broken(name, error)
    return bandwidths


def _write(front_end: FrontEnd, sound: Sound, hearing: Hearing, values: IO[bytes], static: IO[bytes]) -> None:
    is_mfcc = isinstance(front_end, Mfcc)
    for piece in pieces(front_end, sound, hearing):
        values.write(piece.own.tobytes())
        if is_mfcc:
            static.write(piece.own[:, :CEPSTRA].tobytes())
    for piece in () if is_mfcc else pieces(Mfcc(), sound, hearing):
        static.write(piece.own[:, :CEPSTRA].tobytes())
