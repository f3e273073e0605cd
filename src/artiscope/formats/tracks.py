"""Any articulator track, by its suffix."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from artiscope.formats.bundles import TABLE_SUFFIXES, member_track
from artiscope.formats.carstens import read_carstens
from artiscope.formats.csv_track import read_csv_track
from artiscope.formats.est import read_est
from artiscope.formats.matlab import load_matlab
from artiscope.formats.matrix import MatrixLayout, matrix_track, read_npy
from artiscope.formats.mview import mview_entries, mview_track
from artiscope.formats.records import Track, validate_track
from artiscope.formats.xrmb import read_xrmb

TRACK_READERS: dict[str, Callable[[Path], Track]] = {
    ".ema": read_est,
    ".est": read_est,
    ".pos": read_carstens,
    ".txy": read_xrmb,
}
TRACK_SUFFIXES = (*TRACK_READERS, ".csv", ".tsv", ".mat", ".npy")
# Exports mark missing samples with infinities or with numbers such as -3.7e28.
_LARGEST_POSITION = 1e9


def read_track(path: Path, layout: MatrixLayout | None = None, columns: Sequence[str] = (), member: str = "") -> Track:
    """`layout` is used only for what the file does not say. `columns` are measures to read besides the coordinates.

    `member` names one of the recordings in a table of many.
    """
    track = read_raw_track(path, layout, columns, member)
    for values in (track.positions, *track.columns.values()):
        values[np.abs(values) >= _LARGEST_POSITION] = np.nan
    # Some write zeros instead. A sensor that is mostly at zero is the origin, or dead.
    if not track.positions.all():
        zero = np.logical_and.reduce([axis == 0 for axis in np.moveaxis(track.positions, 2, 0)])
        track.positions[zero & (zero.mean(axis=0) < 0.5)] = np.nan
    return track


def read_raw_track(path: Path, layout: MatrixLayout | None, columns: Sequence[str], member: str) -> Track:
    """As `read_track`, but missing samples stay as the file marks them."""
    with np.errstate(all="ignore"):
        track = _as_in_the_file(path, layout, columns, member)
        validate_track(path, track)
    return track


def _as_in_the_file(path: Path, layout: MatrixLayout | None, columns: Sequence[str], member: str) -> Track:
    suffix = path.suffix.lower()
    if member:
        return member_track(path, member, columns, layout.rate if layout else None)
    if suffix == ".npy":
        return read_npy(path, layout, columns)
    if suffix in TABLE_SUFFIXES:
        return read_csv_track(path, columns, layout.rate if layout else None)
    if suffix == ".mat":
        variables = load_matlab(path)
        entries = mview_entries(variables)
        return mview_track(path, entries) if entries else matrix_track(path, variables, layout, columns)
    return TRACK_READERS[suffix](path)
