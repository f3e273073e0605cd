"""Context from the labels, and the user's own columns."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from stages import run_speaker
from writers import SENSORS, csv_text, textgrid, utterance, write_speaker

from artiscope.corpus.metadata import read_metadata
from artiscope.errors import ArtiscopeError
from artiscope.studies import add_context
from artiscope.studies.tokens.analysis import SPEAKER_TOKENS
from artiscope.studies.tokens.table import gathered, read_token_table
from artiscope.tables import write_table

SENTENCE = ["S", "EY1", "AH0", "B", "AW2", "T", "sp", "K", "spn", "IY1", "P", "S"]
WORDS = [(0, 2, "say"), (2, 6, "about"), (7, 8, "k"), (9, 12, "eeps")]


@pytest.fixture(scope="module")
def sentences(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    for number in range(1, 5):
        times, positions, segments = utterance(number)
        spoken = [(start, end, label) for (start, end, _), label in zip(segments[1:-1], SENTENCE, strict=True)]
        words = [(spoken[first][0], spoken[after - 1][1], word) for first, after, word in WORDS]
        (folder / f"take{number}.csv").write_text(csv_text(times, positions, SENSORS))
        (folder / f"take{number}.TextGrid").write_text(textgrid([("words", words), ("phones", [segments[0], *spoken])]))
    return folder


def test_context_word_and_stress(sentences):
    tokens = run_speaker(sentences, preset="arpabet").tokens.query("utterance == 'take2'")
    columns = ["phone", "stress", "word_position", "previous", "next", "next_class", "previous_vowel", "next_vowel"]
    assert [" ".join(cell or "-" for cell in row) for row in tokens[columns].to_numpy()] == [
        "s - initial pause ey diphthong - ey",
        "ey 1 final s ax vowel - ax",
        "ax 0 initial ey b plosive ey aw",
        "b - medial ax aw diphthong ax aw",
        "aw 2 medial b t plosive ax -",
        "t - final aw sp pause aw -",
        "k - only sp spn noise - -",
        "iy 1 initial spn p plosive - -",
        "p - medial iy s fricative iy -",
        "s - final p - - iy -",
    ]
    assert list(tokens.rate) == pytest.approx([10 / (tokens.end - tokens.start).sum()] * 10)
    assert set(tokens.order) == {2}


def test_a_neighbour_counts_though_it_is_not_analysed_and_a_correction_brings_its_stress(sentences, tmp_path):
    start = utterance(1)[2][3][0]
    (fixes := tmp_path / "fixes.csv").write_text(f"utterance,action,start,phone\ntake1,relabel,{start},IH2\n")
    tokens = run_speaker(sentences, preset="arpabet", words={"exclude": ["say"]}, corrections=str(fixes)).tokens
    assert tokens.iloc[0][["phone", "stress", "previous", "previous_class"]].tolist() == ["ih", "2", "ey", "diphthong"]


def test_where_only_targets_are_labelled_the_context_is_unknown(tmp_path):
    def targets(_, times, positions, segments):
        return times, positions, [(a, b, p if index % 4 == 2 else "") for index, (a, b, p) in enumerate(segments)]

    tokens = run_speaker(write_speaker(tmp_path, edit=targets)).tokens
    assert set(tokens.previous) | set(tokens.next_class) | set(tokens.stress) == {""}
    assert tokens.rate.isna().all()


def test_context_in_a_notebook_keeps_the_rows_order_and_skips_empty_pauses():
    rows = [
        ("b", "t", 0.0, 0.1),
        ("a", "i", 0.1, 0.3),
        ("a", "sp", 0.1, 0.1),
        ("a", "k", 0.0, 0.1),
        ("a", "s", 0.5, 0.6),
    ]
    tokens = add_context(pd.DataFrame(rows, columns=["utterance", "phone", "start", "end"], index=[7] * 5))
    assert tokens[["phone", "previous", "next"]].to_numpy().tolist() == [
        ["t", "", ""],
        ["i", "k", ""],
        ["k", "", "i"],
        ["s", "", ""],
    ]


def test_metadata_and_attributes_join_the_tokens(tmp_path):
    folder = write_speaker(tmp_path, count=4)
    (table := folder / "style.csv").write_text("Utterance;Speech style\ntake1;fast\ntake2;slow\ntake4;NA\n")
    result = run_speaker(folder, metadata=str(table), attributes={"Group": "control", "age": 31, "native": True})
    tokens, unlisted = result.tokens, result.without_metadata
    assert tokens.groupby("utterance").speech_style.first().tolist() == ["fast", "slow", "", ""]
    assert tokens.iloc[0][["group", "age", "native"]].tolist() == ["control", "31", "true"]
    assert list(unlisted.utterance) == ["take3"]
    assert not result.ledger.excluded


@pytest.mark.parametrize(
    ("text", "attributes", "message"),
    [
        ("utterance,rate\ntake1,fast\n", {}, "column called rate already"),
        ("utterance,order\ntake1,1\n", {}, "no number for take2"),
        ("utterance,group\ntake1,a\n", {"group": "b"}, "`attributes` of 'lab' has group"),
    ],
)
def test_columns_that_clash_are_refused(tmp_path, text, attributes, message):
    (table := tmp_path / "own.csv").write_text(text)
    with pytest.raises(ArtiscopeError, match=message):
        run_speaker(write_speaker(tmp_path / "takes", count=4), metadata=str(table), attributes=attributes).path(
            SPEAKER_TOKENS
        )


UTTERANCES = pd.DataFrame(
    {"utterance": ["007", "take2", "a/x", "b/x"], "track": ["pos/007.pos", "pos/take2.pos", "a/x.csv", "b/x.csv"]}
)


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "own.csv").write_bytes(text.encode(encoding))
    return read_metadata(path, "anna", UTTERANCES)


@pytest.mark.parametrize(
    "text",
    [
        "utterance,style,tempo\n007,légère,1.5\ntake2,slow,2\na/x,slow,\n",
        "Title\r\n\r\nUTTERANCE;Style;Tempo;\r\n7;légère;1,5;\r\n;;;\r\n Take2.wav ;slow;2;\r\na\\x.csv;Slow;#N/A\r\n",
        "speaker\tutterance\tstyle\ttempo\nAnna\tpos/007\tlégère\t1.5\nben\tother\tx\t1\n\ttake2\tslow\t2\nanna\ta/x\tslow\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_tables_as_people_save_them(tmp_path, text, encoding):
    table = read(tmp_path, text, encoding).table
    assert table.reset_index().to_numpy().tolist() == [
        ["007", "légère", "1.5"],
        ["take2", "slow", "2"],
        ["a/x", "slow", ""],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("utterance,style\ntak2,slow\n", "line 2 is for 'tak2'.*Did you mean 'take2'"),
        ("utterance,style\nc/take2,slow\n", "no such recording"),
        ("utterance,style\nx,slow\n", "matches 2 recordings"),
        ("utterance,style\n007,slow\n7,fast\n", "line 3 is a second, different row"),
        ("utterance,speaker\n007,ana\n", "Did you mean 'ana'"),
        ("file,style\n007,slow\n", "no header row"),
    ],
)
def test_rows_that_cannot_be_placed_are_named(tmp_path, text, message):
    with pytest.raises(ArtiscopeError, match=f"own.csv.*{message}"):
        read(tmp_path, text)


def test_a_workbook_with_a_title_and_merged_cells(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("takes")
    rows = [
        ["Session 1"],
        [],
        ["Utterance", "Style", "Tempo"],
        [7, "slow", 1.5],
        ["take2", None, 1250],
        ["a/x", "fast"],
    ]
    for row in rows:
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    workbook.save(path := tmp_path / "own.xlsx")
    assert read_metadata(path, "anna", UTTERANCES).table.reset_index().to_numpy().tolist() == [
        ["007", "slow", "1.5"],
        ["take2", "slow", "1250"],
        ["a/x", "fast", ""],
    ]
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ArtiscopeError, match=r"own\.xlsx: it is damaged"):
        read_metadata(path, "anna", UTTERANCES)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["1,250", "850"], None),
        (["1.250", "850"], None),
        (["1,250", "0,85"], ["1.250", "0.85"]),
        (["1.250", "2.125"], ["1.250", "2.125"]),
        (["NA", "BA"], ["NA", "BA"]),
        (["NA", "slow"], ["", "slow"]),
        (["\uff11.\uff15", "NaN"], ["1.5", ""]),
        (["very slow", "\uff36ery\u00a0slow."], ["very slow", "very slow"]),
        (["tʰa", "tha"], ["tʰa", "tha"]),
    ],
)
def test_a_value_is_read_only_if_its_column_shows_how(tmp_path, given, expected):
    text = "utterance;own\n007;{}\ntake2;{}\n".format(*given)
    if expected:
        assert list(read(tmp_path, text).table.own) == expected
    else:
        with pytest.raises(ArtiscopeError, match="decimals or thousands"):
            read(tmp_path, text)


def test_merged_cells_that_were_saved_as_text_are_noticed(tmp_path):
    text = "utterance,style,remark\n007,slow,\ntake2,,cough\na/x,fast,\nb/x,,\n"
    assert read(tmp_path, text).merged_columns == ["style"]


def test_gathering_changes_no_cell(tmp_path):
    numbers = dict.fromkeys(["start", "end", "duration", "rate", "unit", "order"], 1)
    first = pd.DataFrame({**numbers, "item": ["007", "=1+1"], "TTy": [-1.5e-05, 2.0]})
    second = pd.DataFrame({**numbers, "group": ["NA"], "LA": [3.0]})
    for name, table in (("first", first), ("second", second)):
        write_table(tmp_path / name, table)
    write_table(
        tmp_path / "all", gathered([read_token_table(tmp_path / name) for name in ("first", "second")], ["TTy", "LA"])
    )
    rows = [line.split("\t")[6:] for line in (tmp_path / "all").read_text().splitlines()]
    assert rows == [
        ["item", "group", "TTy", "LA"],
        ["007", "", "-1.5e-05", ""],
        ["'=1+1", "", "2", ""],
        ["", "NA", "", "3"],
    ]
    assert np.isnan(pd.read_csv(tmp_path / "all", sep="\t").TTy[2])


@pytest.mark.parametrize(
    "text",
    [
        "speaker,group,age\nben,patient,70\nanna,patient,61.5\ncleo,control,NA\n",
        "Our speakers\n\nSpeaker;Group;Age\nben;patient;70\nAnna;Patient;61,5\n\ncleo;patient;\n",
    ],
)
def test_a_row_for_each_speaker_holds_for_all_their_recordings(tmp_path, text):
    table = read(tmp_path, text).table
    assert table.to_dict("index") == {name: {"group": "patient", "age": "61.5"} for name in UTTERANCES.utterance}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speaker,group\nanne,patient\n", "Did you mean 'anne'"),
        ("speaker,group\nanna,patient\nanna,control\n", "second, different row for anna"),
        ("speaker,file,style\nanna,take2,slow\nanna,007,fast\n", "head their names `utterance`"),
        ("speaker,age\nben,70\ncleo,60\n,65\n", "line 4 names no speaker"),
        ("speaker,order\nanna,2\n", "rename order"),
        ("group,age\npatient,3\n", "utterance"),
    ],
)
def test_mistakes_in_a_table_of_speakers_are_named(tmp_path, text, message):
    with pytest.raises(ArtiscopeError, match=message):
        read(tmp_path, text)


def test_channels_are_as_recorded_with_the_drift_beside_them(tmp_path):
    def drifting(number, times, positions, segments):
        return times, positions + number / 10, segments

    folder = write_speaker(tmp_path, count=40, edit=drifting)
    corrected, plain = run_speaker(folder), run_speaker(folder, drift_correction=False)
    drift = corrected.tokens.TTy_drift.astype(float)
    assert list(corrected.tokens.TTy) == pytest.approx(list(plain.tokens.TTy))
    assert list(corrected.trajectories.TTy) == pytest.approx(list(plain.trajectories.TTy), nan_ok=True)
    assert list(corrected.tokens.TTy - drift) == pytest.approx(list(corrected.table.TTy), abs=1e-6)
    assert np.ptp(drift) == pytest.approx(4, abs=1.2)
    assert set(plain.tokens.TTy_drift) == {"0"}
