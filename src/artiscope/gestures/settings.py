"""The config's `gestures`, and a speaker's corrected landmarks."""

from typing import Annotated

from pydantic import Field

from artiscope.support.settings import Settings, Text, UserPath, Value


class GestureSettings(Settings):
    threshold: Annotated[float, Field(ge=0.05, le=0.5)] = 0.2
    articulators: dict[Value, Text] = {}


class Gestures(GestureSettings):
    praat: bool = False
    tracks: bool = False


class ConfigKeys(Settings):
    gestures: Gestures = Gestures()


class SpeakerKeys(Settings):
    landmarks: UserPath | None = None
