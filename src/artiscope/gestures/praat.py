"""Landmarks as Praat's TextGrids, and the signals as sound files to see them against.

Each articulator has a point tier. A point's mark is the landmark, the phone and the token's number: `target k 12`.
The last tier says in which articulators each token's gestures were looked for.
"""

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.formats.records import Segment
from artiscope.formats.textgrid_writer import IntervalTier, PointTier, write_textgrid
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.names import LANDMARKS
from artiscope.support.files import StrPath, atomic

SOUND_RATE = 1000
PHONE_TIER = "phones"
SEARCHED_TIER = "searched"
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
    searched = gestures.groupby("token").articulator.agg(" ".join)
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
                IntervalTier(PHONE_TIER, list(map(Segment, own.start, own.end, own.phone)))
            ]
            for articulator in shown:
                tier = by_tier.get((name, articulator), points[:0])
                tiers.append(PointTier(articulator, _distinct(tier.time.to_numpy()), tier.mark))
            articulators = own.token.map(searched).fillna("")
            tiers.append(IntervalTier(SEARCHED_TIER, list(map(Segment, own.start, own.end, articulators))))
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
