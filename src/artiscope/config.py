"""The whole config. Each folder's `settings.py` has its own sections, and docs/configuration.md explains each key."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from artiscope.acoustics.settings import Encoder, FormantSettings, named_front_end
from artiscope.alignment.settings import AlignmentSettings
from artiscope.continuum.settings import Continuum, SplitSettings
from artiscope.corpus.settings import AudioCheckSettings, AudioSettings, SpeakerLabelSettings
from artiscope.drawing.settings import Figures
from artiscope.ema.settings import Grand, SamplingSettings, Smoothing, TrackCheckSettings, TrackSettings
from artiscope.english import suggestion
from artiscope.gestures.settings import Gestures
from artiscope.roles.settings import Roles
from artiscope.sources.settings import Origin
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.support.settings import Settings, Texts, UserPath, listed, with_distinct_names

# The analyses that a config may choose among.
Choice = Literal["roles", "gestures", "papers", "phones", "time_course", "coarticulation", "sensitivity"]
CHOICES: tuple[Choice, ...] = get_args(Choice)


def _known_choice(given: Any) -> str:
    name = re.sub(r"[ -]", "_", str(given).strip().lower())
    if name in ("comparisons", "corpora", "continuum"):
        raise ValueError("comparisons and corpora are built whenever the config has them, so leave it out here")
    if name not in CHOICES:
        raise ValueError(f"there is no such analysis. {suggestion(name, CHOICES).removesuffix('.')}")
    return name


class Scoring(Settings):
    scored_by: Annotated[UserPath, AfterValidator(lambda text: unicodedata.normalize("NFC", text))] | None = None


class Speaker(
    Origin,
    Scoring,
    SpeakerLabelSettings,
    TrackSettings,
    SamplingSettings,
    TrackCheckSettings,
    AlignmentSettings,
    TokenSettings,
    FormantSettings,
):
    """An entry under `speakers`. Each base is a slice of its keys, so that a rule can be given only those it uses."""

    grand: Grand | None = None
    example_phones: Texts = []
    landmarks: UserPath | None = None


class Corpus(Origin, AudioSettings, AudioCheckSettings, SplitSettings, AlignmentSettings, FormantSettings, Scoring):
    """An entry under `corpora`."""

    front_end: Annotated[Encoder | None, BeforeValidator(named_front_end)] = None  # None is MFCC
    feature_table: UserPath | None = None
    features: Texts = []

    @model_validator(mode="after")
    def _trained_or_measured(self) -> Self:
        if self.train and not self.feature_table:
            raise ValueError(
                "`feature_table` is missing. Add it, or a `preset` such as arpabet. To measure the vowels and train "
                "nothing, set `train: false`"
            )
        if self.train and self.scored_by:
            raise ValueError("a corpus that is trained is scored by its own models. Set `train: false` for `scored_by`")
        return self

    @property
    def encoder(self) -> Encoder | None:
        """That of its vectors. Without training they serve only the checks, which need none."""
        return self.front_end if self.train else None


Entry = Speaker | Corpus


class Config(Settings):
    seed: Annotated[int, Field(ge=0)] = 0
    results_dir: UserPath = "results"
    downloads_dir: UserPath = "data/downloads"
    analyses: Annotated[list[Annotated[Choice, BeforeValidator(_known_choice)]], BeforeValidator(listed)] = [*CHOICES]
    figures: Figures = Figures()
    speakers: Annotated[list[Speaker], AfterValidator(with_distinct_names)] = []
    ema: Smoothing = Smoothing()
    roles: Roles = Roles()
    gestures: Gestures = Gestures()
    comparisons: Annotated[list[Comparison], AfterValidator(with_distinct_names)] = []
    corpora: Annotated[list[Corpus], AfterValidator(with_distinct_names)] = []
    continuum: Continuum = Continuum()

    @property
    def entries(self) -> list[Entry]:
        """The speakers, and then the corpora."""
        return [*self.speakers, *self.corpora]

    @property
    def trained(self) -> list[Corpus]:
        """The corpora on which continuums are trained."""
        return [corpus for corpus in self.corpora if corpus.train]

    def corpus_of(self, comparison: Comparison) -> Corpus | None:
        """None for a comparison of the speakers. In a study without any, the only corpus need not be named."""
        is_implied = not comparison.corpus and not self.speakers
        return next((each for each in self.corpora if is_implied or each.name == comparison.corpus), None)

    @property
    def sections(self) -> dict[str, list[Entry]]:
        """The same, by the key that they stand under."""
        return {"speakers": [*self.speakers], "corpora": [*self.corpora]}

    def asks_for(self, analysis: Choice) -> bool:
        """Whether an analysis of speakers is chosen, and there are speakers to analyse."""
        return analysis in self.analyses and bool(self.speakers)

    @field_validator("results_dir")
    @classmethod
    def _usable_folder(cls, folder: str) -> str:
        if set(folder) & set("{}"):
            raise ValueError("the folder's name cannot contain { or }")
        return Path(folder).as_posix()

    @model_validator(mode="after")
    def _aligned_into_folders_of_their_own(self) -> Self:
        aligned = [entry.name.casefold() for entry in self.entries if entry.align]
        if len(set(aligned)) < len(aligned):
            raise ValueError("a speaker and a corpus that both use `align` need different names")
        return self

    @model_validator(mode="after")
    def _something_to_compare(self) -> Self:
        corpora = [corpus.name for corpus in self.corpora]
        for each in self.comparisons:
            if each.corpus and each.corpus not in corpora:
                hint = suggestion(each.corpus, corpora).removesuffix(".")
                raise ValueError(f"`corpus` of the comparison '{each.name}' is not among the `corpora`. {hint}")
            if not (each.corpus or self.speakers or len(corpora) == 1):
                raise ValueError(
                    f"the comparison '{each.name}' needs an entry under `speakers`, or one of the `corpora` in `corpus`"
                )
            if self.corpus_of(each) and "sti" in map(str.casefold, each.measures):
                raise ValueError(
                    f"`sti`, in the comparison '{each.name}', needs whole tracks, which audio does not give"
                )
        return self

    @model_validator(mode="after")
    def _scored_by_a_corpus_or_folder(self) -> Self:
        corpora = [corpus.name for corpus in self.trained]
        for entry in self.entries:
            if not entry.scored_by or entry.scored_by in corpora:
                continue
            folder = Path(entry.scored_by)
            if not folder.is_dir():
                hint = suggestion(entry.scored_by, corpora).removesuffix(".")
                raise ValueError(
                    f"`scored_by` of '{entry.name}' is '{folder}', which is no trained corpus and no folder. {hint}"
                )
            if folder.resolve().is_relative_to(Path(self.results_dir).resolve()):
                raise ValueError(
                    f"`scored_by` of '{entry.name}' is among this study's results, which a run may set aside. "
                    "Name the corpus, or copy its folder elsewhere and name the copy"
                )
        return self
