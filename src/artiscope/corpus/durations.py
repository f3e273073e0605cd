"""Whether labels and recordings can be of the same thing, by their durations."""

from pathlib import Path
from typing import NamedTuple

from artiscope.errors import ArtiscopeError, FileError

# Time units differ by a factor of a hundred or more; labels that merely outlast a recording do not.
_UNIT_RATIO = 50
_SHORTEST_SECONDS = 0.25
_MOST_OUTSIDE = 0.25
# Labels in samples cover their recording, so those that mostly end much sooner were counted at a lower rate.
_LEAST_COVERAGE = 0.75
_FIX = "Convert the times to seconds, or set `label_rate` to the labels' time units per second."


class Durations(NamedTuple):
    labels: Path
    label_end: float  # before any offset; a TextGrid's is counted from its own start
    recording: Path
    recording_end: float

    @property
    def are_far_apart(self) -> bool:
        """Whether the two differ as much as a truncated file or another unit of time would make them."""
        too_long = self.label_end > _UNIT_RATIO * max(self.recording_end, _SHORTEST_SECONDS)
        too_short = self.label_end < self.recording_end / _UNIT_RATIO / 10
        too_short_for_speech = self.label_end < min(self.recording_end / _UNIT_RATIO, 0.1)
        return too_long or too_short or too_short_for_speech

    def __str__(self) -> str:
        return f"the labels last {self.label_end:.6g} s, but {self.recording.name} lasts {self.recording_end:.6g} s"


def require_same_unit(session: list[Durations]) -> None:
    """A wrong time unit affects the whole session. An aborted take looks the same, but is one among many."""
    misfits = [durations for durations in session if durations.are_far_apart]
    if 2 * len(misfits) > len(session):
        raise ArtiscopeError(
            f"{misfits[0].labels}: {misfits[0]}, and {len(misfits)} of the {len(session)} recordings differ as much "
            f"from their labels. Unless those are truncated, one side has its times in another unit. {_FIX}"
        )


def require_same_rate(session: list[Durations]) -> None:
    """For labels that count samples, at a rate that was assumed."""
    counted = [each for each in session if each.labels.suffix.lower() == ".phn" and each.recording_end > 0]
    if not counted:
        return
    counted.sort(key=lambda each: each.label_end / each.recording_end)
    typical = counted[len(counted) // 2]
    if not _LEAST_COVERAGE < typical.label_end / typical.recording_end < 1 / _LEAST_COVERAGE:
        raise ArtiscopeError(
            f"{typical.labels}: {typical}, and most other files differ as much. "
            "Set `label_rate` to the sampling rate that the labels count in."
        )


def require_comparable(durations: Durations) -> None:
    """Raise `FileError` if a recording and its labels differ far in length."""
    if durations.are_far_apart:
        raise FileError(
            durations.recording,
            f"it or its label file is truncated, or timed in another unit than the others: {durations}",
            "Check both files.",
        )


def require_covered(recording: Path, start: float, end: float, midpoints: list[float], offset: float) -> None:
    """Refuse a recording that misses much of its labelled speech. With that `offset`, the two would end together."""
    outside = sum(not start <= midpoint <= end for midpoint in midpoints)
    if outside > max(_MOST_OUTSIDE * len(midpoints), 2):
        raise FileError(
            recording,
            f"it is truncated or timed differently: it runs from {start:.6g} to {end:.6g} s, "
            f"and its labelled speech from {min(midpoints):.6g} to {max(midpoints):.6g} s",
            f"If it was cut from a longer one, set `label_offset: {round(offset, 3):g}`. Otherwise check the file, "
            "and `label_rate`.",
        )
