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
AS_BITE_PLANE = "the bite-plane recording"


@dataclass
class Ledger:
    subject: str
    excluded: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def warn(self, text: str) -> None:
        log.warning("%s: %s", self.subject, text)
        self.warnings.append(text)

    def exclude_broken(self, utterance: str, error: FileError) -> None:
        log.warning("%s: left out %s", self.subject, error.reason)
        self.excluded[utterance] = error.reason

    def left_out_unasked(self) -> list[str]:
        asked = (BY_CORRECTIONS, BY_FILES, AS_BITE_PLANE)
        return [name for name, reason in self.excluded.items() if not reason.startswith(asked)]

    def nothing_usable(self, root: Path | str) -> ArtiscopeError:
        counted = Counter(self.excluded.values())
        first = {reason: name for name, reason in reversed(self.excluded.items())}
        lines = [
            f"  {first[reason]}{f' and {count - 1} more' if count > 1 else ''}: {reason}"
            for reason, count in counted.items()
        ]
        more = [f"  and {len(lines) - _REASONS_SHOWN} more"] if len(lines) > _REASONS_SHOWN else []
        return ArtiscopeError(
            "\n".join([f"{root}: no recording of '{self.subject}' can be used.", *lines[:_REASONS_SHOWN], *more])
        )

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(sorted(self.excluded.items()), columns=["utterance", "reason"])

    def save(self, path: StrPath) -> None:
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(**read_json(path))
