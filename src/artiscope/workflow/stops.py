"""A session check that stops the run leaves its figure beside the job's log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from artiscope.checks.verdicts import SessionError
from artiscope.errors import ArtiscopeError
from artiscope.workflow.failures import FIGURE_SUFFIX


@contextmanager
def illustrated_stops(log: str) -> Iterator[None]:
    """Draw the evidence of a check that stops the job, and name the figure in its message."""
    try:
        yield
    except SessionError as error:
        if not error.verdict.evidence:
            raise
        from artiscope.checks.figures import check_figures

        path = Path(log).with_suffix(FIGURE_SUFFIX)
        [shown] = check_figures([error.verdict])
        shown.figure.savefig(path, bbox_inches="tight")
        raise ArtiscopeError(f"{error}\n  The figure {path} shows it. {shown.caption}") from None
