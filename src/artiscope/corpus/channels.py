"""Whose microphone each channel of a recording is."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from artiscope.errors import FileError
from artiscope.formats.audio import POWER_SECONDS, channel_powers, unclear_channel_error
from artiscope.formats.records import Segment

# In their own channel, a speaker stands out from the others by so much more than in any other channel.
_CLEARLY_OWN_DB = 6
# A channel in which they are so much fainter than in another holds only noise, or the room.
_FAINT_DB = 15


def own_channels(
    path: Path, turns: Mapping[str, list[Segment]], analysed: Collection[str], given: int | None
) -> dict[str, int | None]:
    """The channel of each speaker who is `analysed`, counted from 1. `turns` has the speech of all who are labelled."""
    if (given and len(turns) < 2) or (powers := channel_powers(path)) is None:
        return dict.fromkeys(analysed, given)
    found = _by_level(powers, turns)
    for speaker in analysed:
        if not given and speaker not in found:
            raise unclear_channel_error(path, powers.shape[1])
        if given and found.get(speaker, given) != given:
            raise FileError(
                path,
                f"{speaker or 'its speaker'} is heard in channel {found[speaker]}, and only faintly in channel {given}",
                "Remove `audio_channel`, so that each speaker is measured in their own.",
            )
    return {speaker: given or found[speaker] for speaker in analysed}


def _by_level(powers: np.ndarray, turns: Mapping[str, list[Segment]]) -> dict[str, int]:
    """Only for those who clearly have one. Gains may differ, so a channel is judged by who is loudest in it."""
    speaks = np.zeros((len(turns), len(powers)), bool)
    for own, segments in zip(speaks, turns.values(), strict=True):
        for start, end, _ in segments:
            own[max(round(start / POWER_SECONDS), 0) : max(round(min(end / POWER_SECONDS, len(own))), 0)] = True
    speaks &= speaks.sum(axis=0) == 1
    levels = {
        name: 10 * np.log10(powers[own].mean(axis=0) + 1e-20)
        for name, own in zip(turns, speaks, strict=True)
        if own.any()
    }
    found = {}
    for name, own in levels.items() if len(levels) > 1 else ():
        lead = own - np.max([other for other_name, other in levels.items() if other_name != name], axis=0)
        second, best = np.argsort(lead)[-2:]
        if lead[best] - lead[second] >= _CLEARLY_OWN_DB and own[best] > own.max() - _FAINT_DB:
            found[name] = int(best) + 1
    return found
