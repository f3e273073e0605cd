"""MVIEW files, as in the Haskins corpora: tracks and labels in one MATLAB struct array."""

from pathlib import Path
from typing import Any

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.matlab import load_matlab
from artiscope.formats.records import Labels, Segment, Track

_MALFORMED = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def read_mview_track(path: Path) -> Track:
    try:
        sensors = [e for e in _entries(path) if np.ndim(e["SIGNAL"]) == 2 and e["NAME"].upper() != "AUDIO"]
        [rate] = {float(sensor["SRATE"]) for sensor in sensors}
        positions = np.stack([sensor["SIGNAL"][:, [0, 1, 2]] for sensor in sensors], axis=1).astype(float)
    except _MALFORMED:
        raise FileError(path, "its sensors are not 3D signals of one rate and length") from None
    names = [sensor["NAME"] for sensor in sensors]
    return Track(np.arange(len(positions)) / rate, names, positions, ("forward", "left", "up"), 1.0)


def read_mview_labels(path: Path) -> Labels:
    audio = _entries(path)[0]
    try:
        return Labels(_segments(audio["PHONES"]), _segments(audio.get("WORDS", [])) or None)
    except _MALFORMED:
        raise FileError(path, "it has no PHONES", "Put a label file of the same name beside it.") from None


def _entries(path: Path) -> list[dict[str, Any]]:
    for variable in load_matlab(path):
        if isinstance(variable, list) and variable and isinstance(variable[0], dict) and "SIGNAL" in variable[0]:
            return variable
    raise FileError(path, "it holds no struct array with NAME, SRATE and SIGNAL", "Save it in MVIEW's layout.")


def _segments(entries: Any) -> list[Segment]:
    return [
        Segment(float(entry["OFFS"][0]), float(entry["OFFS"][1]), "".join(entry["LABEL"]).strip())
        for entry in ([entries] if isinstance(entries, dict) else entries)
    ]
