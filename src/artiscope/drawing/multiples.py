"""Many small panels in rows, with one label along each edge."""

import math

from matplotlib.figure import Figure

from artiscope.drawing import style
from artiscope.drawing.sheet import Limits, Plot, Sheet, em


class Multiples:
    """Lengths are in ems."""

    def __init__(
        self, sheet: Sheet, count: int, columns: int, top: float = 0.0, left: float = 4.5, gap: float = 1.0
    ) -> None:
        self.sheet = sheet
        self._count = count
        # Fewer in a row, where the page is narrow for its font.
        self.columns = min(count, max(round(columns * sheet.width / style.scaled(style.PAGE_WIDTH)), 1), columns)
        self._top = top + 2 * em()
        self._left = left * em()
        self._gap = gap * em()
        self.width = (sheet.width - self._left - em() + self._gap) / self.columns - self._gap
        self.height = self.width

    def plot(self, index: int, x_limits: Limits, y_limits: Limits) -> Plot:
        """The panel at that place, counted along the rows."""
        row, column = divmod(index, self.columns)
        left = self._left + column * (self.width + self._gap)
        top = self._top + row * (self.height + 2.4 * em())
        return Plot(self.sheet, left, top, self.width, self.height, x_limits, y_limits)

    def is_at_left(self, index: int) -> bool:
        """Whether the panel begins a row."""
        return index % self.columns == 0

    def is_at_bottom(self, index: int) -> bool:
        """Whether no panel lies below it."""
        return index + self.columns >= self._count

    def finished(self, x_label: str, y_label: str = "") -> Figure:
        """The figure, with a label along the bottom and one up the side."""
        bottom = self._top + math.ceil(self._count / self.columns) * (self.height + 2.4 * em())
        self.sheet.text(self.sheet.width / 2, bottom + 0.2 * em(), x_label)
        self.sheet.text(0.8 * em(), (self._top + bottom) / 2 - em(), y_label, va="center", rotation=90)
        return self.sheet.finished(bottom + 1.4 * em())
