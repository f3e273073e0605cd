"""What the report says of the papers' values."""

import re

import pandas as pd

from artiscope.ema.report import symbols_of
from artiscope.page.blocks import Block, Paragraph, Section, table
from artiscope.page.part import About, Part
from artiscope.papers.outputs import PUBLISHED
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig

_CORRECTED = (
    "The sensors' drift was removed here but not in the paper, which makes divergences larger. For the paper's method, "
    "set `drift_correction: false`."
)


def _comparison(published: pd.DataFrame, name: str, remark: str = "") -> list[Block]:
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
    blocks += [Paragraph(remark)] if remark else []
    return [
        Section(
            "Comparison with the publication",
            [*blocks, *(Paragraph(f"Note {n}: {reason}") for n, reason in enumerate(reasons, 1))],
        )
    ]


def _of_speaker(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    remark = _CORRECTED if speaker.drift_correction else ""
    symbols = symbols_of(results, [speaker])
    rows = results.table(PUBLISHED).dropna(subset="dimension")
    in_ipa = [re.sub(r"(?<=\[)[^]]+", lambda label: symbols.get(label[0], label[0]), text) for text in rows.description]
    return _comparison(rows.assign(description=in_ipa), speaker.name, remark)


def _of_corpus(results: Results, config: WholeConfig, corpus: Entry) -> list[Block]:
    return _comparison(results.table(PUBLISHED).query("feature != ''"), corpus.name)


REPORT = Part(speaker=About(details=_of_speaker), corpus=About(details=_of_corpus))
