"""What the model of placement found, as a table and in words."""

import numpy as np
import pandas as pd

from artiscope.checks.placement import FEWEST_STRETCHES
from artiscope.checks.shifts import large_steps
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.units import unit_table
from artiscope.english import listing
from artiscope.phonetics.channels import names_of

_MOST_STEPS_NAMED = 6
_ORDERS = {
    "names": "The order of recording was assumed to be that of the files' names",
    "numbers": "The order of recording was assumed to be that of the numbers at the end of the files' names",
}


def sensor_means(frames: Frames, placement: Placement) -> pd.DataFrame:
    """For each unit and channel before correction: its `mean`, its `place` given what was said, and the `trend`."""
    units = np.repeat(np.arange(len(placement.places)), np.diff(placement.unit_bounds))
    means = pd.DataFrame(frames.by_channel, copy=False).groupby(units).mean().to_numpy()
    usual = np.nanmean(means - placement.offsets, axis=0)
    utterances = unit_table(frames, placement.unit_bounds).utterance.to_numpy()
    table = pd.DataFrame(
        {
            "utterance": np.repeat(utterances, len(frames.channels)),
            "unit": np.repeat(np.arange(len(means)) + 1, len(frames.channels)),
            "order": np.repeat(placement.places + 1, len(frames.channels)),
            "channel": names_of(frames.channels) * len(means),
            "mean": means.ravel(),
            "trend": (usual + placement.offsets).ravel(),
            "place": (usual + placement.measured).ravel(),
        }
    )
    return table.sort_values("order", kind="stable")


def drift_sentences(frames: Frames, placement: Placement, *, is_corrected: bool) -> dict[str, str]:
    """How far the sensors moved, what was done about it, and what was assumed. Each is under its own gist."""
    if placement.outcome == "too few":
        text = f"Drift was neither measured nor corrected: that takes {FEWEST_STRETCHES} recordings."
        return {"drift not measured": text}
    done = "removed" if is_corrected else "not corrected"
    outcome = f"this was {done}{'' if is_corrected else ', as the config says'}"
    sentences = {}
    if not frames.sensors:
        sentences[f"drift {done}"] = f"The channels' change over the session was modelled, and {outcome}."
    elif placement.outcome == "fitted" or placement.offsets.any():
        ranges = np.linalg.norm(np.ptp(by_sensor(placement.offsets, frames), axis=0), axis=1)
        sentences[f"{ranges.max():.1f} mm of drift {done}"] = (
            f"The sensors moved by up to {ranges.max():.1f} mm ({frames.sensors[ranges.argmax()]}) over the session"
            f"{_steps(frames, placement)}; {outcome}."
        )
    if placement.outcome == "steps only":
        sentences["slow drift left in"] = (
            "The words were recorded in blocks without a carrier phrase, so slow drift, and a step between two words, "
            "cannot be told from them and stay in."
        )
    if order := _ORDERS.get(placement.order_source):
        sentences["order of recording assumed"] = f"{order}; if it is not, add `order` to the metadata."
    return sentences


def _steps(frames: Frames, placement: Placement) -> str:
    in_order = placement.places.argsort()
    trend = by_sensor(placement.offsets[in_order], frames)
    utterances = unit_table(frames, placement.unit_bounds).utterance.to_numpy()[in_order]
    steps = [
        f"{step.size:.1f} mm at {utterances[step.place]} ({listing(np.array(frames.sensors)[step.sensors])})"
        for step in large_steps(trend)
    ]
    return f", with steps of {listing(steps, _MOST_STEPS_NAMED)}" if steps else ""


def by_sensor(values: np.ndarray, frames: Frames) -> np.ndarray:
    """(units, channels) as (units, sensors, axes), without the channels that are no coordinates."""
    return values[:, : frames.positions[0].size].reshape(len(values), *frames.positions.shape[1:])
