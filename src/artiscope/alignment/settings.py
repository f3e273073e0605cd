"""Whether labels are made from prompts, and with which words."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from artiscope.corpus.settings import AudioChannelSettings, MetadataSettings
from artiscope.support.settings import Settings, UserPath, WholeConfig, lowered


def alignable(language: Any) -> Any:
    """The language's name, if the aligner knows it."""
    if language is not None and lowered(language) != "english":
        raise ValueError(
            "only english can be aligned here. For another language, make TextGrids with the Montreal Forced Aligner, "
            "as docs/other-languages.md shows"
        )
    return lowered(language)


class AlignmentSettings(MetadataSettings, AudioChannelSettings):
    align: Annotated[Literal["english"] | None, BeforeValidator(alignable)] = None
    pronunciations: UserPath | None = None


class ConfigKeys(Settings):
    @model_validator(mode="after")
    def _each_its_own_folder(self: WholeConfig) -> WholeConfig:
        aligned = [entry.name.casefold() for entry in self.entries if entry.align]
        if len(set(aligned)) < len(aligned):
            raise ValueError("a speaker and a corpus that both use `align` need different names")
        return self
