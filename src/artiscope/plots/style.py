"""The look that all figures share."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

# Okabe and Ito's palette, which survives the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
GREY, PALE = "#666666", "#CFE5F3"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, "black")
LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
PAGE_WIDTH = 7.0  # inches: two journal columns
_LONGEST_LABEL = 24

mpl.rcParams.update(
    {
        "font.family": "DejaVu Sans",  # ships with matplotlib and covers the IPA
        "font.size": 8,
        "axes.titlesize": 9,
        "axes.titley": 1.0,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "text.parse_math": False,  # a "$" in a label is a dollar sign
        "pdf.fonttype": 42,
        "savefig.dpi": 300,
    }
)

T = TypeVar("T")


class CaptionedFigure(NamedTuple):
    name: str  # the file's stem; never a user's text
    figure: Figure
    caption: str


def panels(
    rows: int, columns: int, height: float, width: float = PAGE_WIDTH, **sharing: Any
) -> tuple[Figure, np.ndarray]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def grid(count: int, columns: int, row_height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """`count` panels in rows of at most `columns`, with room for a legend."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure, axes = panels(rows, columns, rows * row_height + 0.6, **sharing)
    for index in range(count, axes.size):
        axes.flat[index].remove()
        axes.flat[index - columns].tick_params(labelbottom=True)
    return figure, list(axes.flat[:count])


def pages(name: str, items: Sequence[T], most: int) -> Iterator[tuple[str, Sequence[T]]]:
    """Items in shares of at most `most`, each with its file's stem."""
    for start in range(0, len(items), most):
        yield (name if len(items) <= most else f"{name}-{start // most + 1}"), items[start : start + most]


@cache
def _glyphs() -> set[int]:
    return set(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())


def text(label: object) -> str:
    """A user's label, with the code point in place of any character that the font lacks."""
    whole = str(label)
    short = whole if len(whole) <= _LONGEST_LABEL else f"{whole[:12]}…{whole[-11:]}"
    return "".join(char if ord(char) in _glyphs() else f"<{ord(char):X}>" for char in short)


def symbols(phones: pd.DataFrame) -> dict[str, str]:
    """Each phone's IPA symbol; with its label too if it shares the symbol with another phone."""
    shared = phones.ipa.duplicated(keep=False)
    return {
        p: text(f"{ipa} ({p})" if both else ipa) for p, ipa, both in zip(phones.phone, phones.ipa, shared, strict=True)
    }


def paler(colour: str, share: float) -> str:
    """So much of the way to white."""
    red, green, blue = (part + share * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def draw_ellipse(axes: Axes, mean: np.ndarray, covariance: np.ndarray, **style: Any) -> None:
    """Two standard deviations each side of the mean."""
    variances, directions = np.linalg.eigh(covariance)
    width, height = 4 * np.sqrt(variances.clip(0))
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    axes.add_patch(Ellipse(tuple(mean), width, height, angle=angle, **{"fill": False, **style}))
    axes.autoscale(tight=None)


def midsagittal_grid(count: int, columns: int, means: np.ndarray, covariances: np.ndarray) -> tuple[Figure, list[Axes]]:
    """Panels tall enough to show the sensors' ellipses to scale."""
    width, height = np.ptp(means, axis=0) + 6 * np.sqrt(covariances.max())
    row_height = 0.45 + (PAGE_WIDTH - 0.8) / columns * np.clip(height / width, 0.4, 1.2)
    return grid(count, columns, row_height, sharex=True, sharey=True)


def name_sensors(axes: Axes, sensors: Sequence[str], *shapes: tuple[np.ndarray, np.ndarray]) -> None:
    """Each name just below its ellipses. A shape is the sensors' means and covariances."""
    bottoms = np.min([means[:, 1] - 2 * np.sqrt(covariances[:, 1, 1]) for means, covariances in shapes], axis=0)
    for sensor, x, below in zip(sensors, shapes[0][0][:, 0], bottoms, strict=True):
        axes.annotate(text(sensor), (x, below), (0, -2), textcoords="offset points", ha="center", va="top", fontsize=6)
    axes.margins(0.06, 0.15)


def label_midsagittal(figure: Figure, axes: Sequence[Axes]) -> None:
    for panel in axes:
        panel.set_aspect("equal")
    figure.supxlabel("x (mm, front to back)", fontsize=8)
    figure.supylabel("y (mm, upwards)", fontsize=8)
