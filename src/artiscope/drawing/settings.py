"""The config's `figures`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from artiscope.support.settings import Settings, Texts, distinct, listed, lowered


class Figures(Settings):
    formats: Annotated[
        list[Annotated[Literal["png", "pdf", "svg"], BeforeValidator(lowered)]],
        BeforeValidator(listed),
        AfterValidator(distinct),
        Field(min_length=1),
    ] = ["png", "pdf"]
    width_mm: Annotated[float, Field(ge=80, le=500)] | None = None
    font_size: Annotated[float, Field(ge=5, le=20)] = 8.0
    phones: Texts = []
