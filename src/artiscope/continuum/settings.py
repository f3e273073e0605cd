"""The config's `continuum`, and how a corpus's speakers are divided."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from artiscope.acoustics.settings import Encoder
from artiscope.support.settings import (
    Name,
    NonNegative,
    Positive,
    Positives,
    Settings,
    Text,
    Texts,
    distinct,
    listed,
    lowered,
)
from artiscope.svm.engines import Engine

RESERVED_VALUES = ("nil", "silence", "no_nil", "balanced", "all")


class SplitSettings(Settings):
    test_speakers: Texts = []
    calibration_speakers: Texts = []


class Classifier(Settings):
    """What is not given is the front end's default."""

    gamma: Positive | None = None
    c: Positive | None = None


class Regressor(Classifier):
    epsilon: NonNegative | None = None


class Scale(Settings):
    """The values of a continuum, from the low end of the score to the high end."""

    values: Annotated[list[Annotated[Text, BeforeValidator(lowered)]], Field(min_length=2)]
    codes: list[float] = []
    matched: list[Annotated[Text, BeforeValidator(lowered)]] = []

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
    epsilon: Annotated[list[NonNegative], BeforeValidator(listed), AfterValidator(distinct)] = []


class Continuum(Settings):
    engine: Annotated[Engine, BeforeValidator(lowered)] = "auto"
    threads: Annotated[int, Field(ge=1)] = 8
    memory_mb: Annotated[int, Field(ge=600)] | None = None  # None follows the machine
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
        own = self.features[feature]
        given = dict({"baseline": own.baseline, "extr": own.extr, "regr": own.regr}[system])
        return {key: defaults[key] if value is None else value for key, value in given.items()}
