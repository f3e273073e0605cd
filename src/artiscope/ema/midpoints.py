"""One position for each phone token."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.ema.cleaning import as_session, without_faults
from artiscope.ema.contours import contour_signals, mean_contours
from artiscope.ema.derivation import with_derived
from artiscope.ema.frames import Frames
from artiscope.ema.grand_choice import GrandChoice, choose_grand
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.placement.summary import drift_sentences, sensor_means
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Grand, SamplingSettings
from artiscope.ema.signals import Signals
from artiscope.ema.speech import is_labelled_throughout
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel, names_of, sensors_of

TOKEN_COLUMNS = ["utterance", "phone", "start", "end"]
_OUTLIERS_LISTED = 50


@dataclass(frozen=True)
class Midpoints:
    table: pd.DataFrame  # TOKEN_COLUMNS, then the channels
    dropped: pd.DataFrame
    sensor_means: pd.DataFrame
    outliers: pd.DataFrame
    signals: Signals
    recorded: Signals  # the same, with the sensors' drift and each session's own place left in
    all_samples: Samples
    samples: Samples  # those for the roles: without a carrier phrase's spare repetitions
    sensor_samples: Samples  # with the sensors where they really are, even if the jaw is removed from `samples`
    grand: str  # a key of `grand_choice.KINDS`
    placement: Placement
    drift: dict[str, str]  # sentences, each under its gist
    is_labelled_throughout: bool
    contours: Signals  # as recorded
    points: list[str]  # in ultrasound, where each sensor is


def sample_midpoints(
    frames: Frames,
    placement: Placement,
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
    means = sensor_means(placement.applied(frames, corrects_drift=False), placement)
    recorded = Signals.of(frames, placement.unit_bounds)
    contours = contour_signals(frames, placement.unit_bounds)
    frames = placement.applied(frames, corrects_drift=settings.drift_correction)
    measured = Signals.of(frames, placement.unit_bounds)
    session = as_session(frames, segments, placement.unit_bounds)
    try:
        signals = with_derived(measured, settings)
        recorded = with_derived(recorded, settings)
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the config, under '{ledger.subject}': {error}") from None

    positions = signals.at(tokens, settings.sampling_point)
    tokens["reason"] = np.select(
        [tokens.reason != "", ~inside, np.isnan(before_checks).any(axis=1), np.isnan(positions).any(axis=1)],
        [tokens.reason, "outside the recording", "inside a sensor gap", "inside a stretch cut by the checks"],
        "",
    )
    used = (tokens.reason == "").to_numpy()
    if not used.any():
        raise ledger.nothing_usable("After the quality checks")
    choice = choose_grand(grand, session, measured, settings.sampling_point, ledger)
    for_roles = tokens[used & ~tokens.token.isin(choice.spare)]
    try:
        samples = _samples(signals, for_roles, phone_order, settings.sampling_point, choice)
    except ArtiscopeError as error:
        counts = "".join(f" {count} tokens: {reason}." for reason, count in tokens.reason[~used].value_counts().items())
        raise ArtiscopeError(f"Speaker '{ledger.subject}': {error}{counts}") from None
    all_samples = sensor_samples = samples
    if choice.spare:
        all_samples = _samples(signals, tokens[used], phone_order, settings.sampling_point, choice)
    if settings.jaw:
        sensor_samples = _samples(measured, for_roles, phone_order, settings.sampling_point, choice)
    channels = pd.DataFrame(positions[used], columns=names_of(signals.channels), index=tokens.index[used])
    require_free_names(channels.columns, TOKEN_COLUMNS, ledger.subject)
    table = tokens.loc[used, TOKEN_COLUMNS].join(channels)
    return Midpoints(
        table=table,
        dropped=tokens.loc[~used, [*TOKEN_COLUMNS, "reason"]],
        sensor_means=means,
        outliers=_outliers(tokens[used], channels, times[used]),
        signals=signals,
        recorded=recorded,
        all_samples=all_samples,
        samples=samples,
        sensor_samples=sensor_samples,
        grand=choice.kind,
        placement=placement,
        drift=drift_sentences(frames, placement, is_corrected=settings.drift_correction),
        is_labelled_throughout=is_labelled_throughout(session),
        contours=contours,
        points=frames.points,
    )


def sampling_summary(midpoints: Midpoints, settings: SamplingSettings) -> dict[str, Any]:
    """What later steps and the report need to know of how the tokens were sampled."""
    signals = midpoints.signals
    distances = [name for name, derived in settings.derived.items() if derived.distance]
    return {
        "grand": midpoints.grand,
        "point": settings.sampling_point,
        "drift": midpoints.drift,
        "is_corrected": settings.drift_correction,
        "placement": midpoints.placement.outcome,
        "order": midpoints.placement.order_source,
        "channels": names_of(signals.channels),
        "sensors": sensors_of(signals.channels),
        "points": dict(zip(sensors_of(signals.channels), midpoints.points, strict=False)),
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


def _samples(
    signals: Signals, tokens: pd.DataFrame, phone_order: list[str], point: float, grand: GrandChoice
) -> Samples:
    positions = signals.at(tokens, point)
    units = signals.units_of(tokens)
    samples = Samples.of(positions, tokens.phone, signals.channels, units, phone_order, tokens.token, signals.replaced)
    return samples.with_pool(signals, grand.rows, grand.weights)


def _outliers(table: pd.DataFrame, channels: pd.DataFrame, times: np.ndarray) -> pd.DataFrame:
    """The tokens furthest from their phone's median on any channel, in within-phone standard deviations."""
    offsets = (channels - channels.groupby(table.phone).transform("median")).to_numpy()
    z = np.abs(offsets) / offsets.std(axis=0).clip(1e-9)
    worst = z.argmax(axis=1)
    return (
        table[["utterance", "phone"]]
        .assign(time=times, channel=channels.columns[worst], offset=offsets[np.arange(len(z)), worst], z=z.max(axis=1))
        .assign(token=table.token)
        .nlargest(_OUTLIERS_LISTED, "z")
    )


