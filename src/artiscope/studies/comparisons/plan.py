"""Which comparisons the config asks for."""

from artiscope.support.outputs import KeyValues
from artiscope.support.settings import WholeConfig


def key_values(config: WholeConfig) -> KeyValues:
    """The comparisons' names."""
    return {"comparison": [comparison.name for comparison in config.comparisons]}
