"""Each phone's view in the page. Its words and tables need no script; the scripts beside it draw its pictures."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from artiscope.config import Config, Speaker
from artiscope.corpus.corrections import row_layout
from artiscope.ema.analysis import PHONES
from artiscope.ema.report import in_symbols, plain_names_of, symbols_of
from artiscope.english import counted, joined
from artiscope.gestures.analysis import GESTURE_MEDIANS, LAGS
from artiscope.gestures.measures import median_lags
from artiscope.gestures.names import LAG_MEASURES
from artiscope.gestures.report import REASON_MEANINGS
from artiscope.page.blocks import Block, Bullets, Group, Markup, Paragraph, Table
from artiscope.page.rendering import render
from artiscope.roles.analysis import SHIFTS
from artiscope.roles.sections.chart import first_threshold, for_dimension, shift_phrases, view_address
from artiscope.roles.sections.stops import Mark, resampled_marks, stops_of, sureness
from artiscope.studies.comparisons.analysis import CURVES, DIFFERENCES
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS, title_of
from artiscope.studies.comparisons.sentences import CELL, difference_sentences
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.phones import words
from artiscope.studies.phones.analysis import PULLS
from artiscope.studies.phones.drawing import LANDMARKS, Drawing, Drawings, components, first_channel, time_courses
from artiscope.support.results import Results

_HERE = Path(__file__).parent
VIEW_STYLE = render(_HERE / "view.css.jinja")
VIEW_SCRIPT = "".join(
    (_HERE / name).read_text(encoding="utf-8") for name in ("plots.js", "tokens.js", "course.js", "view.js")
)
_MOST_PULLS = 5
_FEWEST_LAGS = 5
_MOST_DIFFERENCES = 8
_LEVELS = 254  # of a byte, whose last value stands for a gap


class Views:
    """Of one speaker's phones. Each table is divided among them once."""

    def __init__(self, results: Results, config: Config, speaker: Speaker) -> None:
        self._results = results
        self._config = config
        self._speaker = speaker
        self._names = plain_names_of(results, [speaker])
        self._symbols = symbols_of(results, [speaker])
        self._drawings = Drawings(results)
        self._medians = _by_phone(results.table(GESTURE_MEDIANS))
        pulls = results.table(PULLS)
        self._pulls = _by_phone(pulls[pulls.low * pulls.high > 0].sort_values("shift", key=lambda each: -each.abs()))
        roles = config.roles
        own = {dimension: results.within(dimension=dimension) for dimension in roles.dimensions}
        self._marks = {key: resampled_marks(each, first_threshold(roles)) for key, each in own.items()}
        self._shifts = {key: shift_phrases(each.table(SHIFTS), self._names) for key, each in own.items()}
        self._courses = {key: time_courses(each) for key, each in own.items()}
        self._stops = stops_of(roles)
        self._lags = _by_phone(median_lags(results.table(LAGS)))
        self._compared: dict[str, list[str]] = defaultdict(list)
        for comparison in filterfalse(config.corpus_of, config.comparisons):
            self._add_comparison(comparison)

    def blocks(self) -> list[Block]:
        """The list to choose from, and every view."""
        phones = self._results.table(PHONES)
        links = [(self._symbols[phone], view_address(self._speaker.name, phone)) for phone in phones.phone]
        drawings = self._drawings
        shared = {
            "channels": [(name, self._names.articulator(name), self._names.unit(name)) for name in drawings.channels],
            "sensors": drawings.sensors,
            "outline": _rounded(drawings.grand_outline, 1),
            "roof": _rounded(drawings.roof, 1),
            "landmarks": LANDMARKS,
            "reasons": REASON_MEANINGS,
            "corrections": row_layout(self._speaker.corrections),
        }
        picker = Markup(render(_HERE / "picker.html.jinja", links=links, data=shared))
        return [Group([picker, *map(self._view, phones.itertuples())], {"class": "phones", "data-shown-whole": ""})]

    def _view(self, row: Any) -> Group:
        drawing = self._drawings.of(row.phone)
        roles = self._config.roles
        facts = [Paragraph(words.gesture_sentence(each, self._names), "Timing.") for each in self._medians[row.phone]]
        facts.append(Paragraph(words.kind_sentences(drawing.kinds, row.tokens, self._names, self._symbols), "Kinds."))
        heading = {"symbol": self._symbols[row.phone], "speaker": self._speaker.name}
        heading["tokens"] = counted(row.tokens, "token") + (f", labelled {row.phone}" if row.phone != row.ipa else "")
        blocks: list[Block] = [Markup(render(_HERE / "heading.html.jinja", **heading))]
        blocks += [for_dimension(dimension, self._roles(row.phone, dimension)) for dimension in roles.dimensions]
        blocks += [
            *facts,
            *self._comparisons(row.phone),
            Markup(render(_HERE / "pictures.html.jinja", data=self._data(row.phone, drawing))),
            *(for_dimension(dimension, self._role_table(row.phone, dimension)) for dimension in roles.dimensions),
            *self._pull_table(row.phone),
            *self._lag_table(row.phone),
        ]
        return Group(blocks, {"class": "phone", "id": view_address(self._speaker.name, row.phone), "tabindex": "-1"})

    def _roles(self, phone: str, dimension: int) -> list[Block]:
        marks = self._marks[dimension][phone]
        if marks[0].role == "too_few_tokens":
            return [Paragraph("There are too few tokens for roles.")]
        critical = [
            words.named(self._names, mark.articulator, sureness(mark))
            for mark in _strongest_first(marks)
            if mark.role == "critical"
        ]
        threshold = first_threshold(self._config.roles)
        summary = Paragraph(joined(critical) + ".", f"Critical in {dimension}D at threshold {threshold:g}:")
        # The script fills in when the articulators are active, for any threshold.
        return [Group([summary], {"class": "critical"}), Group([], {"class": "when"})]

    def _role_table(self, phone: str, dimension: int) -> list[Block]:
        marks = self._marks[dimension][phone]
        if marks[0].role == "too_few_tokens":
            return []
        rows = [
            [
                mark.articulator,
                self._names.articulator(mark.articulator).removeprefix("the "),
                mark.role,
                f"{mark.divergence:.2f}",
                sureness(mark),
                self._shifts[dimension].get((phone, mark.articulator), ""),
            ]
            for mark in _strongest_first(marks)
        ]
        headings = ["Articulator", "What it is", "Role", "Divergence", "How sure", "From the usual place"]
        caption = f"Every articulator in {dimension}D: the critical ones, and then the nearest to the threshold"
        numeric = [heading == "Divergence" for heading in headings]
        return [Group([Table(caption, headings, rows, numeric, 0)], {"class": "roles"})]

    def _pull_table(self, phone: str) -> list[Block]:
        by_channel = defaultdict(list)
        for row in self._pulls[phone]:
            by_channel[row.channel].append(words.pull_phrase(row, self._symbols))
        if not by_channel:
            return [Paragraph("No neighbour clearly pulls on any articulator.")]
        rows = [
            [
                words.named(self._names, channel).removeprefix("the "),
                self._names.unit(channel),
                "; ".join(own[:_MOST_PULLS]),
            ]
            for channel in self._drawings.channels
            if (own := by_channel[channel])
        ]
        caption = (
            "The neighbours that clearly pull on it: how far those tokens lie from the others, and how many they are. "
            f"Plus is further back, or higher ({self._results.name(PULLS)})"
        )
        table = Table(caption, ["Channel", "Unit", "The strongest pulls"], rows, [False] * 3, 0)
        return [Group([table], {"class": "pulls"})]

    def _lag_table(self, phone: str) -> list[Block]:
        rows = [
            [
                "its own velum" if row.is_velic else f"[{self._symbols.get(row.other_phone, row.other_phone)}]",
                str(row.tokens),
                *("" if np.isnan(lag := getattr(row, name)) else f"{1000 * lag:z.0f}" for name in LAG_MEASURES),
            ]
            for row in self._lags[phone]
            if row.tokens >= _FEWEST_LAGS
        ]
        caption = (
            f"Median lags in ms, to the next consonant's gesture or from the velum's, of "
            f"{_FEWEST_LAGS} tokens or more ({self._results.name(LAGS)})"
        )
        headings = ["With", "Tokens", "Plateau lag", "Onset lag", "Target lag"]
        return [Group([Table(caption, headings, rows, [False, *[True] * 4], 0)], {"class": "lags"})] if rows else []

    def _add_comparison(self, comparison: Comparison) -> None:
        name = comparison.name
        differences, curves = (
            rows[rows.speaker.isin(["", self._speaker.name]) & rows.p_corrected.notna()]
            for rows in (self._results.table(each, text=["level"], comparison=name) for each in (DIFFERENCES, CURVES))
        )
        found = defaultdict(list)
        significant = differences[differences.significant.astype(bool)].sort_values("p_corrected", kind="stable")
        for _, cell in significant.groupby("phone").head(_MOST_DIFFERENCES).groupby(["speaker", *CELL], sort=False):
            [sentence] = difference_sentences(in_symbols(cell, self._symbols), self._names, comparison.significance)
            found[cell.phone.iloc[0]].append(_scoped(sentence, cell))
        for _, own in curves[curves.significant.astype(bool)].groupby(["speaker", *CELL[:-1]], sort=False):
            row = own.iloc[0]
            span = f"between {1000 * own.lag.min():+z.0f} and {1000 * own.lag.max():+z.0f} ms"
            sentence = f"The trajectory of {row.channel} differs, for {title_of(*row[NAME_COLUMNS])}, {span}."
            found[row.phone].append(_scoped(sentence, own))
        if (differences.phone == "").any():
            # Pooled phones have no results of their own.
            return
        tests = differences.phone.value_counts()
        hits = significant.phone.value_counts()
        for phone in self._symbols:
            count = f"{hits.get(phone, 0)} of {counted(tests.get(phone, 0), 'difference')} significant."
            outcome = [count, *found[phone]] if phone in tests or found[phone] else ["This phone was not tested."]
            self._compared[phone].append(" ".join([f"Comparison {name}:", *outcome]))

    def _comparisons(self, phone: str) -> Iterator[Block]:
        if self._compared[phone]:
            yield Group([Bullets(list(map(Paragraph, self._compared[phone])))], {"class": "comparisons"})

    def _data(self, phone: str, drawing: Drawing) -> dict[str, Any]:
        """For the pictures."""
        marks = self._marks[self._config.roles.dimensions[0]][phone]
        critical = [mark.articulator for mark in _strongest_first(marks) if mark.role == "critical"]
        tokens = drawing.tokens
        # A correction gives the times as they stand in the label file.
        times = (tokens[["start", "end"]].to_numpy() - self._speaker.label_offset) / self._speaker.label_stretch
        contexts = {
            column: [self._symbols.get(value, value) if _holds_phones(column) else value for value in values]
            for column, values in drawing.contexts.to_dict("list").items()
            if len(set(values)) > 1
        }
        courses = {key: own[phone] for key, own in self._courses.items() if phone in own}
        return {
            "channel": first_channel(drawing, critical),
            "positions": _rounded(drawing.positions[["mean", "sd", "grand_mean", "grand_sd"]].to_numpy(), 3),
            "kinds": {row.channel: _rounded(np.array(components(row)), 3) for row in drawing.kinds.itertuples()},
            "dots": _packed(drawing.dots),
            "outline": list(map(_packed, drawing.outline)),
            "lags": _rounded(1000 * drawing.lags, 1),
            "mean": _packed(drawing.mean),
            "trajectories": _packed(drawing.trajectories),
            "tokens": list(zip(tokens.utterance, *_rounded(times.T, 4), tokens.word, strict=True)),
            "halves": _rounded(500 * tokens.duration.to_numpy(), 0),
            "contexts": list(contexts.items()),
            "drawn": int(drawing.is_drawn.sum()),
            "outliers": np.flatnonzero(drawing.is_outlier).tolist(),
            "landmarks": [
                (name, _rounded(1000 * lags, 0), drawing.reasons[name].tolist())
                for name, lags in drawing.landmarks.items()
            ],
            "courses": {key: self._course(own) for key, own in courses.items()},
        }

    def _course(self, course: pd.DataFrame) -> dict[str, Any]:
        """The packed divergences are rounded, so `passed` says exactly how many of the slider's stops each is above."""
        passed = np.searchsorted(self._stops, course.fillna(0).to_numpy())
        lags = _rounded(1000 * course.index.to_numpy(), 0)
        counts = {"low": [0] * course.shape[1], "step": [1] * course.shape[1], "bytes": _as_text(passed)}
        return {"lags": lags, "names": list(course), "passed": counts, **_packed(course.to_numpy())}


