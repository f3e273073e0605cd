"""The result tables of one speaker or corpus, read on demand."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from artiscope.tables import read_table


@dataclass
class Tables:
    folder: Path
    _read: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __getitem__(self, stem: str) -> pd.DataFrame:
        if stem not in self._read:
            self._read[stem] = read_table(self.folder / f"{stem}.tsv")
        return self._read[stem]


def ema_tables(results: Path, speaker: str) -> Tables:
    return Tables(results / "ema" / speaker)


def role_tables(results: Path, speaker: str, dimension: int) -> Tables:
    return Tables(results / "roles" / speaker / f"{dimension}d")


def corpus_tables(results: Path, corpus: str) -> Tables:
    return Tables(results / "continuum" / corpus)
