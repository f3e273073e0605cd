"""The aligner's results, as the steps after it read them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from artiscope.corpus.recordings import Recording
from artiscope.corpus.tables import path_in, stored_recording
from artiscope.english import counted, listing
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile
from artiscope.support.provenance import Step

_SHOWN = 8
ALIGNED_LABELS = Step("labels from the aligner")


class Aligned:
    """The aligner's folder, and its table with a row for each prompt that it tried."""

    def __init__(self, folder: Path, table: pd.DataFrame) -> None:
        self._folder = folder
        self._table = table
        self._rows = {row.recording: row for row in table.drop_duplicates("recording").itertuples()}

    def labels_of(self, recording: Recording, root: Path) -> LabelFile | None:
        """None if the aligner did not try the recording. Raises `FileError` if it tried and failed."""
        row = self._rows.get(stored_recording(recording, root))
        if not row:
            return None
        if not row.textgrid:
            problem, _, fix = row.reason.partition(": ")[2].rpartition(". ")
            raise FileError(recording.path, problem, fix)
        ALIGNED_LABELS.take()
        return LabelFile(path_in(self._folder, row.textgrid))

    def summary(self) -> list[str]:
        """A note that the labels are automatic, if any are."""
        count = sum(bool(row.textgrid) for row in self._rows.values())
        text = (
            f"The labels of {counted(count, 'recording')} are from forced alignment (pocketsphinx, American English), "
            "and nobody has checked them. To correct them in Praat, copy the folder from labels/ and name the copy in "
            "`labels`."
        )
        return [text] if count else []

    def warnings(self) -> Iterator[str]:
        """What the labels that were written lack."""
        written = self._table[self._table.textgrid != ""]
        if len(failed := written[written.reason != ""]):
            yield (
                f"{counted(len(failed), 'prompt')} of {len(written):,} could not be aligned, and gave no tokens: "
                f"{_places(failed)}. The table of alignments has the reasons."
            )
        if len(crowded := written[written.other_speech > 0]):
            yield (
                f"Speech or noise outside the prompt is labelled spn, and not analysed, at "
                f"{counted(len(crowded), 'prompt')}: {_places(crowded)}."
            )
        if len(moved := written[written.offset.fillna(0) != 0].drop_duplicates("recording")):
            offsets = listing((f"{row.recording} by {row.offset:+.1f} s" for row in moved.itertuples()), _SHOWN)
            yield (
                "Most prompts did not fit at their own times, and were aligned after they had all been moved: "
                f"{offsets}."
            )
        if words := sorted({word for listed in written.open_stress for word in listed.split()}):
            yield (
                f"The dictionary leaves the stress of these words open, so the vowels in doubt have none: "
                f"{listing(words)}. To settle one, list it in `pronunciations`."
            )


def _places(rows: pd.DataFrame) -> str:
    places = (f"{row.recording} at {row.start:.1f} s" if row.start else row.recording for row in rows.itertuples())
    return listing(places, _SHOWN)
