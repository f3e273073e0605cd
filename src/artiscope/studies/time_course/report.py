"""What the report says of phones in time."""

from collections.abc import Iterator

from artiscope.config import Config, Speaker
from artiscope.page.blocks import Block, Paragraph, Section, picture_files
from artiscope.page.part import About, Part
from artiscope.roles.report import at_headline, headline_words
from artiscope.studies.time_course.analysis import ACTIVATIONS, POINTS, TIME_COURSE, TIME_FIGURES
from artiscope.studies.time_course.tracing import LAGS, ROLE_POINTS
from artiscope.support.results import Results


def _findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    results = at_headline(results, config)
    points = results.table(POINTS)
    searched = points[points.role != "too_few_tokens"]
    by_point = searched.groupby("point").apply(lambda rows: (rows.role == "critical").sum() / rows.phone.nunique())
    means = ", ".join(f"{mean:.2f} at {point:.0%}" for point, mean in by_point.items())
    text = (
        f"Critical articulators a phone {headline_words(results)}, by how far through the phone it is read: {means}. "
        "The numbers are in "
        f"{results.name(POINTS)}, {results.name(TIME_COURSE)} and {results.name(ACTIVATIONS)}."
    )
    figures = picture_files(results, TIME_FIGURES)
    return [Section("In time: roles at five points, and activations", [Paragraph(text), *figures], folded=True)]


def _methods(results: Results, config: Config) -> Iterator[str]:
    step_ms = 1000 * (LAGS[1] - LAGS[0])
    yield (
        f"Roles were also found at {len(ROLE_POINTS)} points of each phone, and each articulator's divergence was "
        f"traced every {step_ms:g} ms within {1000 * LAGS[-1]:g} ms of the midpoint, against the midpoints' grand "
        "distribution."
    )


REPORT = Part(speaker=About(findings=_findings), methods=_methods)
