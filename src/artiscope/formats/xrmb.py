"""X-ray microbeam `.txy` files: microseconds and micrometres, with no header."""

from pathlib import Path

import numpy as np

from artiscope.formats.delimited import read_headerless
from artiscope.formats.records import Track
from artiscope.formats.text import read_text

_PELLETS = ["UL", "LL", "T1", "T2", "T3", "T4", "MNI", "MNM"]
_MISTRACK = 1_000_000


def read_xrmb(path: Path) -> Track:
    """The pellets of an X-ray microbeam file. Mistracked samples become NaN."""
    rows = read_headerless(path, read_text(path), 1 + 2 * len(_PELLETS))
    positions = rows[:, 1:].reshape(len(rows), len(_PELLETS), 2)
    positions[(positions == _MISTRACK).any(axis=2)] = np.nan
    return Track(rows[:, 0] / 1e6, list(_PELLETS), positions, ("forward", "up"), 0.001)
