"""A phone's model converging step by step: Figure 6 of the 2009 paper."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from artiscope.drawing import style
from artiscope.drawing.multiples import Multiples
from artiscope.drawing.sheet import Sheet, ellipse, em
from artiscope.drawing.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.phonetics.channels import coordinates, names_of
from artiscope.roles.lists import critical_lists
from artiscope.roles.stages import FIRST_C_STEP, MOST_STEPS, PHONE_ITSELF, Stages

_STROKES: dict[str, tuple[str, float, str]] = {
    "Grand": (GREY, 1.2, ":"),
    "Phone": (VERMILION, 1.2, "--"),
    "Model": (BLUE, 0.9, "-"),
}


def _key(sheet: Sheet, kind: str, left: float, top: float, width: float, height: float) -> None:
    sheet.line([(left, top + height / 2), (left + width, top + height / 2)], *_STROKES[kind])


def step_figures(
    stages: Stages, roles: pd.DataFrame, phones: pd.DataFrame, examples: Sequence[str]
) -> Iterator[CaptionedFigure]:
    """For the first example phone, or else the phone whose first critical articulator diverges most."""
    lists = critical_lists(roles)
    candidates = [*examples, *roles[roles["rank"] == 1].sort_values("divergence", ascending=False).phone]
    drawn = {*stages.sensors, *names_of(coordinates(stages.sensors, 3))}
    name = next((phone for phone in candidates if lists.get(phone) and set(lists[phone].split()) <= drawn), None)
    if name is None:
        return
    first, *later = map(style.text, lists[name].split()[:MOST_STEPS])
    titles: dict[str | int, str] = {0: "Start", FIRST_C_STEP: f"1: {first} set", 1: "1: dependents updated"}
    for step, articulator in enumerate(later, 2):
        titles[step] = f"{step}: {articulator} and dependents"
    target = stages.ellipses(name, PHONE_ITSELF)
    symbol = style.symbols(phones)[name]
    sheet = Sheet(style.width_for(style.PAGE_WIDTH))
    labels = {"Grand": "Grand", "Phone": f"Phone [{symbol}]", "Model": "Model"}
    top = sheet.legend(1.2 * em(), {labels[kind]: partial(_key, sheet, kind) for kind in _STROKES})
    outlines = {
        stage: {"Grand": stages.grand, "Phone": target, "Model": stages.ellipses(name, stage)} for stage in titles
    }
    points = np.vstack([ellipse(*each) for shapes in (stages.grand, target) for each in zip(*shapes, strict=True)])
    low = points.min(axis=0) - [3, 6]
    high = points.max(axis=0) + 3
    panels = Multiples(sheet, len(titles), 2, top)
    panels.height = panels.width * (high[1] - low[1]) / (high[0] - low[0])
    for index, (stage, title) in enumerate(titles.items()):
        plot = panels.plot(index, (low[0], high[0]), (low[1], high[1]))
        heading = f"{title}; divergence up to {stages.max_divergence(name, stage):.2f}"
        plot.frame(heading, names_x=panels.is_at_bottom(index), names_y=panels.is_at_left(index))
        for kind, shapes in outlines[stage].items():
            for mean, covariance in zip(*shapes, strict=True):
                sheet.line(plot.place(ellipse(mean, covariance)), *_STROKES[kind])
        for sensor, *both in zip(stages.sensors, *stages.grand, *target, strict=True) if not index else ():
            lowest = min(ellipse(*each)[:, 1].min() for each in (both[:2], both[2:]))
            x, y = plot.place(np.array([both[0][0], lowest]))
            sheet.text(x, y + 0.7 * em(), style.text(sensor), 0.75)
    yield CaptionedFigure(
        "steps",
        panels.finished("x (mm, front to back)", "y (mm, upwards)"),
        f"The model of [{symbol}] moves from the grand distribution to the phone's (the paper's Fig. 6).",
    )
