"""What the report says of the searches, the baselines and the papers' values."""

import re
from collections.abc import Iterator

import pandas as pd

from artiscope.config import Config, Corpus, Speaker
from artiscope.ema.analysis import PHONES, SAMPLING
from artiscope.ema.report import symbols_of
from artiscope.page.blocks import Block, Headline, Paragraph, Section, table
from artiscope.page.part import REPLICATION, About, Part
from artiscope.papers.analysis import PUBLISHED
from artiscope.papers.details import role_results
from artiscope.papers.held_out import CROSS_VALIDATION
from artiscope.papers.ipa import IPA_BASELINES, ipa_note
from artiscope.papers.verdicts import verdict
from artiscope.support.resources import shipped
from artiscope.support.results import Results

_TITLE = "Comparison with the publication"
_CORRECTED = (
    "The sensors' drift was removed here but not in the paper, which makes divergences larger. For the paper's method, "
    "set `drift_correction: false`."
)
_SEARCH_TERMS = (
    "The roles above come from the greedy search (DFS), which takes the most divergent articulator first. The "
    "exhaustive search (ES) tries every order. The evaluation divergence says how far a model with those roles is "
    "from the phone's real distribution, and the IPA models take their critical articulators from the phone table. In "
    "1D each channel is an articulator; in 2D and 3D each sensor is."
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
            _TITLE,
            [
                Paragraph(verdict(rows)),
                *blocks,
                *(Paragraph(f"Note {n}: {reason}") for n, reason in enumerate(reasons, 1)),
            ],
        )
    ]


def _of_speaker(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    remark = _CORRECTED if speaker.drift_correction else ""
    symbols = symbols_of(results, [speaker])
    rows = results.table(PUBLISHED).dropna(subset="dimension")
    in_ipa = [re.sub(r"(?<=\[)[^]]+", lambda label: symbols.get(label[0], label[0]), text) for text in rows.description]
    return _comparison(rows.assign(description=in_ipa), speaker.name, remark)


def _of_corpus(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    return _comparison(results.table(PUBLISHED).query("feature != ''"), corpus.name)


def _headlines(results: Results, config: Config) -> Iterator[Headline]:
    if sentences := [f"{name}: {verdict(rows)}" for name, rows in results.table(PUBLISHED).groupby("name", sort=False)]:
        yield Headline(REPLICATION, sentences)


def _ipa_remark(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    note = ipa_note(results.table(PHONES), results.json(SAMPLING)["channels"])
    return [Paragraph(note)] if note else []


def _details(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    symbols = symbols_of(results, [speaker])
    sections = [role_results(results.within(dimension=each), config, each, symbols) for each in config.roles.dimensions]
    return [Paragraph(_SEARCH_TERMS), *_of_speaker(results, config, speaker), *sections]


def _methods(results: Results, config: Config) -> Iterator[str]:
    roles = config.roles
    if not config.speakers:
        return
    limit = "" if roles.max_level is None else f", to a depth of {roles.max_level}"
    text = f"The critical articulators were also searched for exhaustively (ES){limit}."
    if results.took(CROSS_VALIDATION):
        text += f" The fit to unseen data was estimated by {roles.folds}-fold cross-validation over the utterances."
    if results.took(IPA_BASELINES) and any(speaker.phones in shipped("phones") for speaker in config.speakers):
        text += (
            " The articulators that the IPA chart implies were taken from artiscope's own table. It is model-labelled, "
            "that is, written by a language model, because the paper does not print its table."
        )
    yield text


REPORT = Part(
    speaker=About(recordings=_ipa_remark, details=_details),
    corpus=About(concerns=lambda corpus: corpus.train, details=_of_corpus),
    headlines=_headlines,
    methods=_methods,
)
