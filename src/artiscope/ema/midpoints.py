"""One position for each phone token."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.channels import names_of
from artiscope.config import Grand, SamplingSettings
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import usable_speech
from artiscope.ema.cleaning import utterance_indices, without_faults
from artiscope.ema.drift import sensor_means, without_drift
from artiscope.ema.frames import Frames
from artiscope.ema.grand_choice import choose_grand
from artiscope.errors import ArtiscopeError
from artiscope.roles.samples import Samples

TOKEN_COLUMNS = ["utterance", "phone", "start", "end"]
_OUTLIERS_LISTED = 50


@dataclass(frozen=True)
class Midpoints:
    table: pd.DataFrame  # TOKEN_COLUMNS, then the channels
    dropped: pd.DataFrame
    sensor_means: pd.DataFrame
    outliers: pd.DataFrame
    samples: Samples
    grand: Grand  # never auto


def sample_midpoints(
    frames: Frames,
    tokens: pd.DataFrame,
    findings: pd.DataFrame,
    phone_order: list[str],
    settings: SamplingSettings,
    grand: Grand,
    ledger: Ledger,
) -> Midpoints:
    tokens = tokens[tokens.kind != "silence"]
    tokens = tokens[tokens.utterance.isin(set(frames.utterances) - ledger.excluded.keys())].copy()
    if tokens.empty:
        raise ledger.nothing_usable("After the quality checks")
    utterances = utterance_indices(frames, tokens)
    times = (tokens.start + settings.sampling_point * (tokens.end - tokens.start)).to_numpy()
    before_checks, inside = frames.sample(utterances, times)
    frames = without_faults(frames, findings.itertuples())
    means = sensor_means(frames, settings.drift_window)
    grand = choose_grand(grand, frames, usable_speech(tokens), ledger)
    if settings.drift_correction:
        frames = without_drift(frames, means)
    positions, _ = frames.sample(utterances, times)
    tokens["reason"] = np.select(
        [tokens.reason != "", ~inside, np.isnan(before_checks).any(axis=1), np.isnan(positions).any(axis=1)],
        [tokens.reason, "outside the recording", "inside a sensor gap", "inside a stretch cut by the checks"],
        "",
    )
    used = (tokens.reason == "").to_numpy()
    channels = pd.DataFrame(positions[used], columns=names_of(frames.channels), index=tokens.index[used])
    table = tokens.loc[used, TOKEN_COLUMNS].join(channels)
    try:
        samples = Samples.of(
            positions[used], table.phone, frames.channels, utterances[used], phone_order, tokens.token[used]
        )
    except ArtiscopeError as error:
        counts = "".join(f" {count} tokens: {reason}." for reason, count in tokens.reason[~used].value_counts().items())
        raise ArtiscopeError(f"Speaker '{ledger.subject}': {error}{counts}") from None
    if grand == "all_frames":
        samples = samples.with_frames(frames.by_channel, frames.owners)
    return Midpoints(
        table,
        tokens.loc[~used, [*TOKEN_COLUMNS, "reason"]],
        means,
        _outliers(table, channels, times[used]),
        samples,
        grand,
    )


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


def phone_inventory(phones: pd.DataFrame, samples: Samples, grand: Grand) -> pd.DataFrame:
    """The phone table with each phone's tokens and its percentage of the grand distribution."""
    tokens = pd.Series(np.diff(samples.bounds), index=samples.phones)
    share = {"tokens": 100 * tokens / tokens.sum(), "balanced": 100 / len(tokens) + 0 * tokens}.get(
        grand, tokens * np.nan
    )
    present = phones[phones.phone.isin(samples.phones)].drop(columns="is_stated")
    return present.assign(tokens=present.phone.map(tokens), grand_share=present.phone.map(share))
