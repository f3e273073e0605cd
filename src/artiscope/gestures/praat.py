"""Landmarks as Praat's TextGrids, there and back, and the signals as sound files to see them against.

Each articulator has a point tier. A point's mark is the landmark, the phone and the token's number: `target k 12`.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.records import Segment
from artiscope.formats.textgrid import read_point_tiers
from artiscope.formats.textgrid_writer import IntervalTier, PointTier, write_textgrid
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.finding import without_unusable_halves
from artiscope.gestures.names import HALVES, LANDMARKS
from artiscope.sources.listing import Reading
from artiscope.support.files import StrPath, atomic

SOUND_RATE = 1000
_SAME_SECONDS = 2e-5
# Praat keeps only one of two points at the same time.
_APART_SECONDS = 2e-6


def write_praat_files(
    folder: StrPath, signals: Signals, segments: pd.DataFrame, gestures: pd.DataFrame, constrictions: list[Constriction]
) -> None:
    """For each recording with a gesture. The sound's channels are the point tiers' articulators, in their order."""
    import soundfile

    shown = _shown_signals(signals, gestures, constrictions)
    labels = segments[segments.end > segments.start].groupby("utterance")
    points = gestures.melt(["utterance", "token", "phone", "articulator"], LANDMARKS, "landmark", "time").dropna()
    points["mark"] = points.landmark + " " + points.phone + " " + points.token.str.split("_").str[-1]
    by_tier = dict(iter(points.sort_values("time", kind="stable").groupby(["utterance", "articulator"])))
    with atomic(folder) as scratch:
        scratch.mkdir()
        for name in gestures.utterance[gestures.articulator != ""].unique():
            take = signals.utterances.index(name)
            frames = shown.iloc[signals.span(take)].to_numpy()
            frame_times = (signals.first_frames[take] + np.arange(len(frames))) / FRAME_RATE
            times = np.arange(round(frame_times[-1] * SOUND_RATE) + 1) / SOUND_RATE
            sound = np.column_stack([np.interp(times, frame_times, channel, 0, 0) for channel in frames.T])
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(scratch / f"{name}.wav", sound, SOUND_RATE, "PCM_16")

            own = labels.get_group(name)
            tiers: list[IntervalTier | PointTier] = [
                IntervalTier("phones", list(map(Segment, own.start, own.end, own.phone)))
            ]
            for articulator in shown:
                tier = by_tier.get((name, articulator), points[:0])
                tiers.append(PointTier(articulator, _distinct(tier.time.to_numpy()), tier.mark))
            write_textgrid(scratch / f"{name}.TextGrid", len(times) / SOUND_RATE, tiers)


def _shown_signals(signals: Signals, gestures: pd.DataFrame, constrictions: list[Constriction]) -> pd.DataFrame:
    """For each articulator, the signal of its commonest phone, between -1 and 1. A gap is 0."""
    counts = gestures.phone.value_counts()
    commonest: dict[str, Constriction] = {}
    for own in sorted(constrictions, key=lambda each: -counts.get(each.phone, 0)):
        if own.articulator and own.phone in counts:
            commonest.setdefault(own.articulator, own)
    shown = pd.DataFrame({name: commonest[name].signal(signals) for name in sorted(commonest)})
    centred = shown - shown.median()
    return (0.99 * centred / centred.abs().max()).fillna(0)


def _distinct(times: np.ndarray) -> np.ndarray:
    steps = _APART_SECONDS * np.arange(len(times))
    return np.maximum.accumulate(times - steps) + steps


def with_corrections(gestures: pd.DataFrame, folder: StrPath | None, signals: Signals) -> pd.DataFrame:
    """Each tier in the folder's TextGrids replaces that articulator's landmarks in its recording."""
    if folder is None:
        return gestures.assign(corrected=False)
    found = gestures[list(LANDMARKS)].to_numpy()
    given = found.copy()
    by_utterance = gestures.groupby("utterance").indices
    for path, name in _paired_files(Path(folder), list(by_utterance)):
        own = gestures.iloc[by_utterance[name]]
        take = signals.utterances.index(name)
        span = (signals.first_frames[take] + np.array([0, np.diff(signals.bounds)[take] - 1])) / FRAME_RATE
        for rows, times in _read_landmarks(path, own, span):
            given[rows] = times
    is_same = (np.abs(given - found) < _SAME_SECONDS) | (np.isnan(given) & np.isnan(found))
    corrected = gestures.assign(**pd.DataFrame(np.where(is_same, found, given), gestures.index, LANDMARKS))
    corrected["corrected"] = ~is_same.all(axis=1)
    for half, (first, _, last) in HALVES.items():
        reasons = corrected[f"{half}_reason"].replace("", "removed in Praat")
        corrected[f"{half}_reason"] = reasons.mask(corrected[[first, last]].notna().all(axis=1), "")
    return without_unusable_halves(corrected)


def _paired_files(folder: Path, utterances: list[str]) -> Iterator[tuple[Path, str]]:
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
        yield path, name


def _read_landmarks(path: Path, gestures: pd.DataFrame, span: np.ndarray) -> Iterator[tuple[pd.Index, np.ndarray]]:
    """For each tier: the rows of its gestures, and their landmarks. `span` is the recording's first and last time."""
    tiers: dict[str, list[Segment]] = defaultdict(list)
    for name, points in read_point_tiers(path):
        tiers[name.strip().casefold()] += points
    if not tiers:
        raise FileError(path, "it has no point tier", "Correct a TextGrid that `gestures.praat` has written.")
    for name, points in tiers.items():
        own = gestures[gestures.articulator.str.casefold() == name]
        numbers = {f"{row.phone} {row.token.rpartition('_')[2]}": index for index, row in enumerate(own.itertuples())}
        times = np.full((len(own), len(LANDMARKS)), np.nan)
        for time, _, mark in points:
            landmark, _, token = " ".join(mark.split()).partition(" ")
            where = f"the point '{mark}' at {time:.3f} s in the tier {name.upper()}"
            if landmark.lower() not in LANDMARKS or token not in numbers:
                marks = [f"{landmark} {token}" for token in numbers for landmark in LANDMARKS]
                raise FileError(
                    path, f"{where} matches no landmark", f"{suggestion(mark, marks)} Correct or remove it."
                )
            cell = numbers[token], LANDMARKS.index(landmark.lower())
            if not np.isnan(times[cell]) or not span[0] <= time <= span[1]:
                raise FileError(path, f"{where} is there twice, or lies outside the tracks", "Move or remove it.")
            times[cell] = time
        for token, landmarks in zip(numbers, times, strict=True):
            # `maximum` is no bound of either half, and a moved target or release may pass it.
            in_order = pd.Series(landmarks, LANDMARKS).drop("maximum").dropna()
            if (in_order.diff() < -_SAME_SECONDS).any():
                problem = f"the landmarks of '{token}' in the tier {name.upper()} are out of order"
                raise FileError(path, problem, f"Put them in the order {', '.join(in_order.index)}.")
        yield own.index, times
