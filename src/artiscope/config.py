"""The typed config: the only place where defaults live. docs/configuration.md explains each key.

`Speaker` and `Corpus` are put together from slices, so that a rule can be given just the one it uses.
"""

import re
import unicodedata
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from artiscope import limits
from artiscope.engines import Engine
from artiscope.errors import suggestion

RESERVED_VALUES = ("nil", "silence", "no_nil", "balanced", "all")
_PAPER_THRESHOLDS = {1: 1.7, 2: 2.3, 3: 2.3}
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "um": 0.001}


def _name(text: str) -> str:
    if not re.fullmatch(r"\w([\w .+-]{0,78}\w)?", text):
        raise ValueError("names become folders, so use letters and digits, with . _ + - or spaces between")
    return text


def _channel_name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", text):
        raise ValueError("a channel's name is one word that begins with a letter, such as LA or lip_aperture")
    return text


def _as_text(value: Any) -> Any:
    """YAML reads yes, no and dates as something else."""
    return str(value).lower() if isinstance(value, bool | date) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is needed")
    return value


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


Text = Annotated[str, AfterValidator(lambda text: unicodedata.normalize("NFC", text))]
Name = Annotated[Text, AfterValidator(_name)]
ChannelName = Annotated[Text, AfterValidator(_channel_name)]
Value = Annotated[Text, BeforeValidator(_as_text)]
Values = Annotated[list[Value], BeforeValidator(_listed), Field(min_length=1)]
UserPath = Annotated[
    str, Field(min_length=1), AfterValidator(lambda p: str(Path(p).expanduser()) if p[0] == "~" else p)
]
Texts = Annotated[list[Text], BeforeValidator(_listed), AfterValidator(_distinct)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_not_boolean)]
NonNegative = Annotated[float, Field(ge=0), BeforeValidator(_not_boolean)]
Positives = Annotated[list[Positive], BeforeValidator(_listed), AfterValidator(_distinct)]
Direction = Annotated[
    Literal["forward", "backward", "up", "down", "left", "right"],
    BeforeValidator(lambda word: re.sub(r"(?<=up)wards?$|(?<=down)wards?$|s$", "", str(word).lower())),
]
Grand = Annotated[Literal["auto", "tokens", "balanced", "all_frames"], BeforeValidator(_lower)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    def part(self, kind: type["Settings"]) -> dict[str, Any]:
        """The keys of one slice, as plain values."""
        return self.model_dump(mode="json", include=set(kind.model_fields))


class Filter(Settings):
    include: Texts = []
    exclude: Texts = []


class Axes(Settings):
    """The direction in which each of a file's coordinates grows."""

    x: Direction
    y: Direction
    z: Direction | None = None

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        directions = [self.x, self.y, self.z]
        lines = (("forward", "backward"), ("up", "down"), ("left", "right"))
        counts = [sum(direction in line for direction in directions) for line in lines]
        if counts != [1, 1, int(self.z is not None)]:
            raise ValueError("one axis must run forward or backward, one up or down, a third left or right")
        return self


class BitePlane(Settings):
    degrees: Annotated[float, Field(ge=-90, le=90)] | None = None
    recording: Text | None = None
    sensors: Texts = []

    @model_validator(mode="after")
    def _angle_or_recording(self) -> Self:
        measured = self.recording is not None and len(self.sensors) in (2, 3) and self.degrees is None
        declared = self.recording is None and not self.sensors and self.degrees is not None
        if not (measured or declared):
            raise ValueError("give `degrees`, or `recording` with two or three `sensors`, the front one first")
        return self


class Origin(Settings):
    name: Name
    source: UserPath
    preset: Annotated[str, BeforeValidator(_lower)] | None = None
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$"), BeforeValidator(_lower)] | None = None
    published: Text | None = None


class SpellingSettings(Settings):
    spelling: Annotated[Literal["exact", "arpabet"], BeforeValidator(_lower)] = "exact"
    phone_map: dict[Text, Text] = {}
    silence: Texts = []
    ignore: Texts = []
    speech: Texts = []


class ClockSettings(Settings):
    label_stretch: Positive = 1.0
    label_offset: float = 0.0


class LabelSettings(SpellingSettings, ClockSettings):
    labels: UserPath | None = None
    corrections: UserPath | None = None
    files: Filter = Filter()
    phone_tier: Text | None = None
    label_rate: Positive | None = None


class MatrixSettings(Settings):
    columns: list[Text] = []
    track_rate: Positive | None = None

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.columns) != (self.track_rate is not None):
            raise ValueError("a bare matrix needs both `columns` and `track_rate`")
        return self


