"""What a step left out and why, and what else the user should know."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

from artiscope.errors import ArtiscopeError, FileError
from artiscope.support.files import StrPath, read_json, write_json

log = logging.getLogger(__name__)

_REASONS_SHOWN = 30
# Why a recording is left out, where the user has asked for it.
BY_CORRECTIONS = "dropped by the corrections"
BY_FILES = "left out by the `files` setting"
BY_SPEAKERS = "left out by the `speakers` setting"
AS_BITE_PLANE = "the bite-plane recording"


class NothingUsableError(ArtiscopeError):
    """Every recording is left out."""


@dataclass
class Ledger:
    subject: str
    excluded: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def warn(self, text: str) -> None:
        """Keep a warning for the report, and log it."""
        log.warning("%s: %s", self.subject, text)
        self.warnings.append(text)

    def exclude_broken(self, utterance: str, error: FileError) -> None:
        """Leave an utterance out for what the error says."""
        log.warning("%s: left out %s", self.subject, error.reason)
        self.excluded[utterance] = error.reason

    def left_out_unasked(self) -> list[str]:
        """The utterances that are left out as faulty or incomplete, and not by the config."""
        asked = (BY_CORRECTIONS, BY_FILES, BY_SPEAKERS, AS_BITE_PLANE)
        return [name for name, reason in self.excluded.items() if not reason.startswith(asked)]

    def nothing_usable(self, root: Path | str) -> ArtiscopeError:
        """The error for when every recording is left out, with their reasons."""
        counted = Counter(self.excluded.values())
        first = {reason: name for name, reason in reversed(self.excluded.items())}
        lines = [
            f"  {first[reason]}{f' and {count - 1} more' if count > 1 else ''}: {reason}"
            for reason, count in counted.items()
        ]
        more = [f"  and {len(lines) - _REASONS_SHOWN} more"] if len(lines) > _REASONS_SHOWN else []
        return NothingUsableError(
            "\n".join([f"{root}: no recording of '{self.subject}' can be used.", *lines[:_REASONS_SHOWN], *more])
        )

    def table(self) -> pd.DataFrame:
        """Each utterance that is left out, with its reason."""
        return pd.DataFrame(sorted(self.excluded.items()), columns=["utterance", "reason"])

    def save(self, path: StrPath) -> None:
        """For the next step to go on with."""
        write_json(path, asdict(self))

    def extend(self, later: "Ledger") -> None:
        """Add what a step has noted in a ledger of its own."""
        self.excluded |= later.excluded
        self.notes += later.notes
        self.warnings += later.warnings

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote."""
        return cls(**read_json(path))
