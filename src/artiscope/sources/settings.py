"""Where the recordings of a speaker or corpus come from."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from artiscope.support.settings import Name, Settings, Text, UserPath, lowered


class Origin(Settings):
    name: Name
    source: UserPath
    preset: Annotated[str, BeforeValidator(lowered)] | None = None
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$"), BeforeValidator(lowered)] | None = None
    published: Text | None = None
