"""The vowel space by formants and by scores, and both against the tongue."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from artiscope.continuum.vowels.space import FEWEST_TOKENS, GLIDE
from artiscope.drawing import font, style
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure

_ACROSS = "fr-back_regr_score"
_UP = "high-low_regr_score"
_SPEAKERS_ON_A_PAGE = 9
_KEY = (
    f"A dot is a vowel's median, and the small number counts its tokens. From {FEWEST_TOKENS} tokens it is filled, "
    "with bars to the quartiles. An arrow follows a diphthong from a fifth of its duration to four fifths. Front "
    "vowels are on the left, and high ones at the top."
)


def vowel_space_figures(means: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """All speakers together, by formants and by scores, and then each alone; none if no vowel was measured."""
    if len(pooled := means[means.speaker == ""]):
        yield CaptionedFigure("vowel-space", _pooled(pooled), f"The vowel space of all speakers together. {_KEY}")
    speakers = [name for name in means.speaker.unique() if name]
    for name, some in style.pages("vowel-space-speakers", speakers, _SPEAKERS_ON_A_PAGE):
        figure, panels = style.grid(len(some), 2 if len(speakers) < 5 else 3, 3.2 if len(speakers) < 5 else 2.2)
        for axes, speaker in zip(panels, some, strict=True):
            _formants(axes, means[means.speaker == speaker])
            axes.set_title(style.text(speaker))
        figure.supxlabel("F2 (Hz)")
        figure.supylabel("F1 (Hz)")
        yield CaptionedFigure(name, figure, f"Each speaker's vowels, by formants. {_KEY}")


def _pooled(means: pd.DataFrame) -> Figure:
    scores = [measure for measure in means.measure.unique() if measure.endswith("_score")]
    scores.sort(key=lambda measure: {_ACROSS: 0, _UP: 1}.get(measure, 2))
    has_scores = len(scores) > 1
    figure, (axes,) = style.panels(1, 1 + has_scores, 3.3, style.PAGE_WIDTH / (1 if has_scores else 2))
    _formants(axes[0], means)
    axes[0].set(title="Formants", xlabel="F2 (the speaker's z-score)", ylabel="F1 (the speaker's z-score)")
    if has_scores:
        _vowels(axes[1], means, *scores[:2])
        axes[1].set(title="Scores", xlabel=_plain(scores[0]), ylabel=_plain(scores[1]))
    return figure


def _formants(axes: Axes, means: pd.DataFrame) -> None:
    _vowels(axes, means, "f2", "f1")
    for vowel in _side_by_side(means, GLIDE).itertuples():
        start = (vowel.f2_20_median, vowel.f1_20_median)
        end = (vowel.f2_80_median, vowel.f1_80_median)
        axes.update_datalim([start, end])
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": VERMILION, "linewidth": 0.8})
        _label(axes, vowel.symbol, vowel.f1_20_tokens, start, VERMILION, lift=-9)
    axes.margins(0.1)
    axes.invert_xaxis()
    axes.invert_yaxis()


def _vowels(axes: Axes, means: pd.DataFrame, across: str, up: str) -> None:
    table = _side_by_side(means.replace({"measure": {across: "x", up: "y"}}), ["x", "y"])
    # The quartiles of a few tokens lie close together, and would look precise.
    many = table[table.x_tokens >= FEWEST_TOKENS]
    axes.hlines(many.y_median, many.x_low, many.x_high, color=BLUE, linewidth=0.7, alpha=0.6)
    axes.vlines(many.x_median, many.y_low, many.y_high, color=BLUE, linewidth=0.7, alpha=0.6)
    axes.plot(table.x_median, table.y_median, "o", color=BLUE, markersize=3, markerfacecolor="white")
    axes.plot(many.x_median, many.y_median, "o", color=BLUE, markersize=3)
    for vowel in table.itertuples():
        _label(axes, vowel.symbol, vowel.x_tokens, (vowel.x_median, vowel.y_median), "black")


def _side_by_side(means: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """A row for each vowel that has all the measures, with columns such as `f1_median`."""
    own = [
        means[means.measure == measure].set_index(["phone", "symbol"]).add_prefix(f"{measure}_") for measure in measures
    ]
    return pd.concat(own, axis=1, join="inner").reset_index()


def _label(axes: Axes, symbol: str, tokens: int, place: tuple[float, float], colour: str, lift: int = 2) -> None:
    name = axes.annotate(style.text(symbol), place, (2, lift), textcoords="offset points", color=colour, size="large")
    axes.annotate(f"{tokens:,}", (1, 0), xycoords=name, va="bottom", color=GREY, size="x-small")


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
