"""The engines that can fit an SVM, which of them suits a problem, and how many bytes of memory it takes."""

from importlib.util import find_spec
from typing import Literal, get_args

from artiscope.errors import ArtiscopeError

Engine = Literal["auto", "libsvm", "blocked"]
ENGINES = get_args(Engine)

# For sizing jobs: about a tenth of what one current core does.
KERNEL_VALUES_PER_MINUTE = {"libsvm": 5e7, "blocked": 1e9}
# LIBSVM's time grows as rows^2 x width, and is a few seconds here.
_LIBSVM_WORK = 4000**2 * 273
_LEAST_WIDTH = 30
_INTERPRETER = 350_000_000
# In steps, so that the cache, and with it every rounding, is the same on most machines.
_PER_SIXTEEN_THREADS = 100_000_000
# The solver's vectors, for the problem and the smaller ones inside it.
_PER_ROW = 300
# LIBSVM's nodes, and the sparse matrix that they are filled from.
LIBSVM_BYTES_PER_VALUE = 32


def engine_for(asked: Engine, rows: int, width: int) -> Engine:
    """The engine that was asked for. `auto` is LIBSVM only where that takes a few seconds."""
    has_libsvm = find_spec("libsvm") is not None
    if asked == "libsvm" and not has_libsvm:
        raise ArtiscopeError(
            "The engine libsvm is not installed. Use the engine auto, which fits the same models, or install it with a "
            "C++ compiler that has OpenMP:  pip install libsvm-official"
        )
    if asked != "auto":
        return asked
    is_small = rows**2 * max(width, _LEAST_WIDTH) <= _LIBSVM_WORK
    return "libsvm" if is_small and has_libsvm else "blocked"


def bytes_without_cache(rows: int, width: int, threads: int, itemsize: int = 4) -> int:
    """The process, the features, and the solver's copies of them."""
    buffers = -(-threads // 16) * _PER_SIXTEEN_THREADS
    return _INTERPRETER + buffers + rows * (_PER_ROW + int(3.3 * (width + 2) * itemsize))


def useful_cache_bytes(rows: int, itemsize: int = 4) -> int:
    """The whole kernel matrix, and room for the smaller problems inside."""
    return int(1.2 * rows * rows * itemsize)
