"""MVIEW files, as in the Haskins corpora and USC-TIMIT: tracks, and maybe audio and labels, in one MATLAB struct array.

The format fixes no axes: Haskins has forward, left, up, and USC-TIMIT forward, up, sideways.
"""

from pathlib import Path
from typing import Any

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.matlab import load_matlab
from artiscope.formats.records import Labels, Segment, Track

Entries = list[dict[str, Any]]

_MALFORMED = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def mview_entries(variables: list[Any]) -> Entries | None:
    """The array of structs among a MATLAB file's variables, if it is an MVIEW file."""
    for variable in variables:
        if isinstance(variable, list) and variable and isinstance(variable[0], dict) and "SIGNAL" in variable[0]:
            return variable
    return None


def mview_track(path: Path, entries: Entries) -> Track:
    """The sensors among an MVIEW file's entries."""
    try:
        signals = [entry for entry in entries if entry["NAME"].upper() != "AUDIO"]
        sensors = [entry for entry in signals if np.ndim(entry["SIGNAL"]) == 2]
        [rate] = {float(sensor["SRATE"]) for sensor in sensors}
        # Further columns are the sensor's orientation.
        positions = np.stack([sensor["SIGNAL"][:, :3] for sensor in sensors], axis=1).astype(float)
    except _MALFORMED:
        raise FileError(path, "its sensors are not 2D or 3D signals of one rate and length") from None
    names = [sensor["NAME"] for sensor in sensors]
    unused = tuple(entry["NAME"] for entry in signals if entry["NAME"] not in names)
    return Track(np.arange(len(positions)) / rate, names, positions, mm_per_unit=1.0, unused_columns=unused)


def read_mview_labels(path: Path) -> Labels:
    """The phones and words that an MVIEW file holds with its audio."""
    audio, *_ = mview_entries(load_matlab(path)) or [{}]
    try:
        return Labels(_segments(audio["PHONES"]), _segments(audio.get("WORDS", [])) or None)
    except _MALFORMED:
        raise FileError(
            path, "it has no labels, in PHONES or beside it", "Add a label file of the same stem."
        ) from None


def has_mview_labels(path: Path) -> bool:
    """Whether an MVIEW file holds any phones."""
    audio, *_ = mview_entries(load_matlab(path)) or [{}]
    return bool(np.size(audio.get("PHONES", [])))


def read_mview_audio(path: Path) -> tuple[np.ndarray, int]:
    """The samples and their rate."""
    entries = mview_entries(load_matlab(path)) or []
    try:
        audio = next(entry for entry in entries if entry["NAME"].upper() == "AUDIO")
        signal = np.asarray(audio["SIGNAL"], float)
        if signal.ndim not in (1, 2) or not signal.size or not np.isfinite(signal).all():
            raise ValueError
        return signal, round(float(audio["SRATE"]))
    except (*_MALFORMED, OverflowError, StopIteration):
        raise FileError(path, "it has no audio, in AUDIO or beside it", "Add a WAV file of the same stem.") from None


def read_mview_prompt(path: Path) -> str:
    """Empty if the file has none."""
    audio, *_ = mview_entries(load_matlab(path)) or [{}]
    return sentence if isinstance(sentence := audio.get("SENTENCE"), str) else ""


def _segments(entries: Any) -> list[Segment]:
    return [
        Segment(float(entry["OFFS"][0]), float(entry["OFFS"][1]), "".join(entry["LABEL"]).strip())
        for entry in ([entries] if isinstance(entries, dict) else entries)
    ]
