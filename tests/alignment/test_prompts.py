"""Prompts, pronunciations, and which files go with a recording. Real speech is aligned among the real-data tests."""

import re

import pytest
import soundfile
from stages import run_speaker
from writers import noise, write_speaker

from artiscope.alignment.dictionary import audible_variants, look_up, read_pronunciations, with_open_stress
from artiscope.alignment.prompts import read_prompt
from artiscope.corpus.companions import Companions
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_tracks
from artiscope.corpus.settings import SpeakerLabelSettings
from artiscope.errors import ArtiscopeError


@pytest.mark.parametrize(
    "text",
    [
        "Don't ask well-made cats,dogs",
        "0 46797 “DON’T” ask -- well-made cats, dogs.\r\n",
        "\n don't\task\nwell-made 'cats'… dogs?",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_prompts_as_people_write_them(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    words, known = look_up({"a": read_prompt(tmp_path / "a.txt")}, None)
    assert " ".join(words["a"]).replace("-", " ") == "don't ask well made cats dogs"
    assert known["cats"] == [["K", "AE1", "T", "S"]]


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("I don´t, I don`t, I donʼt.", "i don't i don't i don't"),
        ("The U.S. army.", "the u.s. army"),
        ("At six p.m", "at six p.m."),
        ("We're goin' home", "we're goin' home"),
        ("'Cause I'm goin'.", "'cause i'm goin'"),
        ("Say 'cause and effect' again", "say cause and effect again"),
        ("Say ‘heed.’", "say heed"),
        ("The zebras' mother-to-be—no, Mr. X - yes", "the zebras mother to be no mr x yes"),
        ("No.\u200b Mass.", "no mass"),
    ],
)
def test_only_what_is_surely_unspoken_is_taken_off(prompt, words):
    assert look_up({"a": prompt}, None)[0]["a"] == words.split()


@pytest.mark.parametrize(
    "piece",
    [
        *("[noise]", "(pause)", "{laughs}", "<unk>", "((maybe))", "[door slams]", "[noise", "*cough*"),
        *("&", "%", "+", "and/or", "$", "3:30", "1,000", "s-", "-ing", "s-say", "zorbin'", "x.y.z.", "猫"),
    ],
)
def test_what_is_in_doubt_is_listed_and_can_be_settled(tmp_path, piece):
    prompts = {"take": f"Say {piece} again."}
    with pytest.raises(ArtiscopeError) as stop:
        look_up(prompts, None)
    listed = re.search(r"1 of the words: (.*) \(in take\)", str(stop.value))[1]
    assert listed == piece.removesuffix(".")
    if "," not in piece:
        (own := tmp_path / "own.dict").write_text(f"{piece} SPN", encoding="utf-8")
        assert len(look_up(prompts, own)[0]["take"]) == 3


def test_stress_is_left_open_only_where_the_variants_disagree():
    known = look_up({"a": "permit the record table"}, None)[1]
    labels = {word: [" ".join(each) for each in audible_variants(known[word]).values()] for word in known}
    assert labels["permit"] == ["P ER M IH T"]
    assert labels["the"] == ["DH AX", "DH IY0"]
    assert {"R EH1 K ER0 D", "R AH0 K AO1 R D"} <= set(labels["record"])
    assert with_open_stress(known) == {"permit"}


def test_unknown_words_are_listed_together_and_can_be_added(tmp_path):
    prompts = {"one": "say zorblat again", "two": "say 42 zorblat"}
    with pytest.raises(
        ArtiscopeError, match=r"(?s)2 of the words: 42 \(in two\), zorblat \(in one\).*`pronunciations`"
    ):
        look_up(prompts, None)
    (own := tmp_path / "own.dict").write_text("42 F AO1 R\nzorblat Z AO1 R\nsay S IY1\n")
    assert look_up(prompts, own)[1]["say"] == [["S", "IY1"]]


@pytest.mark.parametrize(
    "text",
    [
        "velum V IY1 L AH0 M\n",
        ";;; mine\n\nVELUM(2)  V IY1 L AH0 M # rare\r\n",
        'Word;Phones\n"Velum";v iy1 l ax m;\n;\n',
        "velum\t0.99\t0.1\tV IY1 L AH0 M",
    ],
)
def test_pronunciations_as_people_save_them(tmp_path, text):
    (tmp_path / "own.dict").write_text(text)
    assert read_pronunciations(tmp_path / "own.dict") == {"velum": [["V", "IY1", "L", "AH0", "M"]]}


@pytest.mark.parametrize(
    ("line", "message"), [("velum", "without phones"), ("velum V II L", "'II', which is no ARPAbet")]
)
def test_wrong_pronunciations_are_named(tmp_path, line, message):
    (tmp_path / "own.dict").write_text(line)
    with pytest.raises(ArtiscopeError, match=f"own.dict: line 1 .*{message}"):
        read_pronunciations(tmp_path / "own.dict")


@pytest.mark.parametrize(
    ("files", "may_be_shared", "expected"),
    [
        (["wav/fast/a.wav", "wav/slow/a.wav"], False, ["wav/fast/a.wav", "wav/slow/a.wav"]),
        (["fast/A.WAV"], True, ["fast/A.WAV", None]),
        (["all/a.wav"], True, ["all/a.wav", "all/a.wav"]),
        (["all/a.wav"], False, [None, None]),
    ],
)
def test_a_file_goes_with_the_recording_that_it_is_closest_to(tmp_path, files, may_be_shared, expected):
    for name in ["fast/a.csv", "slow/a.csv", *files]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    selection = select_tracks(tmp_path, SpeakerLabelSettings(), None, Ledger("lab"))
    found = [
        Companions(selection, [".wav"]).of(each, may_be_shared=may_be_shared) for each in selection.chosen.values()
    ]
    assert found == [[tmp_path / name] if name else [] for name in expected]


def test_timed_labels_win_and_what_cannot_be_aligned_is_listed(tmp_path):
    folder = write_speaker(tmp_path, count=8)
    for number in range(1, 6):
        (folder / f"take{number}.txt").write_text("the quick brown fox jumps")
        soundfile.write(folder / f"take{number}.wav", noise(1.6), 16000)
        if number > 1:
            (folder / f"take{number}.TextGrid").unlink()
    (folder / "take3.txt").unlink()
    (folder / "take4.wav").unlink()
    soundfile.write(folder / "take5.wav", noise(121), 16000)
    result = run_speaker(folder, align="english", phones=None)
    expected = {
        "take2": "holds no speech",
        "take3": "nor a transcript",
        "take4": "no audio",
        "take5": "at most 120 s",
    }
    assert result.ledger.excluded.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in result.ledger.excluded.items())
    assert "take1" in set(result.table.utterance)