def _by_phone(table: pd.DataFrame) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    for row in table.itertuples():
        rows[row.phone].append(row)
    return rows


def _strongest_first(marks: list[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: (mark.role != "critical", -round(mark.divergence, 2)))


def _scoped(sentence: str, rows: pd.DataFrame) -> str:
    scope = "" if rows.speaker.iloc[0] else "Across speakers: "
    return scope + sentence + (" That may be drift of the sensors." if rows.confounded.any() else "")


def _holds_phones(column: str) -> bool:
    return column in ("previous", "next", "previous_vowel", "next_vowel")


def _rounded(values: Any, decimals: int) -> Any:
    """As nested lists, with None for a gap."""
    if isinstance(values, list):
        return [_rounded(each, decimals) for each in values]
    numbers = np.round(values.astype(float), decimals).astype(object)
    numbers[~np.isfinite(values)] = None
    return numbers.tolist()


def _packed(values: np.ndarray) -> dict[str, Any]:
    """One byte for each number, which is fine enough to draw. The last axis has a range for each of its entries."""
    rows = np.ma.masked_invalid(values.reshape(-1, values.shape[-1]).astype(float))
    low = rows.min(axis=0).filled(0)
    step = np.maximum(rows.max(axis=0).filled(0) - low, 1e-9) / _LEVELS
    codes = ((rows - low) / step).round().filled(_LEVELS + 1)
    ranges = [[float(f"{number:.5g}") for number in own] for own in (low, step)]
    return {"low": ranges[0], "step": ranges[1], "bytes": _as_text(codes)}


def _as_text(codes: np.ndarray) -> str:
    return base64.b64encode(codes.astype(np.uint8).tobytes()).decode()
