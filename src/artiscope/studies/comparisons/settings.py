"""The config's `comparisons`."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from artiscope.support import limits
from artiscope.support.settings import Name, Settings, Text, Texts, Value, Values, as_text, listed, lowered


class Condition(Settings):
    """What a token must have in one column. A value or a list of values stands for `one_of`."""

    model_config = ConfigDict(serialize_by_alias=True)

    one_of: Values | None = None
    none_of: Values | None = Field(default=None, validation_alias="not", serialization_alias="not")
    min: float | None = None
    max: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _plain_values(cls, given: Any) -> Any:
        return given if isinstance(given, dict | cls) else {"one_of": as_text(given)}

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if not (self.one_of or self.none_of) and self.min is None and self.max is None:
            raise ValueError("give a value, a list of values, or some of `min`, `max` and `not`")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`")
        return self

    def __str__(self) -> str:
        parts = [" or ".join(self.one_of)] if self.one_of else []
        if self.min is not None:
            parts.append(f"at least {self.min:g}")
        if self.max is not None:
            parts.append(f"at most {self.max:g}")
        if self.none_of:
            parts.append("not " + " or ".join(self.none_of))
        return " and ".join(parts)


def _each_value_a_level(given: Any) -> Any:
    return {str(as_text(value)): [value] for value in given} if isinstance(given, list) else given


def _with_every_level(given: Any) -> Any:
    """A column that is named without levels has all of them."""
    columns = listed(given)
    if isinstance(columns, list) and all(isinstance(column, str) for column in columns):
        return {column: {} for column in columns}
    return {column: levels or {} for column, levels in given.items()} if isinstance(given, dict) else given


Levels = Annotated[dict[Value, Condition], BeforeValidator(_each_value_a_level)]


class Comparison(Settings):
    name: Name
    corpus: Name | None = None
    by: Text
    levels: Levels = {}
    slope: bool = False
    interaction: Annotated[dict[Text, Levels], BeforeValidator(_with_every_level)] = {}
    adjust_for: Texts = []
    where: dict[Text, Condition] = {}
    phones: Texts = []
    pool: bool = False
    channels: Texts = []
    measures: Annotated[Texts, Field(min_length=1)] = ["position", "spread"]
    scale: Annotated[Literal["mm", "speaker"], BeforeValidator(lowered)] = "mm"
    sampling_point: Annotated[float, Field(ge=0, le=1)] | None = None
    over_time: bool = False
    robustness: bool = False
    shuffles: Annotated[int, Field(ge=100, le=20_000)] = 2000
    significance: Annotated[float, Field(ge=0.001, le=0.2)] = 0.05

    @model_validator(mode="after")
    def _testable(self) -> Self:
        for levels in (self.levels, *self.interaction.values()):
            if len(levels) == 1 or len(levels) > limits.LEVELS:
                raise ValueError(f"give from 2 to {limits.LEVELS} `levels`, or none to compare every value")
        if len(self.interaction) > 1:
            raise ValueError("`interaction` takes one column; put the others in `adjust_for` or `where`")
        if self.slope and self.levels:
            raise ValueError("a `slope` has no `levels`; choose its values with `where`")
        if self.shuffles * self.significance < 5:
            raise ValueError(f"that `significance` needs at least {5 / self.significance:.0f} `shuffles`")
        return self
