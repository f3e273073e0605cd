"""Derived channels: distances between sensors, and sensors with the jaw's position taken away."""

from dataclasses import replace

import numpy as np

from artiscope.ema.settings import Derived, Jaw, SamplingSettings
from artiscope.ema.signals import Signals
from artiscope.english import listing, suggestion
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel, names_of, sensors_of

# A distance hardly changes with a coordinate that lies nearly across it: one whose cosine is less than this.
_LEAST_COSINE = 0.4


def with_derived(signals: Signals, settings: SamplingSettings) -> Signals:
    """Distances are taken first, so that they are between the sensors' real places."""
    for name, derived in settings.derived.items():
        if derived.distance:
            signals = _with_distance(signals, name, derived)
        else:
            replaced = _channels_meant(signals, derived.replaces, f"derived.{name}.replaces")
            signals = signals.replacing(replaced, name)
    names = [name.casefold() for name in names_of(signals.channels)]
    if twice := [name for name in settings.derived if names.count(name.casefold()) > 1]:
        raise ArtiscopeError(f"`derived.{twice[0]}` has the name of another channel. Rename it.")
    return _without_jaw(signals, settings.jaw) if settings.jaw else signals


def _with_distance(signals: Signals, name: str, derived: Derived) -> Signals:
    first, second = (_columns_of(signals, sensor, f"derived.{name}.distance") for sensor in derived.distance)
    if first == second:
        raise ArtiscopeError(f"`derived.{name}.distance` names one sensor twice. Give two.")
    lines = signals.values[:, second] - signals.values[:, first]
    distances = np.linalg.norm(lines, axis=1)

    # Beside all its sources a distance says nothing new, and makes every divergence huge. So it replaces one.
    cosines = np.nanmedian(np.abs(lines) / distances[:, None].clip(1e-9), axis=0)
    axes = [axis for axis in np.argsort(-cosines) if cosines[axis] >= _LEAST_COSINE]
    sources = [signals.channels[columns[axis]].name for axis in axes for columns in (second, first)]
    free = [source for source in sources if source not in signals.replaced]
    replaced = _channels_meant(signals, derived.replaces, f"derived.{name}.replaces") or free[:1]
    if not set(replaced) & set(free):
        advice = f"Put one of {listing(free)} in its `replaces`." if free else "Remove it, or another distance."
        raise ArtiscopeError(f"`derived.{name}` could be worked out from the channels that stay beside it. {advice}")
    values = np.column_stack([signals.values, distances])
    return replace(signals, channels=[*signals.channels, Channel(name)], values=values).replacing(replaced, name)


def _without_jaw(signals: Signals, jaw: Jaw) -> Signals:
    jaw_columns = _columns_of(signals, jaw.sensor, "jaw.sensor")
    values = signals.values.copy()
    for sensor in jaw.remove_from:
        columns = _columns_of(signals, sensor, "jaw.remove_from")
        if columns == jaw_columns:
            raise ArtiscopeError(f"`jaw.remove_from` has the jaw's own sensor, {sensor}. Take it out.")
        values[:, columns] = signals.values[:, columns] - signals.values[:, jaw_columns]
    return replace(signals, values=values)


def _columns_of(signals: Signals, sensor: str, key: str) -> list[int]:
    columns = [index for index, each in enumerate(signals.channels) if each.sensor.casefold() == sensor.casefold()]
    if not columns or not sensor:
        hint = suggestion(sensor, sensors_of(signals.channels))
        raise ArtiscopeError(f"`{key}` has '{sensor}', which is no sensor of this speaker. {hint}")
    return columns


def _channels_meant(signals: Signals, names: list[str], key: str) -> list[str]:
    """A sensor stands for all its coordinates."""
    coordinates = [channel for channel in signals.channels if channel.sensor]
    meant = []
    for name in names:
        own = [each.name for each in coordinates if name.casefold() in (each.name.casefold(), each.sensor.casefold())]
        if not own:
            hint = suggestion(name, names_of(coordinates))
            raise ArtiscopeError(f"`{key}` has '{name}', which is no coordinate of this speaker's sensors. {hint}")
        meant += own
    return meant
