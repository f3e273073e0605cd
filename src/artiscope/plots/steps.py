"""A phone's model converging step by step: Figure 6 of the 2009 paper."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from artiscope.channels import Channel, coordinates, sensors_of
from artiscope.plots import style
from artiscope.plots.style import BLUE, GREY, VERMILION, CaptionedFigure
from artiscope.roles.comparisons import critical_lists
from artiscope.roles.gaussian import Gaussian, block_diagonal
from artiscope.roles.statistics import Statistics

_MOST_STEPS = 7
_STROKES: dict[str, dict[str, Any]] = {
    "Grand": {"color": GREY, "linestyle": ":"},
    "Phone": {"color": VERMILION, "linestyle": "--"},
    "Model": {"color": BLUE, "linewidth": 0.9},
}


def step_figures(
    statistics: Statistics, roles: pd.DataFrame, phones: pd.DataFrame, examples: Sequence[str]
) -> Iterator[CaptionedFigure]:
    """For the first example phone, or else the phone whose first critical articulator diverges most."""
    lists = critical_lists(roles)
    candidates = [*examples, *roles[roles["rank"] == 1].sort_values("divergence", ascending=False).phone]
    name = next((phone for phone in candidates if lists.get(phone)), None)
    if name is None:
        return
    phone, critical = statistics.phone(name), lists[name].split()[:_MOST_STEPS]
    order = [statistics.articulators.index(articulator) for articulator in critical]
    stages = {
        "Start": phone.initial(),
        f"1: {style.text(critical[0])} set": phone.follow(order[:1], update_dependents=False),
        "1: dependents updated": phone.follow(order[:1]),
    }
    stages |= {
        f"{k}: {style.text(critical[k - 1])} and dependents": phone.follow(order[:k]) for k in range(2, len(order) + 1)
    }
    grand = _by_sensor(phone.neutral, statistics.channels)
    figure, axes = style.midsagittal_grid(len(stages), 2 if len(stages) == 4 else 3, *grand)
    for panel, (title, model) in zip(axes, stages.items(), strict=True):
        for label, distributions in (("Grand", phone.neutral), ("Phone", phone.target), ("Model", model.distributions)):
            for mean, covariance in zip(*_by_sensor(distributions, statistics.channels), strict=True):
                style.draw_ellipse(panel, mean, covariance, **_STROKES[label])
        panel.set_title(f"{title}\nlargest divergence {model.max_divergence:.2f}", fontsize=8)
    style.name_sensors(axes[0], sensors_of(statistics.channels), grand, _by_sensor(phone.target, statistics.channels))
    style.label_midsagittal(figure, axes)
    symbol = style.symbols(phones)[name]
    handles = [Line2D([], [], **stroke) for stroke in _STROKES.values()]
    figure.legend(handles, ["Grand", f"Phone [{symbol}]", "Model"], loc="outside upper center", ncols=3)
    yield CaptionedFigure(
        "steps",
        figure,
        f"The model of [{symbol}] moves from the grand distribution to the phone's (the paper's Fig. 6).",
    )


def _by_sensor(distributions: Gaussian, channels: list[Channel]) -> tuple[np.ndarray, np.ndarray]:
    """Each sensor's midsagittal mean and covariance. In 1D its x and y are independent."""
    mean, covariance = distributions.mean.ravel(), block_diagonal(distributions.covariance)
    pairs = [[channels.index(channel) for channel in coordinates([sensor], 2)] for sensor in sensors_of(channels)]
    return mean[pairs], np.array([covariance[np.ix_(pair, pair)] for pair in pairs])
