"""LIBSVM's text format for models.

LIBSVM's own functions report no full disk and load half a file, so the format is written and read here.
"""

import hashlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from artiscope.errors import FileError
from artiscope.support.files import StrPath, atomic
from artiscope.support.numerals import as_json, significant
from artiscope.svm.problem import Kind, Solution

_SVM_TYPES: dict[Kind, str] = {"svc": "c_svc", "svr": "epsilon_svr"}
_HEADER_LINES = 12
_CHUNK_LINES = 2000
_FLOAT32_DIGITS = 9

# Support vectors, by the checksum of their text.
Parsed = dict[bytes, np.ndarray]


def write_model(path: StrPath, model: Solution) -> None:
    """In LIBSVM's text format."""
    header: dict[str, list[Any]] = {
        "svm_type": [_SVM_TYPES[model.kind]],
        "kernel_type": ["rbf"],
        "gamma": [model.gamma],
        "nr_class": [len(model.coefficients) + 1],
        "total_sv": [len(model.support_vectors)],
        "rho": model.rho.tolist(),
        "label": model.labels.tolist(),
        "nr_sv": model.class_counts.tolist(),
    }
    values = [b"%d:%%s" % (index + 1) for index in range(model.support_vectors.shape[1])]
    line = b" ".join([b"%s"] * len(model.coefficients) + values) + b"\n"
    with atomic(path) as scratch, scratch.open("wb") as stream:
        stream.writelines(f"{key} {' '.join(map(str, items))}\n".encode() for key, items in header.items() if items)
        stream.write(b"SV\n")
        for start in range(0, len(model.support_vectors), _CHUNK_LINES):
            part = slice(start, start + _CHUNK_LINES)
            rows = np.hstack([model.coefficients.T[part], _without_idle_digits(model.support_vectors[part])])
            stream.writelines(line % tuple(as_json(row)[1:-1].split(b",")) for row in rows)


def _without_idle_digits(values: np.ndarray) -> np.ndarray:
    """As float64. Values in float32 are rounded to the nine digits that tell any two of them apart."""
    wide = values.astype(float)
    return significant(wide, _FLOAT32_DIGITS) if values.dtype == np.float32 else wide


def read_model(path: StrPath, parsed: Parsed) -> Solution:
    """From LIBSVM's text format."""
    try:
        with Path(path).open("rb", buffering=1 << 20) as stream:
            return _parse(stream, parsed)
    except (OSError, ValueError, KeyError, IndexError):
        raise FileError(
            path, "the model is missing, truncated or damaged", "Copy it again, or delete it and run the workflow."
        ) from None


def _parse(lines: Iterator[bytes], parsed: Parsed) -> Solution:
    header = {}
    for line in islice(lines, _HEADER_LINES):
        key, *items = line.decode("ascii").split()
        header[key] = items
        if key == "SV":
            break
    kind = {name: kind for kind, name in _SVM_TYPES.items()}[header["svm_type"][0]]
    classes = int(header["nr_class"][0])
    total = int(header["total_sv"][0])
    rho = np.array(header["rho"], float)
    labels, counts = (np.array(header[key] if kind == "svc" else [], int) for key in ("label", "nr_sv"))
    coefficients = []
    vectors = []
    while chunk := list(islice(lines, _CHUNK_LINES)):
        cells = [line.split(b" ", classes - 1) for line in chunk]
        coefficients += [[float(cell) for cell in own[:-1]] for own in cells]
        vectors += _vectors([own[classes - 1] for own in cells], parsed)
    table = np.array(coefficients).reshape(-1, classes - 1)
    complete = "SV" in header and len(table) == total and len(rho) == classes * (classes - 1) // 2
    consistent = kind == "svr" or (len(labels) == len(counts) == classes and counts.sum() == total)
    support_vectors = np.array(vectors) if vectors else np.empty((0, 1))
    is_finite = np.isfinite(table.sum() + support_vectors.sum())
    if not (complete and consistent and header["kernel_type"] == ["rbf"] and is_finite):
        raise ValueError
    return Solution(
        kind=kind,
        gamma=float(header["gamma"][0]),
        support_vectors=support_vectors,
        coefficients=table.T.copy(),
        rho=rho,
        labels=labels,
        class_counts=counts,
    )


def _vectors(texts: list[bytes], parsed: Parsed) -> list[np.ndarray]:
    """Each text must have every index, as in "1:0.5 2:0 3:-1", and end its line."""
    keys = [hashlib.sha256(text).digest() for text in texts]
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in parsed}
    if new:
        width = texts[0].count(b":")
        for text in new.values():
            last = text.rstrip().rpartition(b" ")[2]
            if not (text.endswith(b"\n") and text.count(b":") == width and last.startswith(b"%d:" % width)):
                raise ValueError
        lines = [text.replace(b":", b" ").decode("ascii") for text in new.values()]
        parsed.update(zip(new, np.loadtxt(lines, usecols=range(1, 2 * width, 2), ndmin=2), strict=True))
    return [parsed[key] for key in keys]
