"""A phone's model converging step by step: Figure 6 of the 2009 paper."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.lines import Line2D

from artiscope.channels import coordinates, names_of
from artiscope.plots import style
from artiscope.plots.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.roles.lists import critical_lists
from artiscope.roles.stages import FIRST_C_STEP, MOST_STEPS, PHONE_ITSELF, Stages

_STROKES: dict[str, dict[str, Any]] = {
    "Grand": {"color": GREY, "linestyle": ":"},
    "Phone": {"color": VERMILION, "linestyle": "--"},
    "Model": {"color": BLUE, "linewidth": 0.9},
}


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
    figure, axes = style.midsagittal_grid(len(titles), 2 if len(titles) == 4 else 3, *stages.grand)
    for panel, (stage, title) in zip(axes, titles.items(), strict=True):
        for label, ellipses in (("Grand", stages.grand), ("Phone", target), ("Model", stages.ellipses(name, stage))):
            for mean, covariance in zip(*ellipses, strict=True):
                style.draw_ellipse(panel, mean, covariance, **_STROKES[label])
        panel.set_title(f"{title}\nlargest divergence {stages.max_divergence(name, stage):.2f}", fontsize=8)
    style.name_sensors(axes[0], stages.sensors, stages.grand, target)
    style.label_midsagittal(figure, axes)
    symbol = style.symbols(phones)[name]
    handles = [Line2D([], [], **stroke) for stroke in _STROKES.values()]
    figure.legend(handles, ["Grand", f"Phone [{symbol}]", "Model"], loc="outside upper center", ncols=3)
    yield CaptionedFigure(
        "steps",
        figure,
        f"The model of [{symbol}] moves from the grand distribution to the phone's (the paper's Fig. 6).",
    )
