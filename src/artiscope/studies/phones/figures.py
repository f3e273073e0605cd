"""The report's view of a phone, as a figure for a paper."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from artiscope.drawing import style
from artiscope.drawing.style import BLUE, GREY, PALE, VERMILION, CaptionedFigure
from artiscope.ema.analysis import PHONES
from artiscope.english import counted, joined
from artiscope.phonetics.channels import Channel
from artiscope.roles.analysis import ROLES
from artiscope.studies.phones.analysis import PULLS
from artiscope.studies.phones.drawing import Drawing, Drawings, components, first_channel, time_courses
from artiscope.studies.phones.mixtures import TWO_KINDS
from artiscope.studies.phones.words import context_phrase
from artiscope.support.results import Results

_MOST_PULLS = 10
_CAPTION = (
    "The mouth from the side, with the phone in blue over all speech in grey. Its tokens on the most telling channel, "
    "with one Gaussian or two, against the grand distribution. Tokens drawn at random, with the mean of all; "
    "rings are a gesture's onset and offset, and dots its target and release. Each articulator's divergence in time. "
    "The neighbours that clearly pull on that channel, and each articulator's divergence."
)


def phone_figures(results: Results, examples: Sequence[str]) -> Iterator[CaptionedFigure]:
    """One for each of the `examples`, which are labels or symbols. The results are within a dimension and threshold."""
    phones = results.table(PHONES)
    symbols = style.symbols(phones)
    drawings = Drawings(results)
    courses = time_courses(results)
    threshold = float(str(results.keys["threshold"]))
    labels = dict(zip(phones.ipa, phones.phone, strict=True)) | {phone: phone for phone in phones.phone}
    for number, example in enumerate(examples, 1):
        if (phone := labels.get(example)) is None:
            continue
        drawing = drawings.of(phone)
        roles = results.table(ROLES)
        roles = roles[roles.phone == phone].sort_values("divergence", ascending=False)
        critical = list(roles.articulator[roles.role == "critical"])
        channel = first_channel(drawing, critical)
        column = drawings.channels.index(channel)
        label = style.text(channel) + " (mm)" * (Channel.named(channel).sensor in drawings.sensors)
        figure, panels = style.panels(3, 2, 6.8)
        mouth, spread, movement, course, pulls, divergences = panels.flat
        _mouth(mouth, drawings, drawing)
        _spread(spread, drawing, channel, column)
        spread.set(xlabel=label, ylabel="Density")
        _movement(movement, drawing, channel, column)
        movement.set_ylabel(label)
        _course(course, courses.get(phone, pd.DataFrame()), channel, threshold)
        rows = results.table(PULLS)
        _pulls(pulls, rows[(rows.phone == phone) & (rows.channel == channel)], symbols, label)
        _divergences(divergences, roles.dropna(subset="divergence"), threshold)
        tokens = counted(drawing.positions.tokens.iloc[0], "token")
        figure.suptitle(f"[{symbols[phone]}], {tokens}. Critical at {threshold:g}: {joined(map(style.text, critical))}")
        yield CaptionedFigure(f"phone-{number}", figure, _CAPTION)


def _mouth(axes: Axes, drawings: Drawings, drawing: Drawing) -> None:
    if not drawings.sensors:
        axes.set_axis_off()
        return
    axes.plot(*drawings.roof.reshape(-1, 2).T, color="0.85", linewidth=2.5)
    for strokes, colour, width in ((drawings.grand_outline, GREY, 0.5), (drawing.outline, BLUE, 0.9)):
        for stroke in strokes:
            axes.plot(*stroke.T, color=colour, linewidth=width)
    for sensor in drawings.sensors:
        x, y = (drawing.dots[:, drawings.channels.index(sensor + axis)] for axis in "xy")
        axes.plot(x, y, ".", color=BLUE, markersize=1, alpha=0.35)
    axes.set(xlabel="x (mm, front to back)", ylabel="y (mm, upwards)")
    axes.set_aspect("equal", adjustable="datalim")


def _spread(axes: Axes, drawing: Drawing, channel: str, column: int) -> None:
    own = drawing.positions.loc[channel]
    dots = drawing.dots[:, column]
    ends = [*dots, own.grand_mean - 3 * own.grand_sd, own.grand_mean + 3 * own.grand_sd]
    axes.hist(dots, 36, range=(min(ends), max(ends)), density=True, color=PALE)
    curves = {"Grand": (GREY, 1.0, own.grand_mean, own.grand_sd), "Phone": (BLUE, 1.0, own["mean"], own.sd)}
    for kind in drawing.kinds[drawing.kinds.channel == channel].itertuples():
        del curves["Phone"]
        names = ("Commoner kind", "Rarer kind") if kind.shape == TWO_KINDS else ("Core", "Tail")
        for name, colour, part in zip(names, (BLUE, VERMILION), components(kind), strict=True):
            curves[f"{name}, {part[0]:.0%}"] = (colour, *part)
    x = np.linspace(min(ends), max(ends), 200)
    for label, (colour, share, mean, deviation) in curves.items():
        if deviation > 0:
            density = np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
            axes.plot(x, share * density, color=colour, label=label)
    axes.legend()


def _movement(axes: Axes, drawing: Drawing, channel: str, column: int) -> None:
    lags = 1000 * drawing.lags
    tokens = drawing.trajectories[drawing.is_drawn, :, column]
    axes.plot(lags, tokens.T, color=BLUE, linewidth=0.5, alpha=0.5)
    axes.plot(lags, drawing.mean[:, column], color="black", linewidth=1.8)
    gestures = sorted(drawing.landmarks, key=lambda articulator: not channel.startswith(articulator))
    for token, times in (
        zip(tokens, 1000 * drawing.landmarks[gestures[0]][drawing.is_drawn], strict=True) if gestures else ()
    ):
        heights = np.interp(times, lags, token, left=np.nan, right=np.nan)
        axes.scatter(times, heights, 5, ["white", BLUE, BLUE, "white"], edgecolors=BLUE, linewidths=0.5, zorder=2)
    axes.set(xlabel="ms from the midpoint", xlim=lags[[0, -1]])


def _course(axes: Axes, course: pd.DataFrame, channel: str, threshold: float) -> None:
    for name, values in course.items():
        is_active = values.max() > threshold or (name in (channel, channel[:-1]) and values.notna().any())
        axes.plot(1000 * course.index, values, color=BLUE if is_active else "0.8", linewidth=0.9)
        if is_active:
            axes.annotate(style.text(name), (1000 * values.idxmax(), values.max()), ha="center", va="bottom")
    axes.axhline(threshold, color=VERMILION, linestyle="--", linewidth=0.8)
    axes.set(xlabel="ms from the midpoint", ylabel="Divergence from all speech")


def _pulls(axes: Axes, rows: pd.DataFrame, symbols: dict[str, str], label: str) -> None:
    clear = rows[rows.low * rows.high > 0].sort_values("shift", key=abs).tail(_MOST_PULLS).sort_values("shift")
    names = [style.text(context_phrase(row.side, row.other_phone, symbols)) for row in clear.itertuples()]
    axes.hlines(range(len(clear)), clear.low, clear.high, color=BLUE, linewidth=0.8)
    axes.plot(clear["shift"], range(len(clear)), "o", color=BLUE, markersize=3)
    axes.set_yticks(range(len(clear)), names)
    axes.locator_params("x", nbins=6)
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.set_xlabel(f"Pull on {label}" + ("" if names else ": no neighbour has a clear one"))


def _divergences(axes: Axes, roles: pd.DataFrame, threshold: float) -> None:
    axes.bar(range(len(roles)), roles.divergence, color=[BLUE if role == "critical" else PALE for role in roles.role])
    axes.set_xticks(range(len(roles)), map(style.text, roles.articulator), rotation=90)
    axes.axhline(threshold, color=VERMILION, linestyle="--", linewidth=0.8)
    axes.set_ylabel("Divergence in the search")
