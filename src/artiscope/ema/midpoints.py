"""One position for each phone token."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import usable_speech
from artiscope.ema.cleaning import without_faults
from artiscope.ema.derivation import with_derived
from artiscope.ema.drift import drift_sentence, sensor_means, without_drift
from artiscope.ema.frames import Frames
from artiscope.ema.grand_choice import choose_grand, is_labelled_throughout
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Grand, SamplingSettings
from artiscope.ema.signals import Signals
from artiscope.ema.units import unit_bounds
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import names_of, sensors_of

TOKEN_COLUMNS = ["utterance", "phone", "start", "end"]
_OUTLIERS_LISTED = 50


@dataclass(frozen=True)
class Midpoints:
    table: pd.DataFrame  # TOKEN_COLUMNS, then the channels
    dropped: pd.DataFrame
    sensor_means: pd.DataFrame
    outliers: pd.DataFrame
    signals: Signals
    samples: Samples
    sensor_samples: Samples  # with the sensors where they really are, even if the jaw is removed from `samples`
    grand: Grand  # never auto
    is_labelled_throughout: bool


def sample_midpoints(
    frames: Frames,
    segments: pd.DataFrame,
    findings: pd.DataFrame,
    phone_order: list[str],
    settings: SamplingSettings,
    grand: Grand,
    ledger: Ledger,
) -> Midpoints:
    """Read each token at the sampling point of the cleaned signals. One that has no position gets a reason."""
    tokens = segments[segments.kind != "silence"]
    tokens = tokens[tokens.utterance.isin(set(frames.utterances) - ledger.excluded.keys())].copy()
    if tokens.empty:
        raise ledger.nothing_usable("After the quality checks")
    times = (tokens.start + settings.sampling_point * (tokens.end - tokens.start)).to_numpy()
    before_checks, inside = frames.sample(frames.numbers(tokens.utterance), times)
    frames = without_faults(frames, findings.itertuples())
    grand = choose_grand(grand, frames, usable_speech(tokens), ledger)
    measured = Signals.of(frames, unit_bounds(frames, segments))
    means = sensor_means(measured, settings.drift_window)
    if settings.drift_correction:
        measured = without_drift(measured, means)
    try:
        signals = with_derived(measured, settings)
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the config, under '{ledger.subject}': {error}") from None

    positions = signals.at(tokens, settings.sampling_point)
    tokens["reason"] = np.select(
        [tokens.reason != "", ~inside, np.isnan(before_checks).any(axis=1), np.isnan(positions).any(axis=1)],
        [tokens.reason, "outside the recording", "inside a sensor gap", "inside a stretch cut by the checks"],
        "",
    )
    used = (tokens.reason == "").to_numpy()
    try:
        samples = _samples(signals, tokens[used], phone_order, settings.sampling_point, grand)
    except ArtiscopeError as error:
        counts = "".join(f" {count} tokens: {reason}." for reason, count in tokens.reason[~used].value_counts().items())
        raise ArtiscopeError(f"Speaker '{ledger.subject}': {error}{counts}") from None
    sensor_samples = samples
    if settings.jaw:
        sensor_samples = _samples(measured, tokens[used], phone_order, settings.sampling_point, grand)
    channels = pd.DataFrame(positions[used], columns=names_of(signals.channels), index=tokens.index[used])
    require_free_names(channels.columns, TOKEN_COLUMNS, ledger.subject)
    table = tokens.loc[used, TOKEN_COLUMNS].join(channels)
    return Midpoints(
        table=table,
        dropped=tokens.loc[~used, [*TOKEN_COLUMNS, "reason"]],
        sensor_means=means,
        outliers=_outliers(table, channels, times[used]),
        signals=signals,
        samples=samples,
        sensor_samples=sensor_samples,
        grand=grand,
        is_labelled_throughout=is_labelled_throughout(frames, segments),
    )


def sampling_summary(midpoints: Midpoints, settings: SamplingSettings) -> dict[str, Any]:
    """What later steps and the report need to know of how the tokens were sampled."""
    signals = midpoints.signals
    distances = [name for name, derived in settings.derived.items() if derived.distance]
    return {
        "grand": midpoints.grand,
        "drift": drift_sentence(midpoints.sensor_means, signals.channels, is_corrected=settings.drift_correction),
        "channels": names_of(signals.channels),
        "sensors": sensors_of(signals.channels),
        "utterances": midpoints.table.utterance.nunique(),
        "columns": [each.name for each in signals.channels if not each.sensor and each.name not in distances],
        "replaced": dict(zip(signals.replaced, signals.stand_ins, strict=True)),
        "is_labelled_throughout": midpoints.is_labelled_throughout,
        "is_cut_into_units": len(signals.unit_bounds) > len(signals.bounds),
    }


def require_free_names(channels: Iterable[str], columns: Iterable[str], subject: str) -> None:
    """Stop if a channel has the name of one of a table's other columns."""
    if taken := sorted(set(channels) & set(columns)):
        raise ArtiscopeError(
            f"Speaker '{subject}' has a channel called {taken[0]}, which is also a column of the token tables. Give "
            "it another name with `derived`."
        )


def _samples(signals: Signals, tokens: pd.DataFrame, phone_order: list[str], point: float, grand: Grand) -> Samples:
    positions = signals.at(tokens, point)
    units = signals.units_of(tokens)
    samples = Samples.of(positions, tokens.phone, signals.channels, units, phone_order, tokens.token, signals.replaced)
    return samples.with_frames(signals.values, signals.frame_units) if grand == "all_frames" else samples


def _outliers(table: pd.DataFrame, channels: pd.DataFrame, times: np.ndarray) -> pd.DataFrame:
    """The tokens furthest from their phone's median on any channel, in within-phone standard deviations."""
    offsets = (channels - channels.groupby(table.phone).transform("median")).to_numpy()
    z = np.abs(offsets) / offsets.std(axis=0).clip(1e-9)
    worst = z.argmax(axis=1)
    return (
        table[["utterance", "phone"]]
        .assign(time=times, channel=channels.columns[worst], offset=offsets[np.arange(len(z)), worst], z=z.max(axis=1))
        .nlargest(_OUTLIERS_LISTED, "z")
    )
