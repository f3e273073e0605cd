"""The config's `comparisons`."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from artiscope.support import limits
from artiscope.support.settings import Name, Settings, Text, Texts, Value, Values, as_text


class Comparison(Settings):
    name: Name
    by: Text
    levels: dict[Value, Values] = {}
    where: dict[Text, Values] = {}
    phones: Texts = []
    channels: Texts = []
    measures: Annotated[Texts, Field(min_length=1)] = ["position", "spread"]
    over_time: bool = False
    shuffles: Annotated[int, Field(ge=100, le=20_000)] = 2000
    significance: Annotated[float, Field(ge=0.001, le=0.2)] = 0.05

    @field_validator("levels", mode="before")
    @classmethod
    def _each_value_a_level(cls, given: Any) -> Any:
        return {str(as_text(value)): [value] for value in given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if len(self.levels) == 1 or len(self.levels) > limits.LEVELS:
            raise ValueError(f"give from 2 to {limits.LEVELS} `levels`, or none to compare every value")
        if self.shuffles * self.significance < 5:
            raise ValueError(f"that `significance` needs at least {5 / self.significance:.0f} `shuffles`")
        return self
