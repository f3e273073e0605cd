"""Whether labels and recordings can be of the same thing, by their durations."""

from pathlib import Path

from artiscope.errors import ArtiscopeError, FileError

# Time units differ by a factor of a hundred or more; labels that merely outlast a recording do not.
_UNIT_RATIO = 50
_SHORTEST_SECONDS = 0.25
_MOST_OUTSIDE = 0.25
_FIX = "Convert the times to seconds, or set `label_rate` to the labels' time units per second."


def require_same_unit(label_path: Path, label_end: float, recording: Path, recording_end: float) -> None:
    too_long = label_end > _UNIT_RATIO * max(recording_end, _SHORTEST_SECONDS)
    if too_long or label_end < recording_end / _UNIT_RATIO / 10 or label_end < min(recording_end / _UNIT_RATIO, 0.1):
        raise ArtiscopeError(
            f"{label_path}: the labels last {label_end:.6g} s, but {recording.name} lasts {recording_end:.6g} s, "
            f"so one of them has its times in another unit. {_FIX}"
        )


def require_covered(recording: Path, start: float, end: float, midpoints: list[float]) -> None:
    """Refuse a recording that misses much of its labelled speech."""
    outside = sum(not start <= midpoint <= end for midpoint in midpoints)
    if outside > max(_MOST_OUTSIDE * len(midpoints), 2):
        raise FileError(
            recording,
            f"it is truncated or timed differently: it runs from {start:.6g} to {end:.6g} s, "
            f"and its labelled speech from {min(midpoints):.6g} to {max(midpoints):.6g} s",
            "Check the file, `label_rate` and `label_offset`.",
        )
