"""Loading MATLAB version 5 files that may be damaged.

SciPy trusts the types and sizes that a file declares: a wrong one can crash the interpreter or
allocate gigabytes. So the file's structure is checked first.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from artiscope.errors import FileError
from artiscope.formats.text import read_bytes
from artiscope.support import limits

_MATRIX = 14
_COMPRESSED = 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL = 1
_STRUCT = 2
_PLAIN_CLASSES = {4, *range(6, 16)}
_COMPLEX_FLAG = 0x800


def load_matlab(path: Path) -> list[Any]:
    """The file's variables, with structs as dictionaries."""
    import scipy.io

    content = read_bytes(path)
    if content[124:128] != b"\x00\x01IM":
        raise FileError(path, "it is not a little-endian MATLAB version 5 file", "Save it with `save -v7`.")
    try:
        for kind, body in _elements(memoryview(content)[128:]):
            if kind == _COMPRESSED:
                inflater = zlib.decompressobj()
                inflated = inflater.decompress(body, limits.TRACK_FILE_BYTES)
                _require(inflater.eof)
                [(kind, body)] = _elements(memoryview(inflated))
            _check_matrix(kind, body)
        variables = scipy.io.loadmat(io.BytesIO(content), simplify_cells=True)
    except Exception as error:  # SciPy has no exception family for bad files.
        raise FileError(path, "it is truncated or damaged, or holds MATLAB objects") from error
    return [value for name, value in variables.items() if not name.startswith("__")]


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    while data:
        kind, size = struct.unpack("<II", data[:8])
        if kind >> 16:  # Up to four bytes share the tag with their type and size.
            yield kind & 0xFFFF, data[4:8][: kind >> 16]
            data = data[8:]
        else:
            _require(8 + size <= len(data))
            yield kind, data[8 : 8 + size]
            data = data[8 + size + (0 if kind == _COMPRESSED else -size % 8) :]


def _check_matrix(kind: int, body: memoryview) -> None:
    _require(kind == _MATRIX)
    if not body:
        return
    parts = list(_elements(body))
    flags, _ = struct.unpack("<II", parts[0][1])
    shape = parts[1][1].cast("i")
    _require(bytes(body[:8]) == struct.pack("<II", 6, 8) and min(shape) >= 0 and math.prod(shape) <= len(body))
    if flags & 0xFF == _STRUCT:
        plain = 5
        children = math.prod(shape) * (len(parts[4][1]) // parts[3][1].cast("i")[0])
    elif flags & 0xFF == _CELL:
        plain = 3
        children = math.prod(shape)
    else:
        _require(flags & 0xFF in _PLAIN_CLASSES)
        plain = 4 + bool(flags & _COMPLEX_FLAG)
        children = 0
    _require(len(parts) == plain + children and all(part[0] in _PLAIN_TYPES for part in parts[:plain]))
    for child in parts[plain:]:
        _check_matrix(*child)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("inconsistent structure")
