"""Texts that recur in a figure, such as a chart's digits. Each is laid out once, and then stamped at all its places."""

from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform


class Stamps(Artist):
    """Lies above lines, as matplotlib's own texts do."""

    zorder = Text.zorder

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[tuple[str, tuple[tuple[str, Any], ...]], list[tuple[float, float]]] = {}

    def add(self, x: float, y: float, text: str, **look: Any) -> None:
        """The `look` is in the arguments of matplotlib's `Text`."""
        self._places.setdefault((text, tuple(look.items())), []).append((x, y))

    def draw(self, renderer: RendererBase) -> None:
        """Called by matplotlib, for each format."""
        repeater = _Repeater(renderer)
        for (text, look), places in self._places.items():
            repeater.places = self.get_transform().transform(places)
            at_origin = Text(0, 0, text, figure=self.figure, transform=IdentityTransform(), **dict(look))
            at_origin.draw(cast(RendererBase, repeater))


class _Repeater:
    """Stands in for a renderer, and moves a copy of each text from the origin to each of its `places`."""

    def __init__(self, renderer: RendererBase) -> None:
        self._renderer = renderer
        self.places = np.empty((0, 2))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._renderer, name)

    def draw_text(self, context: GraphicsContextBase, x: float, y: float, *others: Any, **named: Any) -> None:
        upwards = -1 if self._renderer.flipy() else 1
        for right, up in self.places.tolist():
            self._renderer.draw_text(context, x + right, y + upwards * up, *others, **named)
