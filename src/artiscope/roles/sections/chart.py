"""The role chart as a table in the page, with its sentences. It is whole without scripts; `chart.js` moves it."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from artiscope.ema.analysis import PHONES
from artiscope.page.blocks import Block, Group, Markup, Paragraph
from artiscope.page.rendering import render
from artiscope.phonetics.names import Names
from artiscope.roles import shading
from artiscope.roles.analysis import SHIFTS
from artiscope.roles.marks import directions
from artiscope.roles.sections.sentences import role_sentences
from artiscope.roles.sections.stops import Mark, marks_by_stop, stops_of, sureness
from artiscope.roles.settings import Roles
from artiscope.support.results import Results

_HERE = Path(__file__).parent
CHART_STYLE = render(_HERE / "chart.css.jinja", shading=shading)
CHART_SCRIPT = (_HERE / "chart.js").read_text(encoding="utf-8")
_NOT_RESAMPLED = "This threshold has not been resampled or drawn. For that, add it to `roles.thresholds` in the config."


def view_address(speaker: object, phone: str) -> str:
    """Of a phone's own view in the page. Whatever the names hold, it needs no further quoting."""
    return f"phone/{quote(str(speaker), safe='')}/{quote(phone, safe='')}"


def first_threshold(settings: Roles) -> float:
    """The one that the page opens at."""
    return settings.headline_threshold(settings.dimensions[0])


def controls(settings: Roles) -> Markup:
    """The slider and the switch. All those of a page move together."""
    stops = stops_of(settings)
    data = {
        "stops": stops,
        "resampled": settings.thresholds,
        "threshold": first_threshold(settings),
        "dimensions": settings.dimensions,
        "colours": {"critical": shading.CRITICAL, "doubtful": shading.DOUBTFUL, "nearly": shading.NEARLY_CRITICAL},
    }
    return Markup(render(_HERE / "controls.html.jinja", data=data))


def for_dimension(dimension: int, blocks: list[Block]) -> Group:
    """Shown while that dimension is chosen. Without scripts, every dimension's are."""
    return Group(blocks, {"data-dimension": str(dimension)})


def by_threshold(settings: Roles, blocks: Mapping[float, list[Block]]) -> list[Block]:
    """Those of each of the config's thresholds are shown while it is chosen, and a note for any other."""
    variants: dict[Any, list[Block]] = {**blocks, "other": [Paragraph(_NOT_RESAMPLED)]}
    return [
        Group(own, {"data-threshold": str(key), "hidden": None if key == first_threshold(settings) else ""})
        for key, own in variants.items()
    ]


def role_chart(results: Results, settings: Roles, symbols: Mapping[str, str], names: Names) -> Markup:
    """For one speaker and dimension, with the cells and sentences of every stop of the slider."""
    by_stop = marks_by_stop(results, settings)
    threshold = first_threshold(settings)
    shown = by_stop[threshold]
    phones = results.table(PHONES).set_index("phone").loc[list(shown)]
    classes = list(dict.fromkeys(phones["class"]))
    order = sorted(shown, key=lambda phone: classes.index(phones["class"][phone]))
    shifts = results.table(SHIFTS)
    moves = shift_phrases(shifts, names)
    arrows = {(row.phone, row.articulator): row for row in directions(shifts).itertuples()}
    rows = []
    for phone in order:
        cells = [
            _cell(mark, threshold, arrows.get(mark[:2]))
            | {
                "about": f"[{symbols[phone]}], {names.articulator(mark.articulator)} ({mark.articulator})",
                "shift": f" From the usual place: {moves[mark[:2]]}." if mark[:2] in moves else "",
            }
            for mark in shown[phone]
        ]
        about = {"phone": phone, "symbol": symbols[phone], "class": phones["class"][phone], "cells": cells}
        rows.append(about | {"tokens": phones.tokens[phone], "address": view_address(results.keys["speaker"], phone)})

    # Neighbouring stops mostly share their cells and sentences, so each is given once and then by its number.
    states: dict[tuple[Any, ...], int] = {}
    texts: dict[str, int] = {}
    numbered: dict[int, int] = {}
    stops = []
    for stop, marks in by_stop.items():
        for own in marks.values():
            if id(own) not in numbered:
                numbered[id(own)] = states.setdefault(tuple(map(_state, own)), len(states))
        sentences = role_sentences(marks, symbols, names, stop)
        stops.append(
            {
                "rows": [numbered[id(marks[phone])] for phone in order],
                "sentences": [texts.setdefault(sentence, len(texts)) for sentence in sentences],
            }
        )
    return Markup(
        render(
            _HERE / "chart.html.jinja",
            dimension=results.keys["dimension"],
            threshold=threshold,
            columns=[(mark.articulator, names.articulator(mark.articulator)) for mark in shown[order[0]]],
            rows=rows,
            sentences=role_sentences(shown, symbols, names, threshold),
            data={"stops": stops, "states": list(states), "texts": list(texts)},
            shading=shading,
        )
    )


def shift_phrases(shifts: pd.DataFrame, names: Names) -> dict[tuple[str, str], str]:
    """By phone and articulator: how far its mean lies from the grand one, as in "TDy +5.21 mm"."""
    phrases: dict[tuple[str, str], list[str]] = {}
    units = {channel: names.unit(channel) for channel in shifts.channel.unique()}
    for row in shifts.itertuples():
        phrase = f"{row.channel} {row.shift:+.2f} {units[row.channel]}".strip()
        phrases.setdefault((row.phone, row.articulator), []).append(phrase)
    return {key: ", ".join(own) for key, own in phrases.items()}


def _state(mark: Mark) -> tuple[Any, ...]:
    """What changes with the threshold: the role, the divergence, and any label, sureness and fragility."""
    divergence = None if math.isnan(mark.divergence) else round(mark.divergence, 2)
    if not (words := sureness(mark)):
        return mark.role, divergence
    percent = f"{100 * mark.frequency:.0f}" if mark.role == "critical" else ""
    return mark.role, divergence, "?" if mark.is_doubtful else percent, words, int(mark.is_fragile)


def _cell(mark: Mark, threshold: float, arrow: Any) -> dict[str, Any]:
    role, divergence, label, words, *_ = (*_state(mark), "", "")
    finding = "too few tokens" if divergence is None else f"{role}, divergence {divergence:.2f}"
    return {
        "articulator": mark.articulator,
        "role": role,
        "fill": shading.role_fill(role, mark.divergence, threshold, is_doubtful=mark.is_doubtful),
        "is_fragile": mark.is_fragile,
        "angle": round(arrow.angle) if arrow and pd.notna(arrow.angle) else None,
        "sign": arrow.sign if arrow else "",
        "label": label,
        "finding": f"{finding}; {words}" if words else finding,
    }
