"""Any articulator track, by its suffix."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from artiscope.formats.carstens import read_carstens
from artiscope.formats.csv_track import read_csv_track
from artiscope.formats.est import read_est
from artiscope.formats.mview import read_mview_track
from artiscope.formats.records import Track, validate_track
from artiscope.formats.xrmb import read_xrmb

TRACK_READERS: dict[str, Callable[[Path], Track]] = {
    ".ema": read_est,
    ".est": read_est,
    ".pos": read_carstens,
    ".mat": read_mview_track,
    ".txy": read_xrmb,
    ".csv": read_csv_track,
    ".tsv": read_csv_track,
}
# Exports mark missing samples with infinities or with numbers such as -3.7e28.
_LARGEST_POSITION = 1e9


def read_track(path: Path) -> Track:
    with np.errstate(all="ignore"):
        track = TRACK_READERS[path.suffix.lower()](path)
        validate_track(path, track)
        track.positions[~(np.abs(track.positions) < _LARGEST_POSITION)] = np.nan
    # Some write zeros instead. A sensor that is mostly at zero is the origin, or dead.
    zero = (track.positions == 0).all(axis=2)
    track.positions[zero & (zero.mean(axis=0) < 0.5)] = np.nan
    return track
