"""The config's `roles`."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from artiscope.ema.settings import Grand
from artiscope.support.settings import Positive, Positives, Settings, distinct, listed

_PAPER_THRESHOLDS = {1: 1.7, 2: 2.3, 3: 2.3}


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
        BeforeValidator(listed),
        AfterValidator(distinct),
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
