"""The role chart as a table in the page. It is whole without scripts; `chart.js` adds the slider."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from artiscope.ema.outputs import PHONES
from artiscope.page.blocks import Markup
from artiscope.page.rendering import render
from artiscope.phonetics.names import Names
from artiscope.roles import shading
from artiscope.roles.marks import role_marks
from artiscope.roles.outputs import CHANCE, LADDER, ROLES, SHIFTS, STABILITY
from artiscope.roles.settings import Roles
from artiscope.studies.sensitivity.outputs import SENSITIVITY
from artiscope.support.results import Results

_HERE = Path(__file__).parent
CHART_STYLE = render(_HERE / "chart.css.jinja", shading=shading)
CHART_SCRIPT = (_HERE / "chart.js").read_text(encoding="utf-8")
_SLIDER = [tenths / 10 for tenths in range(1, 51)]


def marks_at(results: Results, threshold: float) -> pd.DataFrame:
    """The table of `roles/marks.py`, for one speaker and dimension."""
    own = results.within(threshold=threshold, method="dfs")
    return role_marks(*map(own.table, (ROLES, SHIFTS, STABILITY, CHANCE, SENSITIVITY)))


def role_chart(results: Results, settings: Roles, dimension: int, symbols: Mapping[str, str], names: Names) -> Markup:
    """At the headline threshold, with the data that the slider needs for the others."""
    threshold = settings.headline_threshold(dimension)
    marks = {each: marks_at(results, each) for each in settings.thresholds}
    shown = marks[threshold]
    shifts = results.table(SHIFTS)
    moves = shifts.channel + " " + shifts["shift"].map("{:+.2f}".format)
    move_of = moves.groupby([shifts.phone, shifts.articulator]).agg(", ".join).to_dict()
    classes = results.table(PHONES).set_index("phone")["class"]
    rows = []
    for phone, own in shown.groupby("phone", sort=False):
        cells = [
            _cell(row, threshold, symbols[phone], names, move_of.get((phone, row.articulator)))
            for row in own.itertuples()
        ]
        rows.append(
            {
                "phone": phone,
                "symbol": symbols[phone],
                "class": classes[phone],
                "tokens": own.tokens.iloc[0],
                "cells": cells,
            }
        )
    order = list(dict.fromkeys(row["class"] for row in rows))
    rows.sort(key=lambda row: order.index(row["class"]))

    ladder = results.json(LADDER)
    stops = sorted({*settings.thresholds, *(each for each in _SLIDER if each >= settings.dependence_threshold)})
    data = {
        "stops": stops,
        "start": stops.index(threshold),
        "colours": {"critical": shading.CRITICAL, "doubtful": shading.DOUBTFUL, "nearly": shading.NEARLY_CRITICAL},
        "ladders": [ladder.get(row["phone"]) for row in rows],
        # Only the config's thresholds have been resampled.
        "marks": [
            _confidence(marks[stop], [row["phone"] for row in rows]) if stop in marks else None for stop in stops
        ],
    }
    columns = [(name, names.articulator(name)) for name in shown.articulator.unique()]
    title = f"Roles in {dimension}D at threshold"
    return Markup(
        render(_HERE / "chart.html.jinja", title=title, columns=columns, rows=rows, data=data, shading=shading)
    )


def _cell(row: Any, threshold: float, symbol: str, names: Names, move: str | None) -> dict[str, Any]:
    about = f"[{symbol}], {names.articulator(row.articulator)} ({row.articulator})"
    shift = f" From the usual place: {move}." if move else ""
    label, remark = _sureness(row)
    finding = "too few tokens." if row.role == "too_few_tokens" else f"{row.role}, divergence {row.divergence:.2f}."
    return {
        "role": row.role,
        "fill": shading.role_fill(row.role, row.divergence, threshold, is_doubtful=row.is_doubtful),
        "is_fragile": row.is_fragile,
        "angle": None if pd.isna(row.angle) else round(row.angle),
        "sign": row.sign,
        "label": label,
        "about": about,
        "shift": shift,
        "title": f"{about}: {finding}{remark}{shift}",
    }


def _sureness(row: Any) -> tuple[str, str]:
    """A cell's label, and the same in words."""
    if row.is_doubtful:
        return "?", " No better than chance."
    if pd.isna(row.frequency):
        return "", ""
    percent = f"{100 * row.frequency:.0f}"
    label = percent if row.role == "critical" else ""
    fragility = "; fragile" if row.is_fragile else ""
    return label, f" Critical in {percent}% of resamples{fragility}."


def _confidence(marks: pd.DataFrame, phones: list[str]) -> list[list[Any]]:
    by_phone = {
        phone: [(*_sureness(row), row.is_fragile) for row in own.itertuples()] for phone, own in marks.groupby("phone")
    }
    return [by_phone[phone] for phone in phones]
