"""Whose phones are drawn for a paper."""

from artiscope.studies.phones.outputs import PHONE_FIGURES
from artiscope.support.outputs import Keys
from artiscope.support.settings import WholeConfig


def is_wanted(config: WholeConfig, pattern: str, keys: Keys) -> bool:
    """Figures are drawn only of the `example_phones`."""
    return pattern != PHONE_FIGURES or any(
        each.example_phones for each in config.speakers if each.name == keys["speaker"]
    )
