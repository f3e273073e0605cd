"""Tracks that are a bare matrix, as inversion models write them. The config says what the file does not."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.columns import require_columns, table_track, with_separated_axes
from artiscope.formats.records import Track
from artiscope.formats.text import require_size
from artiscope.support import limits


class MatrixLayout(NamedTuple):
    columns: Sequence[str]
    rate: float


def read_npy(path: Path, layout: MatrixLayout | None, wanted: Sequence[str]) -> Track:
    """A bare matrix in a NumPy file, whose columns and rate `layout` gives."""
    require_size(path, limits.TRACK_FILE_BYTES)
    try:
        # Mapped, so that a damaged shape in the header cannot claim the memory.
        matrix = np.lib.format.open_memmap(path, "r")
    except Exception:  # NumPy has no exception family for bad files.
        raise FileError(path, "it is truncated or damaged, or holds Python objects", "Save a plain array.") from None
    return matrix_track(path, [matrix], layout, wanted)


def matrix_track(path: Path, variables: list[Any], layout: MatrixLayout | None, wanted: Sequence[str]) -> Track:
    """From the one variable that has as many columns as the layout, or else as many rows."""
    numeric = [np.squeeze(each) for each in variables if isinstance(each, np.ndarray) and each.dtype.kind in "iuf"]
    matrices = [each for each in numeric if each.ndim == 2]
    if not matrices:
        raise FileError(path, "it holds neither a matrix nor an MVIEW struct array", "Save it as frames by channels.")
    if layout is None or not layout.columns:
        raise FileError(path, "it is a bare matrix", "Describe it with `columns` and `track_rate` in the config.")
    width = len(layout.columns)
    fitting = [each for each in matrices if each.shape[1] == width] or [
        each.T for each in matrices if len(each) == width
    ]
    if len(fitting) != 1:
        shapes = ", ".join(f"{len(each)} by {each.shape[1]}" for each in matrices)
        raise FileError(
            path,
            f"it needs exactly one matrix with the {width} channels in `columns`, and has {shapes}",
            "Name every column, and save one matrix in each file.",
        )
    names = with_separated_axes(layout.columns)
    require_columns(path, names, wanted)
    values = np.array(fitting[0], float)
    return table_track(path, np.arange(len(values)) / layout.rate, names, values, wanted, [])
