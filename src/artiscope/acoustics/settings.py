"""Which front end turns audio into vectors."""

from typing import Annotated, Any

from pydantic import Field

from artiscope.support import limits
from artiscope.support.settings import Settings, UserPath, lowered


class Encoder(Settings):
    model: UserPath  # a name on the Hugging Face hub, or a folder
    layer: Annotated[int, Field(ge=1)]


class FormantSettings(Settings):
    formant_ceiling: Annotated[int, Field(ge=limits.FORMANT_CEILING_HZ[0], le=limits.FORMANT_CEILING_HZ[1])] | None = (
        None
    )


FRONT_ENDS = {
    "mfcc": None,
    "whisper-base": Encoder(model="openai/whisper-base", layer=4),
    "wav2vec2-base": Encoder(model="facebook/wav2vec2-base-960h", layer=6),
}


def named_front_end(given: Any) -> Any:
    """The encoder that a short name stands for. Anything but a name is left as it is."""
    if isinstance(given, str) and lowered(given) not in FRONT_ENDS:
        raise ValueError(f"use {', '.join(FRONT_ENDS)}, or {{model: <name or folder>, layer: <number>}}")
    return FRONT_ENDS[lowered(given)] if isinstance(given, str) else given
