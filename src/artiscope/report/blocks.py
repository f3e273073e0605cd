"""The pieces that the page is made of. The template escapes all their text."""

import base64
import io
from dataclasses import dataclass, field

import pandas as pd
from PIL import Image

from artiscope import layout
from artiscope.files import read_json
from artiscope.results import Results

_MOST_ROWS = 300
_SCREEN_DPI = 200
_CSS_DPI = 125


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    warning: bool = False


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


Block = Paragraph | Listing | Table | Picture | Section


def table(caption: str, content: pd.DataFrame, decimals: int = 2) -> list[Block]:
    """The table as one block, or none if it is empty."""
    content = content.replace("", None).dropna(axis="columns", how="all")
    if content.empty:
        return []

    def cell(column: str, value: object) -> str:
        if pd.isna(value):
            return ""
        return f"{value:.{decimals}f}" if isinstance(value, float) and column != "threshold" else str(value)

    rows = [list(map(cell, content.columns, row)) for row in content.head(_MOST_ROWS).itertuples(index=False)]
    headings = [column[0].upper() + column[1:].replace("_", " ") for column in content.columns]
    numeric = [bool(pd.to_numeric(content[column].dropna(), errors="coerce").notna().all()) for column in content]
    return [Table(caption, headings, rows, numeric, len(content) - len(rows))]


def pictures(results: Results, pattern: str, *, only: tuple[str, ...] = ("",)) -> list[Block]:
    """A figure folder's images whose names start as in `only`, made smaller for the screen."""
    blocks: list[Block] = []
    folder = results.path(pattern)
    for name, caption in read_json(layout.captions_in(folder)).items():
        if not name.startswith(only):
            continue
        with Image.open(folder / f"{name}.png") as image:
            inches = [side / image.info["dpi"][0] for side in image.size]
            small = image.convert("RGB").resize(
                (round(inches[0] * _SCREEN_DPI), round(inches[1] * _SCREEN_DPI)), Image.Resampling.BOX
            )
        small.quantize(dither=Image.Dither.NONE, method=Image.Quantize.FASTOCTREE).save(stream := io.BytesIO(), "PNG")
        data = base64.b64encode(stream.getvalue()).decode()
        blocks.append(Picture(caption, f"{results.name(pattern)}/{name}.pdf", data, round(inches[0] * _CSS_DPI)))
    return blocks
