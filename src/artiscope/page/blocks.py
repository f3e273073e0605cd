"""The pieces that the page is made of. The template escapes all their text."""

import re
from dataclasses import dataclass, field

import pandas as pd

from artiscope.support.files import captions_in, read_json
from artiscope.support.results import Results

_MOST_ROWS = 300
_CSS_DPI = 125


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    warning: bool = False
    links: tuple["Link", ...] = ()  # shown after the text


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Table:
    caption: str
    headings: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    omitted: int


@dataclass(frozen=True)
class Picture:
    caption: str
    file: str
    data: str
    width: int


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list["Block"] = field(default_factory=list)
    folded: bool = False
    is_printed: bool = True  # False for long reference material, which is printed only if the reader has unfolded it


@dataclass(frozen=True)
class Bullets:
    items: list[Paragraph]


@dataclass(frozen=True)
class Link:
    text: str
    target: str  # a file below the results, or empty for this page
    place: str = ""  # an `anchor` in it


@dataclass(frozen=True)
class Group:
    """Blocks that an analysis's style or script treats as one, by these HTML attributes."""

    blocks: list["Block"]
    attributes: dict[str, str | None]


@dataclass(frozen=True)
class Markup:
    """What an analysis has made with `render` and a template of its own."""

    html: str


@dataclass(frozen=True)
class Headline:
    """What one part of the study found, for the first screen."""

    title: str  # of the section that has the rest
    sentences: list[str]
    picture: Picture | None = None


Block = Headline | Paragraph | Listing | Table | Picture | Section | Bullets | Link | Group | Markup


def anchor(chapter: str, title: str) -> str:
    """The address of a section in the page. `chapter` is the title of the outermost section that holds it."""
    return re.sub(r"[^\w.-]+", "-", chapter if title == chapter else f"{chapter}/{title}")


def table(caption: str, content: pd.DataFrame, decimals: int = 2, most: int = _MOST_ROWS) -> list[Block]:
    """The table as one block, or none if it is empty. It says how many rows it has past the `most` that it shows."""
    content = content.replace("", None).dropna(axis="columns", how="all")
    if content.empty:
        return []

    def cell(column: str, value: object) -> str:
        if pd.isna(value):
            return ""
        return f"{value:.{decimals}f}" if isinstance(value, float) and column != "threshold" else str(value)

    rows = [list(map(cell, content.columns, row)) for row in content.head(most).itertuples(index=False)]
    headings = [column[0].upper() + column[1:].replace("_", " ") for column in content.columns]
    numeric = [bool(pd.to_numeric(content[column].dropna(), errors="coerce").notna().all()) for column in content]
    return [Table(caption, headings, rows, numeric, len(content) - len(rows))]


def pictures_by_name(results: Results, pattern: str, only: tuple[str, ...]) -> dict[str, Picture]:
    """A figure folder's images whose names start as in `only`."""
    found = {}
    for name, entry in read_json(captions_in(results.path(pattern))).items():
        if name.startswith(only):
            file = f"{results.name(pattern)}/{entry['file']}"
            found[name] = Picture(entry["caption"], file, entry["png"], round(entry["inches"] * _CSS_DPI))
    return found


def pictures(results: Results, pattern: str, *, only: tuple[str, ...] = ("",)) -> list[Block]:
    """Those images, to be shown in the page."""
    return list(pictures_by_name(results, pattern, only).values())


def first_picture(results: Results, pattern: str, *names: str) -> Picture | None:
    """The image whose name starts as the earliest of those does, if there is one."""
    return next((picture for name in names for picture in pictures_by_name(results, pattern, (name,)).values()), None)


def picture_files(results: Results, pattern: str, *, only: tuple[str, ...] = ("",)) -> list[Block]:
    """Links to the same, for those that are not worth their room in the page."""
    files = [Link(name, picture.file) for name, picture in pictures_by_name(results, pattern, only).items()]
    return [Paragraph("Figures in files:", links=tuple(files))] if files else []
