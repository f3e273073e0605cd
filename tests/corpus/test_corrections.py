from pathlib import Path

import pytest

from artiscope.corpus.corrections import apply_corrections, read_corrections
from artiscope.corpus.recordings import Recording
from artiscope.errors import FileError
from artiscope.formats.records import Segment

SEGMENTS = [Segment(0, 0.1, "a"), Segment(0.1, 0.25, "b"), Segment(0.25, 0.4, "a")]
ONE = Recording(Path("one.csv"), (), "one")
HEADER = "utterance\taction\tstart\tend\tphone\treason\n"
CLEAN = HEADER + "one\trelabel\t0.1\t\tp\theard as voiceless\n"


def corrected(tmp_path, text):
    (tmp_path / "fixes.tsv").write_bytes(text.encode())
    rows = read_corrections(tmp_path / "fixes.tsv", {"one": ONE}, [ONE])
    return apply_corrections(SEGMENTS, rows[ONE], str)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("relabel\t\t0.252\tp", [(0, 0.1, "a"), (0.1, 0.25, "p"), (0.25, 0.4, "a")]),
        ("delete\t\t\tb", [(0, 0.1, "a"), (0.25, 0.4, "a")]),
        ("retime\t0.15\t0.3\tb", [(0, 0.15, "a"), (0.15, 0.3, "b"), (0.3, 0.4, "a")]),
        ("keep", SEGMENTS),
    ],
)
def test_actions(tmp_path, row, expected):
    assert corrected(tmp_path, f"{HEADER}one\t{row}\n") == expected


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace("\t", ","),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(HEADER, HEADER.upper()).replace("one\trelabel", "ONE\tRelabel"),
        "Corrections, second pass\n\n" + CLEAN.replace("\n", "\n\t\t\n\n"),
        CLEAN.replace("heard as voiceless", '"heard as\nvoiceless"'),
    ],
    ids=repr,
)
def test_as_people_save_it(tmp_path, saved):
    assert corrected(tmp_path, saved)[1] == (0.1, 0.25, "p")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "ome\tdrop", "line 2 matches nothing.*Did you mean 'one'"),
        (HEADER + "one\tdelete\t0.17", "line 2 matches nothing"),
        (HEADER + "one\tdelete\t\t\ta", "matches 2 segments"),
        (HEADER + "one\tdorp", "Did you mean 'drop'"),
        (HEADER + "one\tdrop\t0.1", "whole utterance"),
        (HEADER + "one\tdrop\none\tkeep", "both dropped and kept"),
        (HEADER + "one\tretime\t0.1\t0.5\tb", "swallow"),
        (CLEAN.replace("start", "strat"), "Did you mean 'start'"),
        ("one\tdrop", "no header row"),
    ],
    ids=lambda value: value[-18:],
)
def test_bad_rows_name_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(FileError, match=f"fixes.tsv: .*{cause}"):
        corrected(tmp_path, text)