def phone_inventory(phones: pd.DataFrame, midpoints: Midpoints) -> pd.DataFrame:
    """The phone table with each phone's tokens and its percentage of the grand distribution."""
    samples = midpoints.samples
    tokens = pd.Series(np.diff(samples.bounds), index=samples.phones)
    shares = {"tokens": 100 * tokens / tokens.sum(), "balanced": 100 / len(tokens) + 0 * tokens}
    share = shares.get(midpoints.grand, tokens * np.nan)
    present = phones[phones.phone.isin(samples.phones)].drop(columns="is_stated")
    if "critical" in present:
        present["critical"] = [_expected(row.phone, row.critical, midpoints.signals) for row in present.itertuples()]
    return present.assign(tokens=present.phone.map(tokens), grand_share=present.phone.map(share))


def _expected(phone: str, critical: str, signals: Signals) -> str:
    """Where the table expects a coordinate that is replaced, it also expects the channel that replaces it."""
    known = [name.casefold() for name in names_of(signals.channels)]
    stand_ins = dict(zip(map(str.casefold, signals.replaced), signals.stand_ins, strict=True))
    expected = []
    for name in critical.split():
        if not Channel.named(name).axis and name.casefold() not in known:
            raise ArtiscopeError(
                f"In the `phones` table, '{name}', for '{phone}', is not a channel. Write sensor and axis, as in TTy, "
                "or the name of a derived channel."
            )
        expected += [name, stand_ins.get(name.casefold(), name)]
    return " ".join(dict.fromkeys(expected))


def contour_table(midpoints: Midpoints, point: float) -> pd.DataFrame:
    """Each phone's mean outline, and without a phone that of all tokens."""
    tokens = pd.concat([midpoints.table, midpoints.table.assign(phone="")])
    return mean_contours(midpoints.contours, tokens, ["phone"], point)