class MetadataSettings(Settings):
    metadata: UserPath | None = None


class AudioChannelSettings(Settings):
    audio_channel: Annotated[int, Field(ge=1)] | None = None


class AlignmentSettings(MetadataSettings, AudioChannelSettings):
    align: Annotated[Literal["english"], BeforeValidator(_lower)] | None = None
    pronunciations: UserPath | None = None


class AttributeSettings(MetadataSettings):
    attributes: dict[Text, Value] = {}


class SpeakerLabelSettings(LabelSettings, MatrixSettings, MetadataSettings):
    phones: UserPath | None = None
    word_tier: Text | None = None
    words: Filter = Filter()


class Derived(Settings):
    """A channel that is no coordinate: the distance between two sensors, or one column of the tracks."""

    distance: Texts = []
    column: Text | None = None
    replaces: Texts = []

    @model_validator(mode="after")
    def _distance_or_column(self) -> Self:
        if len(self.distance) != (2 if self.column is None else 0):
            raise ValueError("give either `distance` with two different sensors, or the name of a `column`")
        return self


class DerivedSettings(Settings):
    derived: dict[ChannelName, Derived] = {}


class Jaw(Settings):
    sensor: Text
    remove_from: Annotated[Texts, Field(min_length=1)]


class TrackSettings(MatrixSettings, DerivedSettings):
    sensors: dict[Name, Text] = {}
    reference_sensors: Texts = []
    axes: Axes | None = None
    units: Annotated[Positive, BeforeValidator(lambda unit: MM_PER_UNIT.get(str(unit).lower(), unit))] | None = None
    lateral: bool = True
    bite_plane: BitePlane | None = None


class DriftSettings(Settings):
    drift_correction: bool = False
    drift_window: Annotated[int, Field(ge=5)] = 31


class SamplingSettings(DriftSettings, DerivedSettings):
    jaw: Jaw | None = None
    sampling_point: Annotated[float, Field(ge=0, le=1)] = 0.5


class TrackCheckSettings(ClockSettings, DriftSettings):
    sessions: Texts = []
    confirmed: Annotated[
        list[Annotated[Literal["axes", "placement", "timing"], BeforeValidator(_lower)]], BeforeValidator(_listed)
    ] = []


class Speaker(
    Origin,
    SpeakerLabelSettings,
    TrackSettings,
    SamplingSettings,
    TrackCheckSettings,
    AttributeSettings,
    AlignmentSettings,
):
    scored_by: Text | None = None
    grand: Grand | None = None
    example_phones: Texts = []


class AudioSettings(LabelSettings, AudioChannelSettings):
    speaker_folder: Annotated[int, Field(ge=1)] | None = None
    scrambled_audio: Annotated[Literal["drop", "flag"], BeforeValidator(_lower)] = "drop"


class SplitSettings(Settings):
    test_speakers: Texts = []
    calibration_speakers: Texts = []


class AudioCheckSettings(ClockSettings):
    confirmed: Annotated[list[Annotated[Literal["timing"], BeforeValidator(_lower)]], BeforeValidator(_listed)] = []


class Encoder(Settings):
    model: UserPath  # a name on the Hugging Face hub, or a folder
    layer: Annotated[int, Field(ge=1)]


FRONT_ENDS = {
    "mfcc": None,
    "whisper-base": Encoder(model="openai/whisper-base", layer=4),
    "wav2vec2-base": Encoder(model="facebook/wav2vec2-base-960h", layer=6),
}


def _named_front_end(given: Any) -> Any:
    if isinstance(given, str) and _lower(given) not in FRONT_ENDS:
        raise ValueError(f"use {', '.join(FRONT_ENDS)}, or {{model: <name or folder>, layer: <number>}}")
    return FRONT_ENDS[_lower(given)] if isinstance(given, str) else given


class Corpus(Origin, AudioSettings, AudioCheckSettings, SplitSettings, AlignmentSettings):
    front_end: Annotated[Encoder | None, BeforeValidator(_named_front_end)] = None  # None is MFCC
    feature_table: UserPath
    features: Texts = []


class Smoothing(Settings):
    cutoff_hz: Annotated[float, Field(ge=1, le=50)] = 20.0
    filter_order: Annotated[int, Field(ge=1, le=10)] = 5
    max_gap: NonNegative = 0.05


class Pruning(Settings):
    min_correlation: Annotated[float, Field(ge=0, le=1)] = 0.1
    min_canonical_correlation: Annotated[float, Field(ge=0, le=1)] = 0.15
    significance: Annotated[float, Field(gt=0, le=1)] = 0.05


