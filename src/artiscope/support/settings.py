"""What all settings are made of. Defaults live in the `settings.py` of each stage and analysis, and nowhere else.

A speaker's and a corpus's keys are put together from slices, so that a rule can be given just the one it uses.
"""

import re
import unicodedata
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


def _name(text: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,78}\w)?", text):
        raise ValueError("names become folders, so use letters and digits, with . _ + - or spaces between")
    return text


def _channel_name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", text):
        raise ValueError("a channel's name is one word that begins with a letter, such as LA or lip_aperture")
    return text


def as_text(value: Any) -> Any:
    """YAML reads yes, no and dates as something else."""
    return str(value).lower() if isinstance(value, bool | date) else value


def lowered(value: Any) -> Any:
    """A word in any letter case means the same."""
    return value.strip().lower() if isinstance(value, str) else value


def listed(value: Any) -> Any:
    """One value may stand for a list of one."""
    return [value] if isinstance(value, str | int | float) else value


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is needed")
    return value


def distinct(values: list[Any]) -> list[Any]:
    """Each value once, in order."""
    return list(dict.fromkeys(values))


Text = Annotated[str, AfterValidator(lambda text: unicodedata.normalize("NFC", text))]
Name = Annotated[Text, AfterValidator(_name)]
ChannelName = Annotated[Text, AfterValidator(_channel_name)]
Value = Annotated[Text, BeforeValidator(as_text)]
Values = Annotated[list[Value], BeforeValidator(listed), Field(min_length=1)]
UserPath = Annotated[
    str, Field(min_length=1), AfterValidator(lambda p: str(Path(p).expanduser()) if p[0] == "~" else p)
]
Texts = Annotated[list[Text], BeforeValidator(listed), AfterValidator(distinct)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_not_boolean)]
NonNegative = Annotated[float, Field(ge=0), BeforeValidator(_not_boolean)]
Positives = Annotated[list[Positive], BeforeValidator(listed), AfterValidator(distinct)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    def part(self, kind: type["Settings"]) -> dict[str, Any]:
        """The keys of one slice, as plain values."""
        return self.model_dump(mode="json", include=set(kind.model_fields))


def with_distinct_names(entries: list[Any]) -> list[Any]:
    """The entries, unless two have one name in any letter case. Names become folders."""
    names = [entry.name.casefold() for entry in entries]
    for entry in entries:
        if names.count(entry.name.casefold()) > 1:
            raise ValueError(f"the name '{entry.name}' is used twice; give each entry its own")
    return entries
