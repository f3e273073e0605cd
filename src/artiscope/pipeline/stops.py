"""A session check that stops the run leaves its figure beside the job's log."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from artiscope.checks.verdicts import SessionError
from artiscope.errors import ArtiscopeError
from artiscope.pipeline.failures import FIGURE_SUFFIX


@contextmanager
def illustrated_stops(log: str) -> Iterator[None]:
    try:
        yield
    except SessionError as error:
        # Imported by name: this figure is no result, so a change to the plots must not make every result stale.
        plots = importlib.import_module("artiscope.plots.checks")
        path = Path(log).with_suffix(FIGURE_SUFFIX)
        [shown] = plots.check_figures([error.verdict])
        shown.figure.savefig(path, bbox_inches="tight")
        raise ArtiscopeError(f"{error}\n  The figure {path} shows it. {shown.caption}") from None
