"""The whole config, joined from the `settings.py` of each analysis. docs/configuration.md explains each key."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, create_model, field_validator

from artiscope.analyses import contributions
from artiscope.drawing.settings import Figures
from artiscope.ema import settings as ema
from artiscope.support.settings import Entry, Settings, UserPath, WholeConfig, with_distinct_names


def _joined(name: str, parts: list[type[Settings]]) -> Any:
    # Pydantic lists the keys of the last base first.
    return create_model(name, __base__=tuple(reversed(parts)))


Speaker = _joined("Speaker", [ema.Speaker, *contributions("settings", "SpeakerKeys")])


class _StudyKeys(Settings):
    seed: Annotated[int, Field(ge=0)] = 0
    results_dir: UserPath = "results"
    downloads_dir: UserPath = "data/downloads"
    figures: Figures = Figures()
    speakers: Annotated[list[Speaker], AfterValidator(with_distinct_names)] = []  # type: ignore[valid-type]

    @property
    def entries(self: WholeConfig) -> list[Entry]:
        """The speakers, and then the corpora."""
        return [*self.speakers, *self.corpora]

    @field_validator("results_dir")
    @classmethod
    def _usable_folder(cls, folder: str) -> str:
        if set(folder) & set("{}"):
            raise ValueError("the folder's name cannot contain { or }")
        return Path(folder).as_posix()


Config = _joined("Config", [_StudyKeys, *contributions("settings", "ConfigKeys")])
