"""MP3 files as Praat reads them. Its decoder begins at another sample than ours, and gives another duration."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

_COMPARED_SECONDS = 20.0
_MOST_APART_SECONDS = 0.2


def praats_seconds(path: Path) -> float | None:
    """Praat counts the frames, so this holds even where a header gives no length. None if it cannot read the file."""
    with _long_sound(path) as call:
        return float(call("Get end time"))
    return None


def praats_delay(path: Path, samples: np.ndarray, rate: int) -> float:
    """How many seconds later a sound lies for Praat than in these, which are the file's first `samples`."""
    from scipy.signal import correlate

    with _long_sound(path) as call:
        seconds = min(_COMPARED_SECONDS, len(samples) / rate)
        theirs = call("Extract part", 0, seconds, "yes").values[0]
        ours = samples[: len(theirs)]
        reach = min(round(_MOST_APART_SECONDS * rate), len(ours) - 1)
        likeness = correlate(theirs, ours)[len(ours) - 1 - reach : len(ours) + reach]
        return (int(likeness.argmax()) - reach) / rate
    return 0.0


@contextmanager
def _long_sound(path: Path) -> Iterator[Any]:
    """Yields a function that runs a command on the file. An error of Praat's only ends the block."""
    from parselmouth import PraatError, PraatWarning
    from parselmouth.praat import call

    with warnings.catch_warnings(action="ignore", category=PraatWarning), suppress(PraatError):
        yield lambda *command: call(call("Open long sound file", str(path.absolute())), *command)
