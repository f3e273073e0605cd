"""The config's `gestures`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from artiscope.support.settings import Settings, Text, Value, lowered


class GestureSettings(Settings):
    definition: Annotated[Literal["projection", "mview"], BeforeValidator(lowered)] = "projection"
    threshold: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    articulators: dict[Value, Text] = {}


class Gestures(GestureSettings):
    praat: bool = False
    tracks: bool = False
