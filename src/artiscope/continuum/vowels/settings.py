"""Which continuums are checked against a speaker's tongue."""

import unicodedata
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, model_validator

from artiscope.acoustics.settings import FormantSettings
from artiscope.english import suggestion
from artiscope.support.settings import Settings, UserPath, WholeConfig


class SpeakerKeys(FormantSettings):
    scored_by: Annotated[UserPath, AfterValidator(lambda text: unicodedata.normalize("NFC", text))] | None = None


class ConfigKeys(Settings):
    @model_validator(mode="after")
    def _scored_by_a_corpus(self: WholeConfig) -> WholeConfig:
        corpora = [corpus.name for corpus in self.corpora]
        for speaker in self.speakers:
            if speaker.scored_by and speaker.scored_by not in corpora:
                folder = Path(speaker.scored_by)
                if not folder.is_dir():
                    hint = suggestion(speaker.scored_by, corpora).removesuffix(".")
                    raise ValueError(
                        f"`scored_by` of '{speaker.name}' is '{folder}', which is no corpus and no folder. {hint}"
                    )
                if folder.resolve().is_relative_to(Path(self.results_dir).resolve()):
                    raise ValueError(
                        f"`scored_by` of '{speaker.name}' is among this study's results, which a run may set aside. "
                        "Name the corpus, or copy its folder elsewhere and name the copy"
                    )
        return self
