"""What follows from the landmarks: each gesture's measures, the lags between gestures, and each phone's medians."""

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.gestures.constrictions import Constriction, places_of, with_breaks
from artiscope.gestures.finding import with_speeds
from artiscope.gestures.landmarks import value_at, velocity_of
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES, LANDMARKS, ORAL, VELIC
from artiscope.gestures.settings import GestureSettings
from artiscope.gestures.tangential import Speed

_LAG_KEYS = ["token", "other_token", "phone", "other_phone", "articulator", "other_articulator"]


def with_measures(
    gestures: pd.DataFrame, constrictions: list[Constriction], signals: Signals, settings: GestureSettings
) -> pd.DataFrame:
    """They depend only on the landmarks' times and the signal, so corrected landmarks are measured alike."""
    measures = pd.DataFrame(np.nan, gestures.index, list(GESTURE_MEASURES))
    by_signal = gestures.groupby(["phone", "articulator"]).indices
    for own, speed in with_speeds(constrictions, signals, settings):
        if own.articulator and (rows := by_signal.get((own.phone, own.articulator))) is not None:
            takes = signals.numbers(gestures.utterance.iloc[rows])
            places = places_of(signals, takes[:, None], gestures[list(LANDMARKS)].iloc[rows])
            at = dict(zip(LANDMARKS, places.T, strict=True))
            sizes = _along_the_path(own, signals, at, speed) if speed else _along_the_line(own, signals, at)
            measures.loc[gestures.index[rows], list(sizes)] = np.column_stack(list(sizes.values()))
    measures["closing_duration"] = gestures.target - gestures.onset
    measures["plateau_duration"] = gestures.release - gestures.target
    measures["opening_duration"] = gestures.offset - gestures.release
    last = gestures.columns[gestures.columns.get_loc("closing_reason") :]
    return pd.concat([gestures.drop(columns=last), measures, gestures[last]], axis=1)


def _along_the_line(own: Constriction, signals: Signals, at: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    signal = with_breaks(own.signal(signals), signals)
    velocity = velocity_of(signal)
    height = value_at(signal, at["maximum"])
    displacement = height - value_at(signal, at["onset"])
    peak_velocity = value_at(velocity, at["closing_peak"])
    return {
        "displacement": displacement,
        "peak_velocity": peak_velocity,
        "stiffness": peak_velocity / np.where(displacement > 0, displacement, np.nan),
        "opening_displacement": height - value_at(signal, at["offset"]),
        "opening_velocity": -value_at(velocity, at["opening_peak"]),
    }


def _along_the_path(
    own: Constriction, signals: Signals, at: dict[str, np.ndarray], speed: Speed
) -> dict[str, np.ndarray]:
    path = with_breaks(own.path(signals), signals)

    def distance_from_maximum(landmark: str) -> np.ndarray:
        return np.linalg.norm([value_at(axis, at[landmark]) - value_at(axis, at["maximum"]) for axis in path.T], axis=0)

    peak_velocity = speed.at(at["closing_peak"])
    length = np.subtract(*speed.way_to(np.array([at["maximum"], at["onset"]])))
    return {
        "displacement": distance_from_maximum("onset"),
        "peak_velocity": peak_velocity,
        "stiffness": peak_velocity / np.where(length > 0, length, np.nan),
        "opening_displacement": distance_from_maximum("offset"),
        "opening_velocity": speed.at(at["opening_peak"]),
    }


def lag_table(gestures: pd.DataFrame, tokens: pd.DataFrame) -> pd.DataFrame:
    """Between two consonants in a row, and from a nasal's velum to its oral gesture. A lag is other minus first."""
    gestures = gestures[gestures.articulator != ""]
    oral = gestures[gestures.kind == ORAL]
    others = oral.add_prefix("other_")
    clusters = oral.assign(other_token=oral.token.map(tokens.set_index("token").next_token)).merge(others)
    nasals = gestures[gestures.kind == VELIC].assign(other_token=lambda own: own.token, release=np.nan).merge(others)
    pairs = pd.concat([clusters, nasals], ignore_index=True)
    return pairs[_LAG_KEYS].assign(
        plateau_lag=pairs.other_target - pairs.release,
        onset_lag=pairs.other_onset - pairs.onset,
        target_lag=pairs.other_target - pairs.target,
    )


def median_table(gestures: pd.DataFrame) -> pd.DataFrame:
    """For each phone's articulator. The landmarks are from the label's midpoint, and of whole gestures only."""
    gestures = gestures[gestures.articulator != ""]
    is_usable = gestures[["closing_reason", "opening_reason"]] == ""
    about_middle = gestures[["start", "end", *LANDMARKS]].sub((gestures.start + gestures.end) / 2, axis=0)
    keys = [gestures.phone, gestures.articulator, gestures.kind]
    counts = pd.DataFrame({"tokens": 1, "whole": is_usable.all(axis=1), "one_half": is_usable.sum(axis=1) == 1})
    medians = gestures[list(GESTURE_MEASURES)].join(about_middle.where(is_usable.all(axis=1), axis=0))
    return counts.groupby(keys).sum().join(medians.groupby(keys).median()).reset_index()


def median_lags(lags: pd.DataFrame) -> pd.DataFrame:
    """For each phone and its partner, the commonest first. A nasal's partner may be its own velum."""
    measured = lags.dropna(subset=list(LAG_MEASURES), how="all")
    pairs = measured.assign(is_velic=measured.token == measured.other_token).groupby(
        ["phone", "other_phone", "is_velic"]
    )
    medians = pairs[list(LAG_MEASURES)].median().assign(tokens=pairs.size()).reset_index()
    return medians.sort_values("tokens", ascending=False, kind="stable")
