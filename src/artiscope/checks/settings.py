"""What the check of a corpus's audio needs to know."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from artiscope.corpus.settings import ClockSettings
from artiscope.support.settings import listed, lowered


class AudioCheckSettings(ClockSettings):
    confirmed: Annotated[list[Annotated[Literal["timing"], BeforeValidator(lowered)]], BeforeValidator(listed)] = []
