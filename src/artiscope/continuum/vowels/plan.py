"""Whose tongue is checked."""

from artiscope.support.outputs import KeyValues
from artiscope.support.settings import WholeConfig


def key_values(config: WholeConfig) -> KeyValues:
    """The speakers that are `scored_by` a corpus."""
    return {"scored": [speaker.name for speaker in config.speakers if speaker.scored_by]}
