"""From a session to each unit's offset, with the odd takes kept out of the fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.checks.placement import FEWEST_STRETCHES
from artiscope.checks.session import Session
from artiscope.checks.shifts import stray_distances, stray_limit
from artiscope.ema.cleaning import as_session
from artiscope.ema.frames import Frames
from artiscope.ema.placement.model import BLOCKED, MIXED, Fitted, Model
from artiscope.ema.placement.schedule import Schedule
from artiscope.ema.placement.witnesses import Witnesses, witnesses_of, word_blocks
from artiscope.ema.units import unit_bounds
from artiscope.support.arrays import ArrayFile

LEAST_STEP_MM = 1.5
_LEAST_STEP_SD = 0.5  # for a channel that is not in mm
_FEWEST_BESIDE_A_STEP = 3
_SESSION_ROUNDS = 20


@dataclass(frozen=True)
class Placement(ArrayFile):
    """Arrays are (units, channels), in the order of the frames, unless they say otherwise."""

    outcome: str  # "fitted", "steps only" for a word list in blocks, or "too few"
    order_source: str  # as in `Schedule`
    ranks: np.ndarray  # (utterances,), in the order of recording
    session_shifts: np.ndarray  # (utterances, channels): how far the config's `sessions` lie from the first
    unit_bounds: np.ndarray
    places: np.ndarray  # (units,), in the order of recording
    offsets: np.ndarray  # drift and steps, about their mean
    measured: np.ndarray  # the same as each unit alone shows it; NaN if it has no token
    series_offsets: np.ndarray  # what is left between takes whose order is unknown

    def applied(self, frames: Frames, *, corrects_drift: bool) -> Frames:
        """The frames with every session moved to where the first lies, and perhaps without the offsets."""
        values = frames.by_channel - self.session_shifts[frames.owners]
        if corrects_drift:
            values -= np.repeat(self.offsets, np.diff(self.unit_bounds), axis=0)
        return frames.with_values(values)


def fit_placement(
    frames: Frames, tokens: pd.DataFrame, schedule: Schedule, sessions: np.ndarray, window: int
) -> Placement:
    """`frames` are NaN where they are known to be faulty. `sessions` numbers each take's, as the config gives them."""
    bounds = unit_bounds(frames, tokens)
    shifts = _session_shifts(as_session(frames, tokens), sessions)
    session = as_session(frames.with_values(frames.by_channel - shifts[frames.owners]), tokens, bounds)
    takes = session.stretches.take_number.to_numpy()
    places = schedule.ranks[takes].argsort(kind="stable").argsort()
    offsets = np.zeros((len(takes), len(frames.channels)))
    measured = offsets + np.nan
    outcome = "too few"
    if session.speech.stretch.nunique() >= FEWEST_STRETCHES:
        inside_blocks = word_blocks(session, places)
        witnesses = witnesses_of(session, places, schedule.conditions[takes], by_word=inside_blocks is not None)
        fitted = _fit_without_strays(witnesses, frames, len(places), window, inside_blocks, stray_limit(session))
        # Before the first token and after the last, nothing is known of the curve.
        offsets = fitted.trend[places.clip(witnesses.places.min(), witnesses.places.max())]
        measured = fitted.measured[places]
        outcome = "fitted" if inside_blocks is None else "steps only"

    # Which series came first is unknown, so whatever tells them apart stays.
    in_use = pd.DataFrame(offsets).where(np.isfinite(measured))
    centres = in_use.groupby(schedule.series[takes]).transform("mean").fillna(0).to_numpy()
    return Placement(
        outcome=outcome,
        order_source=schedule.source,
        ranks=schedule.ranks,
        session_shifts=shifts,
        unit_bounds=bounds,
        places=places,
        offsets=offsets - centres,
        measured=measured - centres,
        series_offsets=centres - centres[0],
    )


def _fit_without_strays(
    witnesses: Witnesses, frames: Frames, places: int, window: int, inside_blocks: np.ndarray | None, stray_mm: float
) -> Fitted:
    axes = frames.positions.shape[2]
    sensors = np.arange(len(frames.sensors) * axes).reshape(-1, axes).tolist()
    columns = list(range(len(sensors) * axes, len(frames.channels)))
    groups = [*sensors, *([column] for column in columns)]
    least_steps = [LEAST_STEP_MM] * len(sensors) + list(_LEAST_STEP_SD * witnesses.values[:, columns].std(axis=0))
    # One odd take at either end of the session is no sign that a sensor has moved.
    may_step = np.zeros(places, bool)
    may_step[_FEWEST_BESIDE_A_STEP : places - _FEWEST_BESIDE_A_STEP + 1] = True
    if inside_blocks is not None:
        may_step &= inside_blocks

    def fitted_to(own: Witnesses) -> Fitted:
        model = Model(own, places, window, MIXED) if inside_blocks is None else Model(own, places, None, BLOCKED)
        return model.fit(own.values - own.values.mean(axis=0), groups, least_steps, may_step)

    first = fitted_to(witnesses)
    by_sensor = first.measured[:, : len(sensors) * axes].reshape(places, len(sensors), axes)
    is_astray = stray_distances(by_sensor, stray_mm).sum(axis=1) > 0
    kept = witnesses.only(~is_astray[witnesses.places])
    if not is_astray.any() or len(np.unique(kept.places)) < FEWEST_STRETCHES:
        return first
    second = fitted_to(kept)
    zero = np.nanmedian((first.measured - second.measured)[~is_astray], axis=0)
    return Fitted(second.trend, np.where(is_astray[:, None], first.measured - zero, second.measured))


def _session_shifts(session: Session, sessions: np.ndarray) -> np.ndarray:
    """(takes, channels): how far each take's session lies from the first, once the phones are allowed for."""
    speech = session.speech
    if not sessions.any() or speech.empty:
        return np.zeros((len(sessions), session.values.shape[1]))
    of_token = sessions[speech.take_number]
    positions = pd.DataFrame(session.speech_values)
    shifts = pd.DataFrame(0.0, np.unique(of_token), positions.columns)
    for _ in range(_SESSION_ROUNDS):
        usual = (positions - shifts.loc[of_token].to_numpy()).groupby(speech.phone.to_numpy()).transform("mean")
        shifts = (positions - usual).groupby(of_token).mean()
    return (shifts - shifts.iloc[0]).reindex(sessions, fill_value=0).to_numpy()
