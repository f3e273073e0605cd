"""Critical articulators from EMA tracks, and articulatory feature continuums from audio."""

import importlib
from types import ModuleType

__version__ = "0.4.0"


def __getattr__(name: str) -> ModuleType:
    # Loaded on first use, because every workflow job imports this package and few need them all.
    if name in ("roles", "studies", "svm"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
