"""What is known of a speaker's phones: IPA symbol, class, and the channels that the IPA chart implies."""

import re
from pathlib import Path

import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.spelling import UNSTRESSED, Spelling, require_known
from artiscope.formats.delimited import refuse_misspelt_columns
from artiscope.formats.phone_tables import read_phone_table
from artiscope.support.resources import table_path

_COLUMNS = ("ipa", "class", "critical")
_MERGED_SYMBOLS = {"ah": "ʌ~ə", "er": "ɝ~ɚ"}


def describe_phones(seen: list[tuple[str, str]], table: str | None, spelling: Spelling) -> pd.DataFrame:
    """One row for each phone seen, in the table's order. There is a `critical` column only if the table has one."""
    phones = {phone for phone, _ in seen}
    if table is None:
        return pd.DataFrame({"phone": sorted(phones), "ipa": sorted(phones), "class": ""})
    path = table_path("phones", table)
    columns, described = _described(path, spelling)
    require_known(path, described, seen)
    result = pd.DataFrame([{"phone": phone, **row} for phone, row in described.items() if phone in phones])
    return result if "critical" in columns else result.drop(columns="critical")


def phone_classes(table: str | None, spelling: Spelling) -> dict[str, str]:
    """Of every phone in the table, since a neighbour need not be among those analysed."""
    described = _described(table_path("phones", table), spelling)[1] if table else {}
    return {phone: row["class"] for phone, row in described.items()}


def _described(path: Path, spelling: Spelling) -> tuple[list[str], dict[str, dict[str, str]]]:
    """The table's columns, and its rows in order, as they are after `phone_map`."""
    columns, listed = read_phone_table(path)
    refuse_misspelt_columns(path, columns, _COLUMNS)
    rows = {spelling.normal(phone): _entry(phone, row) for phone, row in listed.items()}
    described = {phone: row for phone, row in rows.items() if phone not in spelling.phone_map}
    for target in sorted(set(spelling.phone_map.values()) - described.keys()):
        sources = [old for old, new in spelling.phone_map.items() if new == target and old in rows]
        if sources:
            described[target] = _merged(target, [rows[old] for old in sources])
    return columns, {phone: described[phone] for phone in map(spelling.phone, rows)}


def with_merged_schwas(phones: pd.DataFrame, spelling: Spelling, ledger: Ledger) -> pd.DataFrame:
    """ARPAbet without stress digits has one label for two vowels, which must not be shown as either."""
    present = set(phones.phone)
    if not spelling.is_arpabet or present & set(UNSTRESSED.values()):
        return phones
    phones = phones.set_index("phone")
    for label in sorted(present & UNSTRESSED.keys() - set(spelling.phone_map.values())):
        phones.loc[label, "ipa"] = _MERGED_SYMBOLS[label]
        if "critical" in phones:
            phones.loc[label, "critical"] = ""
        ledger.notes.append(
            f"The labels mark no schwa, by {label.upper()}0 or {UNSTRESSED[label]}, so {label} is taken for both the "
            f"full and the reduced vowel, and shown as [{_MERGED_SYMBOLS[label]}]."
        )
    return phones.reset_index()


def _entry(phone: str, row: dict[str, str]) -> dict[str, str]:
    channels = [name for name in re.split(r"[\s,;]+", row.get("critical", "")) if name not in ("", "-")]
    return {"ipa": row.get("ipa") or phone, "class": row.get("class", "").lower(), "critical": " ".join(channels)}


def _merged(name: str, rows: list[dict[str, str]]) -> dict[str, str]:
    """A phone made by `phone_map` keeps what its members have in common."""
    classes = {row["class"] for row in rows}
    shared = [c for c in rows[0]["critical"].split() if all(c in row["critical"].split() for row in rows)]
    return {
        "ipa": rows[0]["ipa"] if len(rows) == 1 else name,
        "class": classes.pop() if len(classes) == 1 else "",
        "critical": " ".join(shared),
    }
