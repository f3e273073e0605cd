"""The settings that a speaker's frames and samples depend on."""

from typing import Any

from artiscope.ema.settings import Grand, Speaker, TrackSettings
from artiscope.support.settings import WholeConfig


def track_settings(speaker: Speaker) -> dict[str, Any]:
    """Of the derived channels, only columns are read from the tracks."""
    settings = speaker.part(TrackSettings)
    columns = {name: each for name, each in settings["derived"].items() if each["column"]}
    return settings | {"derived": columns}


def grand_of(config: WholeConfig, speaker: Speaker) -> Grand:
    """The speaker's own choice of grand distribution, or else the study's."""
    return speaker.grand or config.roles.grand
