"""The paper's three systems, and the two yardsticks that they are compared with."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class System:
    name: str  # in the config, in paths and in tables
    title: str  # in figures and sentences
    kind: Literal["svc", "svr"]
    trained_on: Literal["all frames", "the two ends", "the continuum"]

    @property
    def gives_scores(self) -> bool:
        """Scores become classes through cut points. A system that has seen all frames gives classes itself."""
        return self.trained_on != "all frames"

    def training_classes(self, values: list[str], off_continuum: list[str]) -> list[str]:
        """The classes whose frames this system learns from."""
        if self.trained_on == "the two ends":
            return [values[0], values[-1]]
        return values if self.trained_on == "the continuum" else [*values, *off_continuum]


BASELINE = System("baseline", "Baseline", "svc", "all frames")
EXTR = System("extr", "EXTR", "svc", "the two ends")
REGR = System("regr", "REGR", "svr", "the continuum")
SYSTEMS = {system.name: system for system in (BASELINE, EXTR, REGR)}
SCORING = [name for name, system in SYSTEMS.items() if system.gives_scores]

MAJORITY = "majority"  # always the commonest value
RESTRICTED = "baseline_restricted"  # the baseline's votes among the values on the continuum
# In the order of the tables.
TITLES = {
    MAJORITY: "Majority",
    BASELINE.name: BASELINE.title,
    RESTRICTED: "Restricted baseline",
    **{name: SYSTEMS[name].title for name in SCORING},
}

OFF_CONTINUUM = ("nil", "silence")
