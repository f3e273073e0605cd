"""Writing Praat TextGrids, entry by entry, since an hour of scores has millions of them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from artiscope.formats.records import Segment
from artiscope.support.files import StrPath, atomic


class IntervalTier(NamedTuple):
    name: str
    segments: Iterable[Segment]  # in order; gaps are filled with empty intervals


class PointTier(NamedTuple):
    name: str
    times: Collection[float]
    marks: Iterable[str]


def write_textgrid(path: StrPath, seconds: float, tiers: Sequence[IntervalTier | PointTier]) -> None:
    """In Praat's long text format, for a recording of that length."""
    span = f"xmin = 0\nxmax = {_number(seconds)}\n"
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{span}')
        stream.write(f"tiers? <exists>\nsize = {len(tiers)}\nitem []:\n")
        for number, tier in enumerate(tiers, 1):
            kind = "IntervalTier" if isinstance(tier, IntervalTier) else "TextTier"
            stream.write(f'item [{number}]:\nclass = "{kind}"\nname = {_quoted(tier.name)}\n{span}')
            stream.writelines(_intervals(tier, seconds) if isinstance(tier, IntervalTier) else _points(tier))


def _intervals(tier: IntervalTier, seconds: float) -> Iterator[str]:
    filled = []
    reached = 0.0
    for start, end, label in [*tier.segments, Segment(seconds, seconds, "")]:
        start = round(min(start, seconds), 6)
        end = round(min(end, seconds), 6)
        filled += [Segment(reached, start, "")] * (start > reached) + [Segment(start, end, label)] * (end > start)
        reached = end
    yield f"intervals: size = {len(filled)}\n"
    for number, (start, end, label) in enumerate(filled, 1):
        yield f"intervals [{number}]:\nxmin = {_number(start)}\nxmax = {_number(end)}\ntext = {_quoted(label)}\n"


def _points(tier: PointTier) -> Iterator[str]:
    yield f"points: size = {len(tier.times)}\n"
    for number, (time, mark) in enumerate(zip(map(float, tier.times), tier.marks, strict=True), 1):
        yield f"points [{number}]:\nnumber = {time:.6f}\nmark = {_quoted(mark)}\n"


def _number(seconds: float) -> str:
    return f"{seconds:.6f}".rstrip("0").removesuffix(".")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
