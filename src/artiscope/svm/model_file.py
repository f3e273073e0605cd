"""LIBSVM's text format for models.

LIBSVM's own functions report no full disk and load half a file, so the format is written and read here.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from artiscope.errors import FileError
from artiscope.support.files import StrPath, atomic
from artiscope.svm.problem import Kind
from artiscope.svm.solution import Solution

_SVM_TYPES: dict[Kind, str] = {"svc": "c_svc", "svr": "epsilon_svr"}
_HEADER_LINES = 12
_CHUNK_LINES = 2000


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
    digits = 9 if model.support_vectors.dtype == np.float32 else 17
    values = (f"{index + 1}:%.{digits}g" for index in range(model.support_vectors.shape[1]))
    line = " ".join(["%.17g"] * len(model.coefficients) + list(values)) + "\n"
    with atomic(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as stream:
        stream.writelines(f"{key} {' '.join(map(str, items))}\n" for key, items in header.items() if items)
        stream.write("SV\n")
        for coefficients, vector in zip(model.coefficients.T, model.support_vectors, strict=True):
            stream.write(line % (*coefficients.tolist(), *vector.tolist()))


def read_model(path: StrPath) -> Solution:
    """From LIBSVM's text format."""
    try:
        with Path(path).open(encoding="ascii") as stream:
            return _parse(stream)
    except (OSError, ValueError, KeyError, IndexError):
        raise FileError(
            path, "the model is missing, truncated or damaged", "Copy it again, or delete it and run the workflow."
        ) from None


def _parse(lines: Iterator[str]) -> Solution:
    header = {}
    for line in islice(lines, _HEADER_LINES):
        key, *items = line.split()
        header[key] = items
        if key == "SV":
            break
    kind = {name: kind for kind, name in _SVM_TYPES.items()}[header["svm_type"][0]]
    classes = int(header["nr_class"][0])
    total = int(header["total_sv"][0])
    rho = np.array(header["rho"], float)
    labels, counts = (np.array(header[key] if kind == "svc" else [], int) for key in ("label", "nr_sv"))
    chunks = []
    while chunk := list(islice(lines, _CHUNK_LINES)):
        rows = np.loadtxt([line.replace(":", " ") for line in chunk], ndmin=2)
        indices = rows[:, classes - 1 :: 2]
        values = rows[:, classes::2]
        if not chunk[-1].endswith("\n") or (indices != np.arange(1, values.shape[1] + 1)).any():
            raise ValueError
        chunks.append(np.hstack([rows[:, : classes - 1], values]))
    table = np.vstack(chunks) if chunks else np.empty((0, classes))
    complete = "SV" in header and len(table) == total and len(rho) == classes * (classes - 1) // 2
    consistent = kind == "svr" or (len(labels) == len(counts) == classes and counts.sum() == total)
    if not (complete and consistent and header["kernel_type"] == ["rbf"] and np.isfinite(table.sum())):
        raise ValueError
    return Solution(
        kind=kind,
        gamma=float(header["gamma"][0]),
        support_vectors=table[:, classes - 1 :],
        coefficients=table[:, : classes - 1].T.copy(),
        rho=rho,
        labels=labels,
        class_counts=counts,
    )
