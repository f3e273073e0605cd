"""Whether labels are made from prompts, and with which words."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from artiscope.corpus.settings import AudioChannelSettings, MetadataSettings
from artiscope.support.settings import UserPath, lowered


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


class AlignerSettings(AudioChannelSettings):
    """All that the aligner is told besides its takes."""

    pronunciations: UserPath | None
    is_corpus: bool
    is_mocha: bool  # whether it writes MOCHA's symbols, and not ARPAbet