class RoleSettings(Pruning):
    """All that decides a phone's roles, apart from the convergence threshold."""

    min_tokens: Annotated[int, Field(ge=4)] = 15
    dependence_threshold: Positive = 0.1
    grand: Grand = "auto"


class SearchLimits(Settings):
    max_level: Annotated[int, Field(ge=0)] | None = None
    memory_mb: Annotated[int, Field(ge=500)] = 4000


class Roles(RoleSettings, SearchLimits):
    dimensions: Annotated[
        list[Annotated[int, Field(ge=1, le=3)]],
        BeforeValidator(_listed),
        AfterValidator(_distinct),
        Field(min_length=1),
    ] = [1, 2]
    thresholds: Annotated[Positives, Field(min_length=1)] = [1.7]
    search_jobs: Annotated[int, Field(ge=1, le=1000)] = 1
    resamples: Annotated[int, Field(ge=10, le=100_000)] = 200
    folds: Annotated[int, Field(ge=2, le=100)] = 5

    def headline_threshold(self, dimension: int) -> float:
        """The one that is nearest the paper's. The report folds the others away."""
        return min(self.thresholds, key=lambda threshold: abs(threshold - _PAPER_THRESHOLDS[dimension]))

    @model_validator(mode="after")
    def _reachable_thresholds(self) -> Self:
        if min(self.thresholds) < self.dependence_threshold:
            raise ValueError(
                f"thresholds has {min(self.thresholds)}, but the searches stop at the dependence threshold, "
                f"{self.dependence_threshold}; use that or more, written with a decimal point"
            )
        return self


class Comparison(Settings):
    name: Name
    by: Text
    levels: dict[Value, Values] = {}
    where: dict[Text, Values] = {}
    phones: Texts = []
    channels: Texts = []
    shuffles: Annotated[int, Field(ge=100, le=20_000)] = 2000
    significance: Annotated[float, Field(ge=0.001, le=0.2)] = 0.05

    @field_validator("levels", mode="before")
    @classmethod
    def _each_value_a_level(cls, given: Any) -> Any:
        return {str(_as_text(value)): [value] for value in given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if len(self.levels) == 1 or len(self.levels) > limits.LEVELS:
            raise ValueError(f"give from 2 to {limits.LEVELS} `levels`, or none to compare every value")
        if self.shuffles * self.significance < 5:
            raise ValueError(f"that `significance` needs at least {5 / self.significance:.0f} `shuffles`")
        return self


class Classifier(Settings):
    """What is not given is the front end's default."""

    gamma: Positive | None = None
    c: Positive | None = None


class Regressor(Classifier):
    epsilon: NonNegative | None = None


class Scale(Settings):
    """The values of a continuum, from the low end of the score to the high end."""

    values: Annotated[list[Annotated[Text, BeforeValidator(_lower)]], Field(min_length=2)]
    codes: list[float] = []
    matched: list[Annotated[Text, BeforeValidator(_lower)]] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.values)) != len(self.values):
            raise ValueError("values must differ from each other")
        if taken := sorted(set(self.values) & set(RESERVED_VALUES)):
            raise ValueError(
                f"the result tables use '{taken[0]}' themselves; rename that value, in the feature table too"
            )
        if self.codes and (len(self.codes) != len(self.values) or self.codes != sorted(set(self.codes))):
            raise ValueError("codes must rise, one for each of the values")
        if not set(self.matched) <= set(self.values):
            raise ValueError("matched must be among the values")
        return self


class Feature(Scale):
    baseline: Classifier = Classifier()
    extr: Classifier = Classifier()
    regr: Regressor = Regressor()


# Section 4.2 of Scharenborg and Wan (2007).
PAPER_FEATURES: dict[str, dict[str, Any]] = {
    "place": {
        "values": ["bilabial", "labiodental", "dental", "alveolar", "velar"],
        "matched": ["bilabial", "alveolar"],
    },
    "high-low": {"values": ["low", "mid", "high"]},
    "fr-back": {"values": ["front", "central", "back"], "codes": [0, 1, 2]},
}
# Its Table 2, which is for MFCCs.
_PAPER_PARAMETERS: dict[tuple[str, str], dict[str, float]] = {
    ("place", "baseline"): {"gamma": 0.1, "c": 3.0},
    ("place", "extr"): {"gamma": 0.01, "c": 5.0},
    ("place", "regr"): {"gamma": 0.01, "c": 10.0, "epsilon": 0.5},
    ("high-low", "baseline"): {"gamma": 0.01, "c": 3.0},
    ("high-low", "extr"): {"gamma": 0.05, "c": 5.0},
    ("high-low", "regr"): {"gamma": 0.01, "c": 1.0, "epsilon": 0.1},
    ("fr-back", "baseline"): {"gamma": 0.01, "c": 300.0},
    ("fr-back", "extr"): {"gamma": 0.1, "c": 1.0},
    ("fr-back", "regr"): {"gamma": 0.1, "c": 5.0, "epsilon": 0.1},
}
ONE_OVER_WIDTH = "auto"  # the usual gamma for z-scores


