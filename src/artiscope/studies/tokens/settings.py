"""The user's own columns."""

from artiscope.corpus.settings import MetadataSettings
from artiscope.support.settings import Text, Value


class TokenSettings(MetadataSettings):
    attributes: dict[Text, Value] = {}
