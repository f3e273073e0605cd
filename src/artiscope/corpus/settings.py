"""How recordings are chosen, and their labels read."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from artiscope.support.settings import Positive, Settings, Text, Texts, UserPath, listed, lowered


class Filter(Settings):
    include: Texts = []
    exclude: Texts = []


class SpellingSettings(Settings):
    spelling: Annotated[Literal["exact", "arpabet"], BeforeValidator(lowered)] = "exact"
    phone_map: dict[Text, Text] = {}
    silence: Texts = []
    ignore: Texts = []
    speech: Texts = []


class ClockSettings(Settings):
    label_stretch: Positive = 1.0
    label_offset: float = 0.0


class LabelSettings(SpellingSettings, ClockSettings):
    labels: UserPath | None = None
    corrections: UserPath | None = None
    files: Filter = Filter()
    phone_tier: Text | None = None
    prompt_tiers: Texts = []
    label_rate: Positive | None = None


class MatrixSettings(Settings):
    columns: list[Text] = []
    track_rate: Positive | None = None

    @model_validator(mode="after")
    def _timed(self) -> Self:
        if self.columns and self.track_rate is None:
            raise ValueError("a bare matrix needs both `columns` and `track_rate`")
        return self


class MetadataSettings(Settings):
    metadata: UserPath | None = None


class AudioChannelSettings(Settings):
    audio_channel: Annotated[int, Field(ge=1)] | None = None


class SpeakerLabelSettings(LabelSettings, MatrixSettings, MetadataSettings):
    phones: UserPath | None = None
    text_tracks: bool = False
    word_tier: Text | None = None
    words: Filter = Filter()


class AudioSettings(LabelSettings, AudioChannelSettings):
    train: bool = True
    speaker_folder: Annotated[int, Field(ge=1)] | None = None
    speaker_by: Annotated[Literal["folder", "file"] | None, BeforeValidator(lowered)] = None
    speakers: Filter = Filter()
    vowels: Texts = []
    consonants: Texts = []
    scrambled_audio: Annotated[Literal["drop", "flag"], BeforeValidator(lowered)] = "drop"


class AudioCheckSettings(ClockSettings):
    confirmed: Annotated[list[Annotated[Literal["timing"], BeforeValidator(lowered)]], BeforeValidator(listed)] = []
