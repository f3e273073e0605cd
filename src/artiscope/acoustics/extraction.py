"""Reading a corpus's audio into vectors."""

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
from artiscope.corpus.tables import paired, path_in
from artiscope.errors import FileError
from artiscope.support.files import checksum_if_readable, write_json
from artiscope.support.progress import Progress


def audio_listing(root: Path, utterances: pd.DataFrame) -> dict[str, dict[str, str]]:
    """Each paired utterance's audio file with its checksum, which is all that the vectors take from a source."""
    return {
        row.utterance: {"audio": row.audio, "checksum": checksum_if_readable(path_in(root, row.audio))}
        for row in paired(utterances).itertuples()
    }


def extract_vectors(
    root: Path,
    listing: dict[str, dict[str, str]],
    front_end: dict[str, Any],
    channel: int | None,
    ledger: Ledger,
    folder: Path,
    threads: int = 1,
) -> Vectors:
    """Write them to `folder`, which is new."""
    paths = {name: path_in(root, file["audio"]) for name, file in listing.items()}
    surveyed = _survey(paths, channel, ledger)
    if not surveyed:
        raise ledger.nothing_usable(root)
    usual = median_low(bandwidth for bandwidth, _ in surveyed.values())
    hearing = Hearing(front_end, usual if is_too_narrow(usual, FULL_BANDWIDTH) else FULL_BANDWIDTH)
    if hearing.bandwidth < FULL_BANDWIDTH:
        ledger.notes.append(f"Most recordings reach only {usual} Hz, so the models hear no audio above that.")

    opened = open_front_end(front_end, threads)
    progress = Progress(sum(seconds for _, seconds in surveyed.values()), "Vectors")
    counts = {}
    folder.mkdir()
    with (folder / VALUES).open("wb") as values, (folder / STATIC).open("wb") as static:
        for name in surveyed:
            with opened_sound(paths[name], channel) as sound:
                try:
                    sound.require_bandwidth(paths[name], hearing.bandwidth, "most of the corpus reaches")
                except FileError as error:
                    ledger.exclude_broken(name, error)
                    continue
                _write(opened, sound, hearing, values, static, progress)
                counts[name] = frame_count(sound.length)
    bounds = np.cumsum([0, *counts.values()]).tolist()
    write_json(folder / INDEX, {"hearing": hearing._asdict(), "utterances": list(counts), "bounds": bounds})
    return Vectors.load(folder)


def _survey(paths: dict[str, Path], channel: int | None, ledger: Ledger) -> dict[str, tuple[int, float]]:
    """Each usable recording's bandwidth and duration."""
    surveyed = {}
    for name, path in paths.items():
        try:
            with opened_sound(path, channel) as sound:
                surveyed[name] = (sound.bandwidth, sound.seconds)
        except FileError as error:
            ledger.exclude_broken(name, error)
    return surveyed


def _write(
    front_end: FrontEnd, sound: Sound, hearing: Hearing, values: IO[bytes], static: IO[bytes], progress: Progress
) -> None:
    is_mfcc = isinstance(front_end, Mfcc)
    for piece in pieces(front_end, sound, hearing):
        values.write(piece.own.tobytes())
        if is_mfcc:
            static.write(piece.own[:, :CEPSTRA].tobytes())
        progress.advance(piece.seconds)
    for piece in () if is_mfcc else pieces(Mfcc(), sound, hearing):
        static.write(piece.own[:, :CEPSTRA].tobytes())
