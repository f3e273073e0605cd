"""Which corpus's continuums are checked against a speaker's tongue."""

from pydantic import model_validator

from artiscope.errors import suggestion
from artiscope.support.settings import Settings, Text, WholeConfig


class SpeakerKeys(Settings):
    scored_by: Text | None = None


class ConfigKeys(Settings):
    @model_validator(mode="after")
    def _scored_by_a_corpus(self: WholeConfig) -> WholeConfig:
        corpora = [corpus.name for corpus in self.corpora]
        for speaker in self.speakers:
            if speaker.scored_by and speaker.scored_by not in corpora:
                hint = suggestion(speaker.scored_by, corpora).removesuffix(".")
                raise ValueError(
                    f"`scored_by` of '{speaker.name}' is '{speaker.scored_by}', which is no corpus. {hint}"
                )
        return self
