"""When there is a table of tokens."""

from artiscope.support.outputs import Keys
from artiscope.support.settings import WholeConfig


def is_wanted(config: WholeConfig, pattern: str, keys: Keys) -> bool:
    """A study of audio alone has none."""
    return bool(config.speakers)
