"""The user's own columns: a table with a row for each utterance or each speaker, and attributes of the speaker."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd

from artiscope.english import listing, nearest, suggestion
from artiscope.errors import FileError
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.formats.delimited import is_number, read_records
from artiscope.formats.labels import LABEL_SUFFIXES
from artiscope.formats.tracks import TRACK_SUFFIXES
from artiscope.support.files import StrPath

_SUFFIXES = (*TRACK_SUFFIXES, *LABEL_SUFFIXES, *AUDIO_SUFFIXES, ".txt")
_MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "#DIV/0!", "#VALUE!")
# Shorter values may be phone symbols, in which case matters.
_SHORTEST_WORD = 3
_MOSTLY = 0.8
# As typed on an East Asian keyboard. Unicode's own folding would also turn the IPA's ʰ into h.
_FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}

Rows = list[tuple[int, dict[str, str]]]


def column_name(heading: str) -> str:
    """A heading as R and pandas like it: `Speech style` is `speech_style`."""
    return re.sub(r"\W+", "_", heading.casefold()).strip("_") or heading


class Metadata(NamedTuple):
    table: pd.DataFrame  # as text, indexed by utterance
    notes: list[str]  # on how it was read
    merged_columns: list[str]  # those that look as if a spreadsheet had merged cells in them


def read_metadata(path: Path, speaker: str, utterances: pd.DataFrame, *, is_corpus: bool = False) -> Metadata:
    """`utterances` is the corpus stage's table: a row may be for a recording that is left out.

    In a corpus, the column `speaker` names one of the corpus's speakers, and `speaker` here is the corpus's name.
    """
    keys, rows = _records(path)
    columns = {column_name(key): key for key in keys if key not in ("utterance", "speaker")}
    if len(columns) < len(set(keys) - {"utterance", "speaker"}):
        raise FileError(path, "two columns differ only in their punctuation", "Rename or remove one.")
    if "speaker" in keys and _looks_merged([row["speaker"] for _, row in rows]):
        raise merged_cells_error(path, "speaker")
    everyone = pd.DataFrame(
        [[row[key] for key in columns.values()] for _, row in rows], columns=list(columns), dtype=str
    )
    if "speaker" in keys and not is_corpus:
        rows = _rows_of(path, speaker, rows)
    finder = _Finder(path, speaker, utterances)
    notes = finder.on_speakers(rows) if is_corpus and "utterance" not in keys else []
    by_utterance: dict[str, dict[str, str]] = {}
    for line, row in rows:
        values = {column: row[key] for column, key in columns.items()}
        whose = row.get("speaker", "") if is_corpus else ""
        names = finder.utterances(line, row["utterance"], whose) if "utterance" in keys else finder.of_speaker(whose)
        for name in names:
            if by_utterance.setdefault(name, values) != values:
                owner = name if "utterance" in keys else whose or speaker
                other = "" if "utterance" in keys else " If the rows are recordings, head their names `utterance`."
                raise FileError(
                    path, f"line {line} is a second, different row for {owner}", "Keep one row for it." + other
                )

    table = pd.DataFrame(list(by_utterance.values()), index=list(by_utterance), columns=list(columns), dtype=str)
    as_saved = table if "utterance" in keys else everyone
    merged = [column for column in table if _looks_merged(list(as_saved[column]))]
    for column in table:
        missing = set(_MISSING)
        if _is_na_a_code(everyone[column]):
            missing.remove("NA")
            notes.append(f"In the column {column} of {path.name}, NA is taken for a value, as the others are like it.")
        table[column] = table[column].mask(table[column].isin(missing), "")
        if column == "text":
            continue
        if (plain := table[column].str.translate(_FULL_WIDTH)).map(is_number).all():
            table[column] = _with_decimal_points(path, plain)
            continue
        # Judged from all speakers' rows, or one's Patient and another's patient would be two groups.
        for spelling, usual in _other_spellings(everyone[column]):
            if (table[column] == spelling).any():
                table[column] = table[column].replace(spelling, usual)
                notes.append(f"In the column {column} of {path.name}, '{spelling}' is taken for '{usual}'.")
    return Metadata(table, notes, merged)


def _records(path: Path) -> tuple[list[str], Rows]:
    """A table without the column `utterance` has a row for each speaker."""
    try:
        return read_records(path, ["utterance"])
    except FileError as error:
        try:
            keys, rows = read_records(path, ["speaker"])
        except FileError:
            raise error from None
    if nameless := [line for line, row in rows if not row["speaker"]]:
        raise FileError(path, f"line {nameless[0]} names no speaker", "Fill in the column speaker, or remove the row.")
    if "order" in keys:
        problem = "it has no column utterance, so its column order cannot give the order of recording"
        raise FileError(path, problem, "Add the column utterance, or rename order, to block_order for instance.")
    return keys, rows


def merged_cells_error(path: StrPath, column: str) -> FileError:
    """For a column whose empty cells may, or may not, mean the value above them."""
    problem = f"each value in the column {column} is followed by empty cells, as when a spreadsheet has merged them"
    return FileError(path, problem, "Fill in every cell, with NA where there is no value, or name the .xlsx file.")


def _looks_merged(cells: list[str]) -> bool:
    followers = [following for cell, following in pairwise(cells) if cell]
    return len(followers) > 1 and bool(cells[0]) and followers.count("") > _MOSTLY * len(followers)


def _is_na_a_code(values: pd.Series) -> bool:
    """As in NA, BA and CA."""
    codes = set(values) - {""}
    return "NA" in codes and len(codes) > 1 and all(re.fullmatch("[A-Z]{2}", code) for code in codes)


def _with_decimal_points(path: Path, numbers: pd.Series) -> pd.Series:
    """1,250 may be one and a quarter or over a thousand. Another number of the column may show which."""
    for mark in ",.":
        with_mark = numbers[numbers.str.contains(mark, regex=False)]
        are_all_in_doubt = len(with_mark) and with_mark.str.fullmatch(rf"[-−+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}").all()
        # A point is the usual decimal mark, so it is in doubt only beside whole numbers of that size.
        if are_all_in_doubt and (mark == "," or numbers.str.fullmatch(r"[1-9]\d{2}").any()):
            problem = (
                f"in the column {numbers.name}, the '{mark}' of {with_mark.iloc[0]} may mark decimals or thousands"
            )
            raise FileError(
                path, problem, "Write thousands without a mark, and decimals with a point and a fourth digit."
            )
    return numbers.str.replace(",", ".").str.replace("−", "-")


def _rows_of(path: Path, speaker: str, rows: Rows) -> Rows:
    """One table may serve several speakers. A row that names none is for them all."""
    own = [(line, row) for line, row in rows if row["speaker"].casefold() in ("", speaker.casefold())]
    if rows and not own:
        hint = suggestion(speaker, sorted({row["speaker"] for _, row in rows}))
        raise FileError(path, f"its column speaker never has '{speaker}', the name in the config", hint)
    return own


def _other_spellings(values: pd.Series) -> Iterator[tuple[str, str]]:
    """Values that differ from a commoner one only in letter case, spacing or a full stop, each with that one."""
    usual: dict[str, str] = {}
    for value, _ in Counter(values).most_common():
        key = " ".join(value.translate(_FULL_WIDTH).casefold().split()).removesuffix(".")
        if len(key) >= _SHORTEST_WORD and usual.setdefault(key, value) != value:
            yield value, usual[key]


class _Finder:
    """Finds the utterance that a row means: by its name or its file's, with or without the folder and suffix."""

    def __init__(self, path: Path, speaker: str, utterances: pd.DataFrame) -> None:
        self._path = path
        self._speaker = speaker
        self._names = list(utterances.utterance)
        self._tracks = dict(zip(utterances.utterance, utterances.track, strict=True))
        self._owners = dict(zip(utterances.utterance, utterances.get("speaker", utterances.track), strict=True))
        self._known_as: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, track in self._tracks.items():
            self._known_as["name", name.casefold()].append(name)
            self._known_as["speaker", _speaker_key(self._owners[name])].append(name)
            for key in _file_keys(track) if track else ():
                self._known_as[key].append(name)

    def of_speaker(self, whose: str) -> list[str]:
        """All utterances if nobody is named."""
        return self._known_as.get(("speaker", _speaker_key(whose)), []) if whose else self._names

    def on_speakers(self, rows: Rows) -> list[str]:
        """A note on the rows that are for nobody in a corpus. Beside a speaker who has no row, one may be misspelt."""
        listed = {_speaker_key(row["speaker"]) for _, row in rows}
        unlisted = [name for name in dict.fromkeys(self._owners.values()) if _speaker_key(name) not in listed]
        idle = [(line, row["speaker"]) for line, row in rows if not self.of_speaker(row["speaker"])]
        for line, name in idle:
            if len(idle) == len(rows) or nearest(name, unlisted):
                problem = f"line {line} is for '{name}', and '{self._speaker}' has no such speaker"
                raise FileError(self._path, problem, f"{suggestion(name, unlisted)} Correct or remove the row.")
        names = listing(name for _, name in idle)
        return [f"{self._path.name} has rows for speakers who are not analysed: {names}."] if idle else []

    def utterances(self, line: int, given: str, whose: str) -> list[str]:
        """One, unless several speak in the recording and the row does not say `whose` it is."""
        place, *without_folder = _file_keys(given)
        keys = [("name", given.casefold()), ("name", place[1]), place, *([] if "/" in place[1] else without_folder)]
        own = set(self.of_speaker(whose)) if whose else self._tracks.keys()
        matches = ([name for name in self._known_as.get(key, []) if name in own] for key in keys)
        found = next(filter(None, matches), [])
        if len({self._tracks[name] or name for name in found}) > 1:
            raise FileError(
                self._path, f"line {line} matches {len(found)} recordings", f"Name one, such as {found[0]}."
            )
        if not found:
            raise FileError(
                self._path,
                f"line {line} is for '{given}', and '{whose or self._speaker}' has no such recording",
                f"{suggestion(given, self._names)} Correct or remove the row, or add a column `speaker` if the table "
                "is for several speakers.",
            )
        return found


def _speaker_key(name: str) -> str:
    """A spreadsheet drops the zeros from a name such as 007."""
    return name.lstrip("0") if name.isdecimal() else name.casefold()


def _file_keys(text: str) -> list[tuple[str, str]]:
    """From the most exact to the least. A spreadsheet drops the zeros from a name such as 007."""
    place = text.replace("\\", "/").casefold()
    if (suffix := PurePosixPath(place).suffix) in _SUFFIXES:
        place = place.removesuffix(suffix)
    stem = place.rpartition("/")[2]
    return [("place", place), ("stem", stem), *([("number", stem.lstrip("0"))] if stem.isdecimal() else [])]
