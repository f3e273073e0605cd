"""The config's `gestures`."""

from typing import Annotated

from pydantic import Field

from artiscope.support.settings import Settings, Text, Value


class GestureSettings(Settings):
    threshold: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    articulators: dict[Value, Text] = {}


class Gestures(GestureSettings):
    praat: bool = False
    tracks: bool = False
