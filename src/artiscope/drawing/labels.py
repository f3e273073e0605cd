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
    """For the panels of one figure, once their limits are set. A label that lies far off gets a line to its point."""
    figure = panels[0][0].figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)  # type: ignore[arg-type]
    pixels = figure.dpi / 72
    for axes, labels in panels:
        points = [axes.transData.transform(name.xy) / pixels for name, _ in labels]
        taken = [Bbox([point - _DOT / 2, point + _DOT / 2]) for point in points]
        for arrow in [text for text in axes.texts if isinstance(text, Annotation) and text.arrow_patch]:
            start, end = axes.transData.transform([arrow.xyann, arrow.xy]) / pixels
            taken += [Bbox([point - 0.5, point + 0.5]) for point in np.linspace(start, end, _POINTS_OF_AN_ARROW)]
        frame = Bbox(axes.bbox.get_points() / pixels)
        for point, label in zip(points, labels, strict=True):
            size = np.array(Bbox.union([text.get_window_extent() for text in label]).size) / pixels
            offsets = [style.scaled(gap) * way + (way - 1) / 2 * size for gap in _GAPS for way in _DIRECTIONS]
            boxes = [Bbox([point + offset, point + offset + size]) for offset in offsets]
            best = int(_covered(boxes, taken, frame).argmin())
            label[0].xyann = tuple(offsets[best])
            taken.append(boxes[best])
            if best >= len(_DIRECTIONS):
                end = style.scaled(_GAPS[best // len(_DIRECTIONS)]) * _DIRECTIONS[best % len(_DIRECTIONS)]
                line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "shrinkA": 0}
                axes.annotate("", label[0].xy, tuple(end), textcoords="offset points", arrowprops=line)


def _covered(boxes: list[Bbox], taken: list[Bbox], frame: Bbox) -> np.ndarray:
    """The area of each box that lies on others, or outside the frame."""
    own = np.array([each.get_points() for each in boxes])[:, None]
    others = np.array([each.get_points() for each in (frame, *taken)])
    shared = (np.minimum(own[:, :, 1], others[:, 1]) - np.maximum(own[:, :, 0], others[:, 0])).clip(0).prod(axis=2)
    outside = boxes[0].width * boxes[0].height - shared[:, 0]
    return (shared[:, 1:].sum(axis=1) + outside).round(3)
