"""The TextGrids in which a user has corrected landmarks."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.records import Segment
from artiscope.formats.textgrid import read_interval_tiers, read_point_tiers
from artiscope.gestures.names import LANDMARKS
from artiscope.gestures.praat import PHONE_TIER, SEARCHED_TIER
from artiscope.sources.listing import Reading

SAME_SECONDS = 2e-5


class SavedGesture(NamedTuple):
    """The points of one tier that share a phone and a number."""

    tier: str  # in small letters
    phone: str
    number: str
    times: pd.Series  # under `LANDMARKS`; NaN where there is no point

    @property
    def name(self) -> str:
        """For a message."""
        return f"'{self.phone} {self.number}' in the tier {self.tier.upper()}"

    @property
    def plateau(self) -> tuple[float, float]:
        """The stretch of time that it belongs to. Other points stand in if the plateau has none."""
        choices = (self.times[["target", "release"]], self.times[["maximum"]], self.times)
        known = next(times for times in choices if times.notna().any())
        return known.min(), known.max()


class SavedFile(NamedTuple):
    path: Path
    utterance: str
    tiers: set[str]  # the point tiers' names, in small letters
    gestures: list[SavedGesture]
    labels: list[Segment]  # as they were when the file was written
    searched: list[Segment] | None


def read_saved(folder: Path, utterances: list[str]) -> Iterator[SavedFile]:
    """Each TextGrid in the folder, with the recording that it is named after."""
    paths = Reading(str(folder), (".textgrid",)).files()
    if not paths:
        raise ArtiscopeError(f"{folder} holds no TextGrid. Save the corrected ones there, or remove `landmarks`.")
    known = {name.casefold(): name for name in utterances}
    seen: dict[str, Path] = {}
    for path in paths:
        given = path.relative_to(folder).with_suffix("").as_posix()
        name = known.get(given.casefold()) or known.get(path.stem.casefold())
        if name is None:
            fix = f"{suggestion(given, utterances)} Rename or remove the file."
            raise FileError(path, "it is named after no recording that has gestures", fix)
        if seen.setdefault(name, path) != path:
            raise FileError(path, f"{seen[name]} is for {name} too", "Keep one of them.")
        yield _read_file(path, name)


def _read_file(path: Path, utterance: str) -> SavedFile:
    tiers: dict[str, list[Segment]] = defaultdict(list)
    for name, points in read_point_tiers(path):
        tiers[name.strip().casefold()] += points
    if not tiers:
        raise FileError(path, "it has no point tier", "Correct a TextGrid that `gestures.praat` has written.")
    gestures = [gesture for tier, points in tiers.items() for gesture in _gestures_of(path, tier, points)]
    intervals = {name.strip().casefold(): segments for name, segments in read_interval_tiers(path)}
    return SavedFile(path, utterance, set(tiers), gestures, intervals.get(PHONE_TIER, []), intervals.get(SEARCHED_TIER))


def _gestures_of(path: Path, tier: str, points: list[Segment]) -> Iterator[SavedGesture]:
    by_token: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for time, _, mark in points:
        landmark, _, token = " ".join(mark.split()).partition(" ")
        phone, _, number = token.rpartition(" ")
        where = f"the point '{mark}' at {time:.3f} s in the tier {tier.upper()}"
        if landmark.lower() not in LANDMARKS or not phone:
            fix = f"Write one of {', '.join(LANDMARKS)}, and then the phone and the token's number: target k 12."
            raise FileError(path, f"{where} matches no landmark", fix)
        times = by_token[phone, number]
        if landmark.lower() in times:
            raise FileError(path, f"{where} is there twice", "Remove one, or give it another number.")
        times[landmark.lower()] = time
    for (phone, number), times in by_token.items():
        gesture = SavedGesture(tier, phone, number, pd.Series(times).reindex(LANDMARKS))
        # `maximum` is no bound of either half, and a moved target or release may pass it.
        in_order = gesture.times.drop("maximum").dropna()
        if (np.diff(in_order) < -SAME_SECONDS).any():
            fix = f"Put them in the order {', '.join(in_order.index)}."
            raise FileError(path, f"the landmarks of {gesture.name} are out of order", fix)
        yield gesture
