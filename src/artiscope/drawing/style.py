"""The look that all figures share."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from artiscope.drawing import font
from artiscope.drawing.settings import Figures
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError

# Okabe and Ito's palette, which survives the common kinds of colour blindness.
BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#666666"
PALE = "#CFE5F3"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, "black")
LINES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
PAGE_WIDTH = 7.0  # inches: two journal columns
_USUAL_POINTS = 8
_LONGEST_LABEL = 24

# A matplotlibrc of the user's could crop the figures, or hand their text to LaTeX.
mpl.rcdefaults()
mpl.rcParams.update(
    {
        "font.family": font.families(),
        "font.size": 8,
        "axes.titlesize": "medium",
        "figure.labelsize": "medium",
        "axes.titley": 1.0,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "text.parse_math": False,  # a "$" in a label is a dollar sign
        "text.hinting": "no_hinting",  # which is slow, and of no use at 300 dots an inch
        "pdf.fonttype": 42,
        "pdf.compression": 2,
        "svg.fonttype": "path",  # readers may lack a font with the IPA
        "svg.hashsalt": "artiscope",
        "savefig.dpi": 300,
    }
)

T = TypeVar("T")
settings = Figures()


def use(chosen: dict[str, Any]) -> None:
    """Take the config's `figures` for all that this process draws."""
    global settings
    settings = Figures(**chosen)
    mpl.rcParams["font.size"] = settings.font_size


def scaled(size: float) -> float:
    """A font size, or a length that must hold text, as it is under the usual font."""
    return size * settings.font_size / _USUAL_POINTS


def width_for(natural: float) -> float:
    """In inches: the config's, or else what the figure needs."""
    return settings.width_mm / 25.4 if settings.width_mm else scaled(natural)


def shown_phones(phones: pd.DataFrame) -> pd.DataFrame:
    """The rows of the phone table that the config chooses, by label or by symbol."""
    if not settings.phones:
        return phones
    chosen = phones[phones.phone.isin(settings.phones) | phones.ipa.isin(settings.phones)]
    if chosen.empty:
        hint = suggestion(settings.phones[0], list(phones.phone))
        raise ArtiscopeError(f"`figures.phones` has none of this speaker's phones. {hint}")
    return chosen


class CaptionedFigure(NamedTuple):
    name: str  # the file's stem; never a user's text
    figure: Figure
    caption: str


def panels(
    rows: int, columns: int, height: float, width: float = PAGE_WIDTH, **sharing: Any
) -> tuple[Figure, np.ndarray]:
    """A figure, and its axes as (rows, columns). Sizes are in inches, under the usual font."""
    figure = Figure(figsize=(width_for(width), scaled(height)), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def grid(
    count: int, columns: int, row_height: float, width: float = PAGE_WIDTH, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """`count` panels in rows of at most `columns`, with room for a legend."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure, axes = panels(rows, columns, rows * row_height + 0.6, width, **sharing)
    for index in range(count, axes.size):
        axes.flat[index].remove()
        axes.flat[index - columns].tick_params(labelbottom=True)
    return figure, list(axes.flat[:count])


def pages(name: str, items: Sequence[T], most: int) -> Iterator[tuple[str, Sequence[T]]]:
    """Items in shares of at most `most`, each with its file's stem."""
    for start in range(0, len(items), most):
        yield (name if len(items) <= most else f"{name}-{start // most + 1}"), items[start : start + most]


def text(label: object) -> str:
    """A user's label, with the code point in place of any character that the font lacks."""
    whole = str(label)
    short = whole if len(whole) <= _LONGEST_LABEL else f"{whole[:12]}…{whole[-11:]}"
    return "".join(char if ord(char) in font.glyphs() else f"<{ord(char):X}>" for char in short)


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


def label_midsagittal(figure: Figure, axes: Sequence[Axes]) -> None:
    """Give side views of the mouth their true shape, and name the axes."""
    for panel in axes:
        panel.set_aspect("equal")
    figure.supxlabel("x (mm, front to back)")
    figure.supylabel("y (mm, upwards)")