class Grid(Settings):
    gamma: Positives = []
    c: Positives = []
    epsilon: Annotated[list[NonNegative], BeforeValidator(_listed), AfterValidator(_distinct)] = []


class Continuum(Settings):
    engine: Annotated[Engine, BeforeValidator(_lower)] = "auto"
    threads: Annotated[int, Field(ge=1)] = 8
    memory_mb: Annotated[int, Field(ge=600)] = 3500
    max_training_frames: Annotated[int, Field(ge=10)] = 500_000
    features: dict[Name, Feature] = Field(default={}, validate_default=True)
    grid: Grid = Grid()

    @field_validator("features", mode="before")
    @classmethod
    def _over_the_papers_features(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        merged: dict[str, Any] = dict(PAPER_FEATURES)
        for name, feature in given.items():
            if name in PAPER_FEATURES and isinstance(feature, dict):
                # The paper's codes and matched values mean nothing for other values.
                feature = feature if "values" in feature else PAPER_FEATURES[name] | feature
            merged[name] = feature
        return merged

    def parameters(self, feature: str, system: str, encoder: Encoder | None) -> dict[str, Any]:
        """One system's gamma, c and perhaps epsilon."""
        defaults: dict[str, Any] = {"gamma": ONE_OVER_WIDTH if encoder else 0.01, "c": 3.0, "epsilon": 0.1}
        defaults |= {} if encoder else _PAPER_PARAMETERS.get((feature, system), {})
        given = dict(getattr(self.features[feature], system))
        return {key: defaults[key] if value is None else value for key, value in given.items()}


class Figures(Settings):
    formats: Annotated[
        list[Annotated[Literal["png", "pdf", "svg"], BeforeValidator(_lower)]],
        BeforeValidator(_listed),
        AfterValidator(_distinct),
        Field(min_length=1),
    ] = ["png", "pdf"]
    width_mm: Annotated[float, Field(ge=80, le=500)] | None = None
    font_size: Annotated[float, Field(ge=5, le=20)] = 8.0
    phones: Texts = []


class Config(Settings):
    seed: Annotated[int, Field(ge=0)] = 0
    results_dir: UserPath = "results"
    downloads_dir: UserPath = "data/downloads"
    speakers: list[Speaker] = []
    ema: Smoothing = Smoothing()
    roles: Roles = Roles()
    comparisons: list[Comparison] = []
    corpora: list[Corpus] = []
    continuum: Continuum = Continuum()
    figures: Figures = Figures()

    @property
    def entries(self) -> list[Speaker | Corpus]:
        return [*self.speakers, *self.corpora]

    @field_validator("speakers", "comparisons", "corpora")
    @classmethod
    def _distinct_names(cls, entries: list[Any]) -> list[Any]:
        names = [entry.name.casefold() for entry in entries]
        for entry in entries:
            if names.count(entry.name.casefold()) > 1:
                raise ValueError(f"the name '{entry.name}' is used twice; give each entry its own")
        return entries

    @model_validator(mode="after")
    def _entries_fit_together(self) -> Self:
        corpora = [corpus.name for corpus in self.corpora]
        for speaker in self.speakers:
            if speaker.scored_by and speaker.scored_by not in corpora:
                hint = suggestion(speaker.scored_by, corpora).removesuffix(".")
                raise ValueError(
                    f"`scored_by` of '{speaker.name}' is '{speaker.scored_by}', which is no corpus. {hint}"
                )
        aligned = [entry.name.casefold() for entry in self.entries if entry.align]
        if len(set(aligned)) < len(aligned):
            raise ValueError("a speaker and a corpus that both use `align` need different names")
        return self

    @field_validator("results_dir")
    @classmethod
    def _usable_folder(cls, folder: str) -> str:
        if set(folder) & set("{}"):
            raise ValueError("the folder's name cannot contain { or }")
        return Path(folder).as_posix()
