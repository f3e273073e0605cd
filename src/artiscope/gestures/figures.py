"""The gestural score, tokens with their landmarks, and the timing of onsets."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from artiscope.drawing import style
from artiscope.drawing.multiples import Multiples
from artiscope.drawing.sheet import Sheet, em
from artiscope.drawing.style import BLUE, GREEN, GREY, SKY, VERMILION, CaptionedFigure
from artiscope.gestures.names import LANDMARKS
from artiscope.gestures.onsets import comparable

FEWEST_WHOLE = 5
_SHADE = "#E3E3E3"
_ROWS_PER_SCORE = 40
_REACH_MS = 300
_MOST_SETS = 9
_INTERVALS = {"left_edge": (GREEN, "^"), "centre": (BLUE, "o"), "right_edge": (VERMILION, "s")}
_MARKS = {
    "Onset, offset": (("onset", "offset"), "o", BLUE),
    "Peak velocity": (("closing_peak", "opening_peak"), "x", GREY),
    "Target, release": (("target", "release"), "s", VERMILION),
}


def gestural_scores(medians: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """A bar for each phone's gesture, from its median landmarks."""
    symbols = style.symbols(style.shown_phones(phones))
    rows = phones[["phone"]].merge(medians[medians.phone.isin(symbols) & (medians.whole >= FEWEST_WHOLE)])
    for stem, page in style.pages("score", list(rows.index), _ROWS_PER_SCORE):
        own = rows.loc[list(page)]
        figure, ((axes,),) = style.panels(1, 1, 1.1 + 0.17 * len(own), 5.0)
        bars = {
            "The label": ("start", "end", 0.9, _SHADE),
            "Onset to offset": ("onset", "offset", 0.45, SKY),
            "Target to release": ("target", "release", 0.45, BLUE),
        }
        for first, last, height, colour in bars.values():
            axes.barh(range(len(own)), 1000 * (own[last] - own[first]), height, 1000 * own[first], color=colour)
        axes.set_yticks(
            range(len(own)), [f"[{symbols[row.phone]}] {style.text(row.articulator)}" for row in own.itertuples()]
        )
        axes.set_xlim(
            1000 * own[["start", "onset"]].min(axis=None) - 10, 1000 * own[["end", "offset"]].max(axis=None) + 10
        )
        axes.set_ylim(len(own) - 0.4, -0.6)
        axes.set_xlabel("Time from the label's midpoint (ms)")
        keys = [Patch(color=colour, label=label) for label, (*_, colour) in bars.items()]
        figure.legend(handles=keys, loc="outside lower center", ncols=3)
        caption = (
            "The gestural score: the median landmarks of each phone's whole gestures. A nasal may have two. "
            f"A phone with under {FEWEST_WHOLE} whole gestures is not drawn."
        )
        yield CaptionedFigure(stem, figure, caption)


def example_figures(traces: pd.DataFrame, gestures: pd.DataFrame, phones: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """A panel for each token of the `traces`."""
    if traces.empty:
        return
    symbols = style.symbols(phones)
    by_token = traces.groupby(["token", "kind"], sort=False)
    gestures = gestures.set_index(["token", "kind"])
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    keys = {label: partial(_key, sheet, marker, colour) for label, (_, marker, colour) in _MARKS.items()}
    top = sheet.legend(1.2 * em(), {**keys, "The label": partial(sheet.box, fill=_SHADE)})
    panels = Multiples(sheet, len(by_token), 4, top, gap=2.6)
    panels.height = 0.55 * panels.width
    for index, (key, trace) in enumerate(by_token):
        gesture = gestures.loc[key]
        trace = trace.dropna()
        middle = (gesture.start + gesture.end) / 2
        times = 1000 * (trace.time - middle)
        values = trace.signal - trace.signal.min()
        height = max(1.1 * values.max(), 1e-9)
        plot = panels.plot(index, (-_REACH_MS, _REACH_MS), (0, height))
        title = f"[{symbols[gesture.phone]}] {style.text(gesture.articulator)}, {style.text(key[0])}"
        plot.frame(title, x_ticks=(-200, 0, 200), names_x=panels.is_at_bottom(index))
        half = min(500 * (gesture.end - gesture.start), _REACH_MS)
        (left, upper), (right, lower) = plot.place([(-half, height), (half, 0)])
        sheet.box(left, upper, right - left, lower - upper, _SHADE)
        sheet.line(plot.place(np.column_stack([times, values])), width=0.8)
        lags = 1000 * (gesture[list(LANDMARKS)].astype(float) - middle)
        for landmarks, marker, colour in _MARKS.values():
            shown = lags[list(landmarks)].loc[lambda own: own.abs() < _REACH_MS]
            sheet.dots(plot.place(np.column_stack([shown, np.interp(shown, times, values)])), colour, 3.5, marker)
    caption = (
        f"{len(by_token)} gestures drawn at random, with their landmarks. A half that cannot be used has none. If many "
        "look wrong, choose another articulator in `gestures.articulators`, or correct them in Praat."
    )
    figure = panels.finished("Time from the label's midpoint (ms)", "Towards the constriction (mm, for a sensor)")
    yield CaptionedFigure("examples", figure, caption)


def onset_figures(onsets: pd.DataFrame, stability: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """A panel for each of the largest sets of words, with the three intervals as the onset grows."""
    if stability.empty:
        return
    shown = stability.nlargest(_MOST_SETS, "tokens")
    by_set = comparable(onsets).groupby("word_set")
    figure, panels = style.grid(len(shown), 3, 2.6, width=min(style.PAGE_WIDTH, 1.2 + 2.4 * len(shown)))
    for axes, row in zip(panels, shown.itertuples(), strict=True):
        own = by_set.get_group(row.word_set).sort_values(["consonants", "cluster"])
        places, clusters = pd.factorize(own.cluster)
        for number, (name, (colour, marker)) in enumerate(_INTERVALS.items()):
            x = places + 0.08 * (number - 1)
            axes.plot(x, 1000 * own[name], marker, color=colour, markersize=2.5, alpha=0.3)
            means = 1000 * own[name].groupby(x).mean()
            label = f"{name.replace('_', ' ').capitalize()}, {getattr(row, name):.1%}"
            axes.plot(means, color=colour, marker=marker, markersize=4, label=label)
        axes.set_xticks(range(len(clusters)), map(style.text, clusters))
        axes.set_title(style.text(row.words.replace(" ", ", ")))
        axes.margins(x=0.15)
        axes.legend(loc="upper left", bbox_to_anchor=(0, -0.12), borderaxespad=0)
    figure.supylabel("Interval to the anchor (ms)")
    caption = (
        f"The timing of onsets in {len(shown)} of {len(stability)} sets of words, with each interval's relative "
        "standard deviation. If a cluster is one onset, the centre stays level as consonants are added; if not, the "
        "right edge does."
    )
    yield CaptionedFigure("onsets", figure, caption)


def _key(sheet: Sheet, marker: str, colour: str, left: float, top: float, width: float, height: float) -> None:
    sheet.dots(np.array([[left + width / 2, top + height / 2]]), colour, 3.5, marker)
