"""A figure drawn directly, in inches from its top left corner.

A chart of many cells or small panels is several times as quick to make this way as with an Axes for each.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from artiscope.drawing import style
from artiscope.drawing.stamps import Stamps

Limits = tuple[float, float]
Key = Callable[[float, float, float, float], None]  # draws a sample in the box of that left, top, width and height

_ARROW = np.array([(-0.5, 0.07), (0.1, 0.07), (0.1, 0.27), (0.5, 0), (0.1, -0.27), (0.1, -0.07), (-0.5, -0.07)])
_BREAK = np.full((1, 2), np.nan)


def em() -> float:
    """The font's size in inches, which most lengths here are multiples of."""
    return style.settings.font_size / 72


def text_width(text: str, size: float = 1.0) -> float:
    """In inches, at `size` times the font's size."""
    return size * em() * _width_in_ems(text)


@cache
def _width_in_ems(text: str) -> float:
    widths = [
        text_to_path.get_text_width_height_descent(line, FontProperties(size=10), False)[0] for line in text.split("\n")
    ]
    return max(widths) / 10


class Sheet:
    """Shapes lie in the order in which they are drawn, under all lines, which lie under all text."""

    def __init__(self, width: float) -> None:
        self.width = width
        self._figure = Figure()
        self._flip = Affine2D()
        self._to_page = self._flip + self._figure.dpi_scale_trans
        self._texts = Stamps()
        self._texts.set_transform(self._to_page)
        self._figure.add_artist(self._texts)
        self._shapes: dict[int, list[tuple[ArrayLike, str]]] = defaultdict(list)
        self._lines: dict[tuple[Any, float, Any], list[ArrayLike]] = defaultdict(list)

    def box(self, left: float, top: float, width: float, height: float, fill: str) -> None:
        """A filled rectangle."""
        self._shapes[0].append((_corners(left, top, width, height)[:4], fill))

    def arrow(self, x: float, y: float, length: float, degrees: float, colour: str) -> None:
        """Centred there, and pointing that far anticlockwise from the right."""
        cosine = np.cos(np.radians(degrees))
        sine = np.sin(np.radians(degrees))
        self._shapes[1].append((length * _ARROW @ [[cosine, -sine], [-sine, -cosine]] + [x, y], colour))

    def line(self, points: ArrayLike, colour: Any = "black", width: float = 0.6, dashes: Any = "-") -> None:
        """Through the points (points, 2). Its width is in points."""
        self._lines[colour, width, dashes].append(points)

    def outline(
        self, left: float, top: float, width: float, height: float, colour: str = "black", line: float = 0.6
    ) -> None:
        """A rectangle's edges."""
        self.line(_corners(left, top, width, height), colour, line)

    def dots(self, points: np.ndarray, colour: str, size: float, marker: str = ".") -> None:
        """A marker at each of the points (points, 2)."""
        look: dict[str, Any] = {
            "color": colour,
            "markersize": size,
            "marker": marker,
            "markeredgewidth": 0.5,
            "linestyle": "",
        }
        self._figure.add_artist(Line2D(*points.T, transform=self._to_page, zorder=1.5, **look))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 1.0,
        ha: str = "center",
        va: str = "center_baseline",
        **look: Any,
    ) -> None:
        """At `size` times the font's size. The other arguments are matplotlib's."""
        self._texts.add(x, y, text, size=size * style.settings.font_size, ha=ha, va=va, **look)

    def legend(self, top: float, keys: Mapping[str, Key]) -> float:
        """Centred, in as many rows as it needs. Returns where it ends."""
        rows: list[list[tuple[str, float]]] = [[]]
        for label in keys:
            needed = text_width(label) + 4 * em()
            if rows[-1] and sum(width for _, width in rows[-1]) + needed > self.width:
                rows.append([])
            rows[-1].append((label, needed))
        for row in filter(None, rows):
            left = (self.width - sum(width for _, width in row) + em()) / 2
            for label, width in row:
                keys[label](left, top + 0.2 * em(), 2.2 * em(), 1.2 * em())
                self.text(left + 2.7 * em(), top + 0.8 * em(), label, ha="left")
                left += width
            top += 1.8 * em()
        return top

    def finished(self, height: float) -> Figure:
        """The figure, once all is drawn and its height is known."""
        self._figure.set_size_inches(self.width, height)
        self._flip.scale(1, -1).translate(0, height)
        for layer, shapes in sorted(self._shapes.items()):
            corners, fills = zip(*shapes, strict=True)
            look: dict[str, Any] = {"facecolors": fills, "linewidths": 0, "antialiaseds": bool(layer)}
            self._figure.add_artist(PolyCollection(corners, transform=self._to_page, zorder=layer, **look))
        for (colour, width, dashes), lines in self._lines.items():
            # One broken line is quicker to write than many whole ones.
            points = np.concatenate([part for line in lines for part in (np.reshape(line, (-1, 2)), _BREAK)])
            look = {"color": colour, "linewidth": width, "linestyle": dashes, "solid_capstyle": "butt"}
            self._figure.add_artist(Line2D(*points.T, transform=self._to_page, zorder=2, **look))
        return self._figure


def _corners(left: float, top: float, width: float, height: float) -> list[tuple[float, float]]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height), (left, top)]


@dataclass(frozen=True)
class Plot:
    """A small panel on a sheet, with coordinates of its own."""

    sheet: Sheet
    left: float
    top: float
    width: float
    height: float
    x_limits: Limits
    y_limits: Limits

    def place(self, points: ArrayLike) -> np.ndarray:
        """Where points of the panel's own coordinates lie on the sheet."""
        (x_low, x_high) = self.x_limits
        (y_low, y_high) = self.y_limits
        shares = (np.asarray(points, float) - [x_low, y_high]) / [x_high - x_low, y_low - y_high]
        return shares * [self.width, self.height] + [self.left, self.top]

    def frame(
        self,
        title: str,
        *,
        x_ticks: Sequence[float] = (),
        names_x: bool = True,
        y_ticks: bool = True,
        names_y: bool = True,
    ) -> None:
        """Draw the title, the axes and their ticks. `names_x` and `names_y` say whether those get numbers."""
        sheet = self.sheet
        bottom = self.top + self.height
        tick = 0.3 * em()
        sheet.line([(self.left, self.top), (self.left, bottom), (self.left + self.width, bottom)])
        sheet.text(self.left + self.width / 2, self.top - 0.8 * em(), title)
        for value in x_ticks or _ticks(self.x_limits):
            x, _ = self.place((value, 0))
            sheet.line([(x, bottom), (x, bottom + tick)])
            if names_x:
                sheet.text(x, bottom + em(), _number(value), 0.85)
        for value in _ticks(self.y_limits) if y_ticks else ():
            _, y = self.place((0, value))
            sheet.line([(self.left - tick, y), (self.left, y)])
            if names_y:
                sheet.text(self.left - 1.5 * tick, y, _number(value), 0.85, ha="right")


@cache
def _ticks(limits: Limits) -> list[float]:
    low, high = sorted(limits)
    return [value for value in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= value <= high]


def _number(value: float) -> str:
    return f"{value:z.6g}".replace("-", "−")


def ellipse(mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Points two standard deviations from the mean."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 37)
    return mean + (2 * np.sqrt(variances.clip(0)) * np.column_stack([np.cos(angles), np.sin(angles)])) @ directions.T
