"""What the report says of the table of tokens."""

from collections.abc import Iterator

from artiscope.config import Config, Speaker
from artiscope.corpus.report import some_names
from artiscope.page.blocks import Block, Paragraph
from artiscope.page.part import About, Part, Remark
from artiscope.studies.tokens.analysis import ALL_TOKENS, METADATA_NOTES, TRAJECTORIES, WITHOUT_METADATA
from artiscope.support.results import Results


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    if len(unlisted := results.table(WITHOUT_METADATA).utterance):
        yield Remark(
            f"The metadata table has no row for {len(unlisted)} of the utterances, so no comparison by its columns "
            f"uses them: {some_names(unlisted)} ({results.name(WITHOUT_METADATA)})."
        )
    for note in results.json(METADATA_NOTES)["notes"]:
        yield Remark(note, "the metadata's spelling interpreted")


def _recordings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    return [
        *(Paragraph(remark.text, warning=not remark.brief) for remark in _remarks(results, config, speaker)),
        Paragraph(
            f"Each token is a row of {results.name(ALL_TOKENS)}, with its context, ready for R. Its movement "
            f"from start to end is in {results.name(TRAJECTORIES)}."
        ),
    ]


REPORT = Part(speaker=About(remarks=_remarks, recordings=_recordings))
