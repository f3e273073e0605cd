"""Labels beside their points, each put where it covers no other."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from artiscope.drawing import style
from artiscope.drawing.style import GREY

# In points from a dot to the nearest edge of its label, and the directions in the order of preference.
_GAPS = (2, 7, 13, 20, 28)
_DIRECTIONS = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
_DOT = 4
_POINTS_OF_AN_ARROW = 12

Label = tuple[Annotation, Annotation]  # a name, and the small print that follows it


def add_label(axes: Axes, name: str, small_print: str, place: tuple[float, float], colour: str) -> Label:
    """It lies on its point until `spread_out` has moved it."""
    first = axes.annotate(name, place, (0, 0), textcoords="offset points", color=colour, size="large", va="bottom")
    second = axes.annotate(small_print, (1, 0), xycoords=first, va="bottom", color=GREY, size="x-small")
    for text in (first, second):
        text.set_in_layout(False)
    return first, second


def spread_out(panels: Sequence[tuple[Axes, list[Label]]]) -> None:
    """For the panels of a finished figure, whose layout this fixes. A label far from its dot gets a line."""
    figure = panels[0][0].get_figure(root=True)
    assert figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    pixels = figure.dpi / 72
    ends = style.scaled(1) * np.concatenate([gap * _DIRECTIONS for gap in _GAPS])
    ways = np.tile(_DIRECTIONS, (len(_GAPS), 1))
    for axes, labels in panels:
        points = [axes.transData.transform(name.xy) / pixels for name, _ in labels]
        # A box is its lower left corner and its upper right one.
        taken = [[point - _DOT / 2, point + _DOT / 2] for point in points]
        for arrow in [text for text in axes.texts if isinstance(text, Annotation) and text.arrow_patch]:
            start, end = axes.transData.transform([arrow.xyann, arrow.xy]) / pixels
            taken += [[point - 0.5, point + 0.5] for point in np.linspace(start, end, _POINTS_OF_AN_ARROW)]
        for point, label in zip(points, labels, strict=True):
            size = np.array(Bbox.union([text.get_window_extent() for text in label]).size) / pixels
            offsets = ends + (ways - 1) / 2 * size
            boxes = np.stack([point + offsets, point + offsets + size], axis=1)
            outside = size.prod() - _shared_areas(boxes, axes.bbox.get_points()[None] / pixels)
            best = int((_shared_areas(boxes, np.array(taken)) + outside).round(3).argmin())
            label[0].xyann = tuple(offsets[best])
            taken.append(list(boxes[best]))
            if best >= len(_DIRECTIONS):
                line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "shrinkA": 0}
                axes.annotate("", label[0].xy, tuple(ends[best]), textcoords="offset points", arrowprops=line)


def _shared_areas(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, with all the others together."""
    sides = np.minimum(boxes[:, None, 1], others[:, 1]) - np.maximum(boxes[:, None, 0], others[:, 0])
    return sides.clip(0).prod(axis=2).sum(axis=1)
