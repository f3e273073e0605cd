"""The vowel space by formants and by scores, and both against the tongue."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from artiscope.drawing import font, style
from artiscope.drawing.style import BLUE, GREY, CaptionedFigure

_ACROSS = "fr-back_regr_score"
_UP = "high-low_regr_score"


def vowel_space_figures(means: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """One figure, by formants and by scores; none if no vowel was measured."""
    if means.empty:
        return
    scores = [measure for measure in means.measure.unique() if measure not in ("f1", "f2")]
    scores.sort(key=lambda measure: {_ACROSS: 0, _UP: 1}.get(measure, 2))
    figure, (axes,) = style.panels(
        1, 2 if len(scores) > 1 else 1, 3.3, style.PAGE_WIDTH / (1 if len(scores) > 1 else 2)
    )
    _vowels(axes[0], means, "f2", "f1")
    axes[0].set(title="Formants", xlabel="F2 (the speaker's z-score)", ylabel="F1 (the speaker's z-score)")
    axes[0].invert_xaxis()
    axes[0].invert_yaxis()
    if len(scores) > 1:
        _vowels(axes[1], means, *scores[:2])
        axes[1].set(title="Scores", xlabel=_plain(scores[0]), ylabel=_plain(scores[1]))
    caption = (
        "The vowel space: each vowel's median, and bars to its quartiles. Front vowels are on the left, and high ones "
        "at the top."
    )
    yield CaptionedFigure("vowel-space", figure, caption)


def _vowels(axes: Axes, means: pd.DataFrame, across: str, up: str) -> None:
    x, y = (means[means.measure == measure].set_index("phone") for measure in (across, up))
    axes.hlines(y["median"], x.low, x.high, color=BLUE, linewidth=0.7, alpha=0.6)
    axes.vlines(x["median"], y.low, y.high, color=BLUE, linewidth=0.7, alpha=0.6)
    axes.plot(x["median"], y["median"], "o", color=BLUE, markersize=3)
    for phone in x.index:
        axes.annotate(style.text(phone), (x["median"][phone], y["median"][phone]), (3, 3), textcoords="offset points")


def _plain(measure: str) -> str:
    """`high-low_regr_score` is "high-low, REGR"."""
    if not measure.endswith("_score"):
        return measure.upper()
    feature, system, _ = measure.rsplit("_", 2)
    return f"{style.text(feature)}, {system.upper()}"


def tongue_figures(check: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """One figure of the correlations; none if there were too few tokens."""
    if check.empty:
        return
    measures = list(check.measure.unique())
    channels = list(check.channel.unique())
    width = max(style.PAGE_WIDTH, 0.3 * len(channels) + 2)
    figure, axes = style.panels(2, 1, 0.42 * len(measures) + 1.4, width)
    is_clear = (check.low > 0) | (check.high < 0)
    for (panel,), column, title in zip(
        axes, ("correlation", "within_phone"), ("Over all tokens", "Within each phone"), strict=True
    ):
        values = check[column].to_numpy(float).reshape(len(measures), len(channels))
        image = panel.imshow(values, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto", interpolation="none")
        for (row, place), value, is_bold in zip(np.ndindex(values.shape), values.ravel(), is_clear, strict=True):
            label = "" if np.isnan(value) else f"{value:z.2f}".replace("0.", ".").replace("-", "−")
            colour = "white" if abs(value) > 0.6 else "black" if is_bold else GREY
            face = font.BOLD if is_bold and column == "correlation" else {}
            panel.text(place, row, label, ha="center", va="center", fontsize=style.scaled(6), color=colour, **face)
        panel.set_xticks(range(len(channels)), map(style.text, channels))
        panel.set_yticks(range(len(measures)), map(_plain, measures))
        panel.set_title(title)
    figure.colorbar(image, ax=axes, shrink=0.6, label="Rank correlation")
    caption = (
        "Scores and formants against the sensors, over the vowels; a continuum of consonants is taken over those. A "
        "bold number's 95% interval, which allows for all the cells, excludes zero. Below, each phone's mean is "
        "removed first, which shows whether a measure follows the tongue from token to token."
    )
    yield CaptionedFigure("tongue-check", figure, caption)
