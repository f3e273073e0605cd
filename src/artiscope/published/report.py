"""What the report says of the papers' values."""

import pandas as pd

from artiscope.page.blocks import Block, Paragraph, Section, table
from artiscope.page.part import About, Part
from artiscope.published.outputs import PUBLISHED
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig


def _comparison(published: pd.DataFrame, name: str) -> list[Block]:
    if not len(rows := published[published.name == name]):
        return []
    reasons = list(rows.reason.unique())
    content = rows[["description", "published", "measured", "section"]].assign(
        note=[reasons.index(r) + 1 for r in rows.reason]
    )
    blocks = table(
        "Published and measured values; the notes give the known reasons for differences",
        content.rename(columns={"description": "quantity", "section": "in the paper"}),
    )
    return [
        Section(
            "Comparison with the publication",
            [*blocks, *(Paragraph(f"Note {n}: {reason}") for n, reason in enumerate(reasons, 1))],
        )
    ]


def _of_speaker(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    return _comparison(results.table(PUBLISHED).dropna(subset="dimension"), speaker.name)


def _of_corpus(results: Results, config: WholeConfig, corpus: Entry) -> list[Block]:
    return _comparison(results.table(PUBLISHED).query("feature != ''"), corpus.name)


REPORT = Part(speaker=About(details=_of_speaker), corpus=About(details=_of_corpus))
