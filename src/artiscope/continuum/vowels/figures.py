"""The vowel space by formants and by scores, and both against the tongue."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from artiscope.continuum.vowels.space import FEWEST_TOKENS, GLIDE
from artiscope.drawing import font, style
from artiscope.drawing.labels import Label, add_label, spread_out
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure

_ACROSS = "fr-back_regr_score"
_UP = "high-low_regr_score"
_PANELS_ON_A_PAGE = 9
_NORMALISED = "normalised Hz"
_BACKDROP = "#999999"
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
    for name, some in style.pages("vowel-space-speakers", speakers, _PANELS_ON_A_PAGE):
        figure = _in_panels({speaker: means[means.speaker == speaker] for speaker in some}, "Hz", len(speakers))
        yield CaptionedFigure(name, figure, f"Each speaker's vowels, by formants. {_KEY}")


def level_space_figures(means: pd.DataFrame) -> Iterator[CaptionedFigure]:
    """For a comparison: a panel for each `level`, all on one scale. A vowel that `is_compared` stands out."""
    levels = list(means.level.unique())
    caption = f"The vowel space in each level. {_KEY}"
    caption += " Vowels that are not compared are grey." * (not means.is_compared.all())
    for name, some in style.pages("vowel-space", levels, _PANELS_ON_A_PAGE):
        panels = {level: means[means.level == level] for level in some}
        yield CaptionedFigure(name, _in_panels(panels, _NORMALISED, len(levels), is_shared=True), caption)


def _in_panels(tables: dict[str, pd.DataFrame], unit: str, total: int, *, is_shared: bool = False) -> Figure:
    columns, height = (2, 3.2) if total < 5 else (3, 2.3)
    width = style.PAGE_WIDTH / (1 if len(tables) > 1 else 1.8)
    figure, panels = style.grid(len(tables), columns, height, width, sharex=is_shared, sharey=is_shared)
    labelled = [(axes, _formants(axes, means)) for axes, means in zip(panels, tables.values(), strict=True)]
    for axes, title in zip(panels, tables, strict=True):
        axes.set_title(style.text(title))
        _as_a_vowel_chart(axes)
    figure.supxlabel(f"F2 ({unit})")
    figure.supylabel(f"F1 ({unit})")
    spread_out(labelled)
    return figure


def _pooled(means: pd.DataFrame) -> Figure:
    scores = [measure for measure in means.measure.unique() if measure.endswith("_score")]
    scores.sort(key=lambda measure: {_ACROSS: 0, _UP: 1}.get(measure, 2))
    has_scores = len(scores) > 1
    figure, (axes,) = style.panels(1, 1 + has_scores, 3.3, style.PAGE_WIDTH / (1 if has_scores else 1.6))
    labelled = [(axes[0], _formants(axes[0], means))]
    axes[0].set(title="Formants", xlabel=f"F2 ({_NORMALISED})", ylabel=f"F1 ({_NORMALISED})")
    _as_a_vowel_chart(axes[0])
    if has_scores:
        labelled.append((axes[1], _vowels(axes[1], means, *scores[:2])))
        axes[1].set(title="Scores", xlabel=_plain(scores[0]), ylabel=_plain(scores[1]))
    spread_out(labelled)
    return figure


def _as_a_vowel_chart(axes: Axes) -> None:
    axes.margins(0.1)
    axes.xaxis.set_inverted(True)
    axes.yaxis.set_inverted(True)


def _formants(axes: Axes, means: pd.DataFrame) -> list[Label]:
    labels = _vowels(axes, means, "f2", "f1")
    for vowel in _side_by_side(means, GLIDE).itertuples():
        start = (vowel.f2_20_median, vowel.f1_20_median)
        end = (vowel.f2_80_median, vowel.f1_80_median)
        colour = VERMILION if vowel.is_compared else _BACKDROP
        axes.update_datalim([start, end])
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": colour, "linewidth": 0.8})
        labels.append(add_label(axes, style.text(vowel.symbol), f"{vowel.f1_20_tokens:,}", start, colour))
    return labels


def _vowels(axes: Axes, means: pd.DataFrame, across: str, up: str) -> list[Label]:
    table = _side_by_side(means.replace({"measure": {across: "x", up: "y"}}), ["x", "y"])
    labels = []
    for is_compared, rows in table.groupby("is_compared"):
        colour = BLUE if is_compared else _BACKDROP
        # The quartiles of a few tokens lie close together, and would look precise.
        many = rows[rows.x_tokens >= FEWEST_TOKENS]
        axes.hlines(many.y_median, many.x_low, many.x_high, color=colour, linewidth=0.7, alpha=0.5)
        axes.vlines(many.x_median, many.y_low, many.y_high, color=colour, linewidth=0.7, alpha=0.5)
        axes.plot(rows.x_median, rows.y_median, "o", color=colour, markersize=3, markerfacecolor="white")
        axes.plot(many.x_median, many.y_median, "o", color=colour, markersize=3)
        for vowel in rows.itertuples():
            place = (vowel.x_median, vowel.y_median)
            ink = "black" if is_compared else _BACKDROP
            labels.append(add_label(axes, style.text(vowel.symbol), f"{vowel.x_tokens:,}", place, ink))
    # The first get the best places.
    return labels[::-1]


def _side_by_side(means: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """A row for each vowel that has all the measures, with columns such as `f1_median`."""
    means = means.assign(is_compared=means.get("is_compared", True)).set_index(["phone", "symbol", "is_compared"])
    own = [means[means.measure == measure].add_prefix(f"{measure}_") for measure in measures]
    return pd.concat(own, axis=1, join="inner").reset_index()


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
