"""Carstens AG500 and AG501 position files. Sensors are named by their number, from 1."""

import re
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.records import Track
from artiscope.formats.text import read_bytes
from artiscope.support import limits

_VALUES_PER_SENSOR = 7  # x, y, z, phi, theta, rms, extra
_AG500_LAYOUT = (0, 12, 200.0)


def read_carstens(path: Path) -> Track:
    """The positions in a `.pos` file of an AG500 or AG501."""
    content = read_bytes(path)
    offset, sensors, rate = _layout(path, content) if content.startswith(b"AG50") else _AG500_LAYOUT
    frames, spare = divmod(len(content) - offset, 4 * _VALUES_PER_SENSOR * sensors)
    if spare:
        raise FileError(path, f"it is truncated: it ends inside frame {frames + 1}")
    values = np.frombuffer(content, "<f4", offset=offset).reshape(frames, sensors, _VALUES_PER_SENSOR)
    positions = values[:, :, :3].astype(float)
    positions[(values == 0).all(axis=2)] = np.nan
    names = [str(number) for number in range(1, sensors + 1)]
    # Labs have set up the AG500 with its x forwards, and with it sideways.
    axes = ("forward", "left", "up") if offset else None
    return Track(np.arange(frames) / rate, names, positions, axes, 1.0)


def _layout(path: Path, content: bytes) -> tuple[int, int, float]:
    """The header's length, the number of sensors and the sampling rate."""
    start = re.match(rb"AG50xDATA_V00[23]\r?\n(\d{1,9})\r?\n", content)
    header = content[: int(start[1])] if start else b""
    sensors = re.search(rb"NumberOfChannels=(\d{1,9})", header)
    rate = re.search(rb"SamplingFrequencyHz=(\d{1,9}(\.\d+)?)", header)
    if not (sensors and rate and 0 < int(sensors[1]) <= limits.SENSORS and float(rate[1]) > 0):
        raise FileError(path, "its header is damaged, or is not version V002 or V003")
    return len(header), int(sensors[1]), float(rate[1])
