"""The engines that can fit an SVM, and which of them suits a problem."""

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
