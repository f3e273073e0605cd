"""Each phone's value for each feature."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from artiscope.config import Corpus
from artiscope.continuum.settings import Scale
from artiscope.continuum.systems import OFF_CONTINUUM
from artiscope.english import listing, nearest, suggestion
from artiscope.errors import FileError
from artiscope.formats.delimited import column_key
from artiscope.formats.phone_tables import read_phone_table
from artiscope.support.resources import table_path

_REMARKS = ("confidence", "note", "comment", "ipa", "example")


@dataclass(frozen=True)
class FeatureTable:
    path: Path
    columns: list[str]
    rows: dict[str, dict[str, str]]

    @classmethod
    def read(cls, name_or_path: str) -> "FeatureTable":
        """A shipped table by its name, or the user's by its path."""
        path = table_path("features", name_or_path)
        columns, rows = read_phone_table(path)
        columns = [column for column in columns if column not in _REMARKS]
        values = {phone: {c: _value(row[c]) for c in columns} for phone, row in rows.items()}
        return cls(path, columns, values)

    def silent_row(self) -> dict[str, str]:
        """The values of a silence that the table does not list: `silence` where a column has that class."""
        return {c: "silence" if any(row[c] == "silence" for row in self.rows.values()) else "nil" for c in self.columns}


def _value(cell: str) -> str:
    """A cell that is empty or a dash is off the continuum. The sign of `-round` is part of the value."""
    text = cell.lower().replace("−", "-")
    return text if text.strip("-–—") else "nil"


def corpus_features(corpus: Corpus, scales: Mapping[str, Scale]) -> list[str]:
    """The features to train on a corpus: those that it names, or else each configured one that its table has."""
    table = FeatureTable.read(str(corpus.feature_table))
    defined = {column_key(name): name for name in scales}
    # A column that is merely like a continuum's name is kept, so that the misspelling is reported.
    alike = [
        column for column in table.columns if nearest(column, defined.keys() - set(table.columns)) or column in defined
    ]
    columns = [column_key(name) for name in corpus.features] or alike or table.columns
    if not columns:
        raise FileError(table.path, "it has no feature columns", "Add a column for each feature.")
    for column in columns:
        if column not in table.columns:
            raise FileError(table.path, f"it has no column '{column}'", suggestion(column, table.columns))
        if column not in defined:
            raise FileError(
                table.path,
                f"the order of the values in column '{column}' is unknown",
                f"List them under `continuum.features.{column}.values`, or name the columns to use in the corpus's "
                f"`features`. {suggestion(column, defined)}",
            )
        values = scales[defined[column]].values
        if strange := sorted({row[column] for row in table.rows.values()} - {*values, *OFF_CONTINUUM}):
            raise FileError(
                table.path,
                f"column '{column}' has the unknown values {listing(strange)}",
                f"Use {listing([*values, *OFF_CONTINUUM])}, or change `continuum.features.{defined[column]}.values`.",
            )
    return [defined[column] for column in columns]
