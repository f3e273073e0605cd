"""Whether labels are made from prompts, and with which words."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, model_validator

from artiscope.corpus.settings import AudioChannelSettings, MetadataSettings
from artiscope.support.settings import Settings, UserPath, WholeConfig, lowered


class AlignmentSettings(MetadataSettings, AudioChannelSettings):
    align: Annotated[Literal["english"], BeforeValidator(lowered)] | None = None
    pronunciations: UserPath | None = None


class ConfigKeys(Settings):
    @model_validator(mode="after")
    def _each_its_own_folder(self: WholeConfig) -> WholeConfig:
        aligned = [entry.name.casefold() for entry in self.entries if entry.align]
        if len(set(aligned)) < len(aligned):
            raise ValueError("a speaker and a corpus that both use `align` need different names")
        return self
