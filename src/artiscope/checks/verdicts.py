"""What a check concludes, and how a conclusion stops the run."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.errors import ArtiscopeError
from artiscope.support.files import StrPath, read_json, write_json

Outcome = Literal["passed", "not checked", "confirmed", "stop"]


class Finding(NamedTuple):
    """A fault in one recording."""

    utterance: str
    check: str
    sensor: str
    start: float
    end: float
    measure: float
    limit: float
    unit: str
    action: str  # flag, drop (the utterance), cut (start to end), or keep (a correction overrides it)


@dataclass(frozen=True)
class Verdict:
    """On the session as a whole."""

    check: str
    outcome: Outcome
    summary: str
    fix: str = ""  # for a stop: the line of config that settles it
    evidence: dict[str, Any] = field(default_factory=dict)  # what its figure shows, as plain lists and numbers

    @classmethod
    def load_all(cls, path: StrPath) -> list[Self]:
        """Read what `save_verdicts` wrote."""
        return [cls(**each) for each in read_json(path)]


class SessionError(ArtiscopeError):
    """A check has found that the session would give wrong results."""

    def __init__(self, subject: str, verdict: Verdict, *, can_be_confirmed: bool) -> None:
        confirm = f"\n  If it is right as it is, add:  confirmed: [{verdict.check}]" if can_be_confirmed else ""
        super().__init__(f"{verdict.summary}\n  In the config, under '{subject}': {verdict.fix}{confirm}")
        self.verdict = verdict


def settled(verdict: Verdict, subject: str, confirmed: list[Any], *, can_be_confirmed: bool = True) -> Verdict:
    """Stop, unless the check has passed or the config says that the data are right."""
    if verdict.outcome != "stop":
        return verdict
    if verdict.check not in confirmed:
        raise SessionError(subject, verdict, can_be_confirmed=can_be_confirmed)
    return replace(verdict, outcome="confirmed")


def stretch_finding(
    session: Session, stretch: int, check: str, sensor: str, measure: float, limit: float, unit: str
) -> Finding:
    """Leaves out a short take, or a piece of a long one."""
    row = session.stretches.iloc[stretch]
    action = "drop" if row.is_whole else "cut"
    return Finding(row.utterance, check, sensor, row.start, row.end, float(measure), float(limit), unit, action)


def plain(values: Any) -> list[Any]:
    """An array as evidence."""
    return np.round(np.asarray(values, float), 4).tolist()


def save_verdicts(path: StrPath, verdicts: list[Verdict]) -> None:
    """With their evidence, for the figures."""
    write_json(path, [asdict(verdict) for verdict in verdicts])


def verdict_table(verdicts: list[Verdict]) -> pd.DataFrame:
    """A row for each check, without its evidence."""
    rows = [(verdict.check, verdict.outcome, verdict.summary) for verdict in verdicts]
    return pd.DataFrame(rows, columns=["check", "outcome", "summary"])
