"""What the report says of the table of tokens."""

from collections.abc import Iterator

from artiscope.corpus.report import some_names
from artiscope.page.blocks import Block, Paragraph
from artiscope.page.part import About, Part
from artiscope.studies.tokens.outputs import ALL_TOKENS, METADATA_NOTES, TRAJECTORIES, WITHOUT_METADATA
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig


def _warnings(results: Results, config: WholeConfig, speaker: Entry) -> Iterator[str]:
    if len(unlisted := results.table(WITHOUT_METADATA).utterance):
        yield (
            f"The metadata table has no row for {len(unlisted)} of the utterances, so no comparison by its columns "
            f"uses them: {some_names(unlisted)} ({results.name(WITHOUT_METADATA)})."
        )


def _recordings(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    return [
        *(Paragraph(text, warning=True) for text in _warnings(results, config, speaker)),
        *map(Paragraph, results.json(METADATA_NOTES)["notes"]),
        Paragraph(
            f"Each token is a row of {ALL_TOKENS}, with its context, ready for R. Its movement from start to end is "
            f"in {results.name(TRAJECTORIES)}."
        ),
    ]


REPORT = Part(speaker=About(warnings=_warnings, recordings=_recordings))
