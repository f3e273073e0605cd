"""Many numbers as text. orjson writes them several times as fast as Python's own formatting does."""

import numpy as np
import orjson

# Below this, and from ten to the number of digits, Python's format `g` has an exponent.
_SMALLEST_PLAIN = 1e-4
_NEARLY_HALF = 0.4999


def significant(values: np.ndarray, digits: int) -> np.ndarray:
    """Rounded to so many significant digits."""
    scale = _scale(values, digits)
    return np.rint(values * scale) / scale


def _scale(values: np.ndarray, digits: int) -> np.ndarray:
    """The power of ten that puts those digits before the point."""
    return 10 ** (digits - np.ceil(np.log10(np.abs(values), out=np.zeros_like(values), where=values != 0)))


def as_json(values: np.ndarray) -> bytes:
    """Nested lists of the shortest text that gives each number back."""
    return orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)


def as_lines(rows: np.ndarray, digits: int) -> list[str]:
    """Each row's numbers in the format `g`, with tabs between them. NaN is left empty."""
    sizes = np.abs(rows)
    has_exponent = (sizes >= 10**digits - 1) | ((sizes < _SMALLEST_PLAIN) & (rows != 0))
    plain = np.where(has_exponent, 0, rows)
    scale = _scale(plain, digits)
    rounded = np.rint(plain * scale)
    is_near_a_tie = np.abs(plain * scale - rounded) > _NEARLY_HALF
    # From [[1.0,null],[2.5,3.0]]: each closing bracket ends a line, and the tab after it goes.
    text = as_json(rounded / scale).translate(bytes.maketrans(b",]", b"\t\n"), delete=b"[null")
    ended = text.decode().replace(".0\t", "\t").split("\n")[: len(rows)]
    lines = [line[bool(row) :].removesuffix(".0") for row, line in enumerate(ended)]
    # Those few rows are left to Python.
    pattern = "\t".join([f"%.{digits}g"] * rows.shape[1])
    for row in np.flatnonzero((has_exponent | is_near_a_tie).any(axis=1)).tolist():
        lines[row] = (pattern % tuple(rows[row].tolist())).replace("nan", "")
    return lines
