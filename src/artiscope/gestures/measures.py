"""What follows from the landmarks: each gesture's measures, the lags between gestures, and each phone's medians."""

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.gestures.constrictions import Constriction, places_of, with_breaks
from artiscope.gestures.landmarks import value_at, velocity_of
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES, LANDMARKS, OF_GESTURE, ORAL, VELIC

_LAG_KEYS = ["token", "other_token", "phone", "other_phone", "articulator", "other_articulator"]


def with_measures(gestures: pd.DataFrame, constrictions: list[Constriction], signals: Signals) -> pd.DataFrame:
    """They depend only on the landmarks' times and the signal, so corrected landmarks are measured alike."""
    heights = np.full((len(gestures), len(LANDMARKS)), np.nan)
    speeds = heights.copy()
    by_signal = gestures.groupby(["phone", "kind"]).indices
    for own in constrictions:
        if own.articulator and (rows := by_signal.get((own.phone, own.kind))) is not None:
            signal = with_breaks(own.signal(signals), signals)
            takes = signals.numbers(gestures.utterance.iloc[rows])
            places = places_of(signals, takes[:, None], gestures[list(LANDMARKS)].iloc[rows])
            heights[rows] = value_at(signal, places)
            speeds[rows] = value_at(velocity_of(signal), places)
    height, speed = (pd.DataFrame(each, gestures.index, LANDMARKS) for each in (heights, speeds))
    displacement = height.maximum - height.onset
    measures = pd.DataFrame(
        {
            "closing_duration": gestures.target - gestures.onset,
            "plateau_duration": gestures.release - gestures.target,
            "opening_duration": gestures.offset - gestures.release,
            "displacement": displacement,
            "peak_velocity": speed.closing_peak,
            "stiffness": speed.closing_peak / displacement.where(displacement > 0),
            "opening_displacement": height.maximum - height.offset,
            "opening_velocity": -speed.opening_peak,
        }
    )
    last = gestures.columns[gestures.columns.get_loc("closing_reason") :]
    return pd.concat([gestures.drop(columns=last), measures, gestures[last]], axis=1)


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


def token_measures(gestures: pd.DataFrame, lags: pd.DataFrame) -> pd.DataFrame:
    """Indexed by token: its oral gesture's measures, its lags to the next consonant, and its velum's lead."""
    oral = gestures[gestures.kind == ORAL].set_index("token")[["articulator", *GESTURE_MEASURES]]
    is_velic = lags.token == lags.other_token
    velum_lags = lags[is_velic].set_index("token").target_lag.rename("velum_lag")
    return oral.join([lags[~is_velic].set_index("token")[list(LAG_MEASURES)], velum_lags])


def measures_by_articulator(gestures: pd.DataFrame, lags: pd.DataFrame) -> pd.DataFrame:
    """A row for each token, and a column for each measure and articulator. A lag's are joined, as in TT-LA."""
    named = gestures[gestures.articulator != ""]
    pairs = lags.assign(articulator=lags.articulator + "-" + lags.other_articulator)
    tables = [
        table.pivot(index="token", columns="articulator", values=list(measures))
        for table, measures in ((named, GESTURE_MEASURES), (pairs, LAG_MEASURES))
    ]
    return pd.concat(tables, axis=1).astype(float).dropna(axis=1, how="all")


def with_gestures(tokens: pd.DataFrame, measures: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """`measures` are each speaker's, by token. A column of the user's keeps its name, if ours has the same."""
    measured = pd.concat(measures)
    measured = measured.rename(columns={name: name + OF_GESTURE for name in tokens.columns})
    return tokens.join(measured, on=["speaker", "token"])
