"""Tables with one row a phone: phone sets with their IPA expectations, and feature values."""

from pathlib import Path

from artiscope.errors import FileError
from artiscope.formats.delimited import read_records


def read_phone_table(path: Path) -> tuple[list[str], dict[str, dict[str, str]]]:
    """The columns other than `phone`, and each phone's row."""
    columns, records = read_records(path, ["phone"])
    rows: dict[str, dict[str, str]] = {}
    for line, record in records:
        if not record["phone"]:
            raise FileError(path, f"line {line} has no phone", "Fill it in, or delete the line.")
        if rows.setdefault(record["phone"], record) != record:
            raise FileError(path, f"line {line} lists '{record['phone']}' again, differently", "Keep one of the rows.")
    if not rows:
        raise FileError(path, "it lists no phones", "Add a row for each phone.")
    return [column for column in columns if column != "phone"], rows
