"""`artiscope predict` on audio, prompts and labels as people have them, with the models of an earlier release."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly
from writers import speech, textgrid, write_children, write_labels, write_take, write_turns

from artiscope.continuum.scoring import Continuums
from artiscope.tables import read_table

HEED = ("say-heed-again", "Say heed again.")
SALT = ("salt-and-pepper", "Salt and pepper")


def test_an_interview_is_aligned_turn_by_turn_and_corrections_come_back(predict):
    write_turns(Path("talk.wav"), [("anna", *HEED), ("ben", *SALT)] * 3)
    with pytest.raises(SystemExit, match=r"talk\.TextGrid: it holds prompts, not phones.*--align english"):
        predict("talk.wav")
    assert not Path("predictions").exists()
    tokens = predict("talk.wav", "--align", "English")
    assert tokens.groupby("speaker").word.agg(set).to_dict() == {
        "anna": {"say", "heed", "again"},
        "ben": {"salt", "and", "pepper"},
    }
    assert tokens.query("phone == 'iy'")[["previous", "next"]].to_numpy().tolist() == [["hh", "d"]] * 3
    assert Path("predictions/vowel-space-speakers.pdf").exists()

    grid = shutil.copytree("predictions/labels", Path("corrected")) / "talk.TextGrid"
    grid.write_text(grid.read_text().replace('"IY1"', '"IH1"'))
    again = predict("talk.wav", "--align", "english", "--labels", "corrected", "--force")
    assert list(again.phone) == list(tokens.phone.replace("iy", "ih"))
    one = predict("talk.wav", "--labels", "corrected", "--phone-tier", "ben - phones", "--force")
    assert set(one.speaker) == {"ben"}
    with pytest.raises(SystemExit, match="would be lost"):
        predict("talk.wav", "--align", "english", "--force", "-o", ".")


def test_open_stress_is_listed_and_can_be_settled(predict, caplog):
    write_take("a.wav", "a-permit", None).with_suffix(".txt").write_text("A permit.")
    tokens = predict("a.wav", "--align", "english").query("word == 'permit'")
    assert (list(tokens.phone), set(tokens.stress)) == (["p", "er", "m", "ih", "t"], {""})
    assert "have none: permit. To settle one, list it in --pronunciations" in caplog.text
    Path("own.dict").write_text("permit P ER1 M IH2 T")
    settled = predict("a.wav", "--align", "english", "--pronunciations", "own.dict", "--force")
    assert "".join(settled.query("word == 'permit'").stress) == "12"


@pytest.mark.parametrize("given", [["anna/wav/one.wav"], ["anna/wav/one.wav", "ben/wav/one.wav"]])
def test_corrected_labels_are_found_in_their_speakers_subfolder(predict, given):
    for name, label in (("anna", "ih"), ("ben", "eh")):
        write_take(f"{name}/wav/one.wav")
        write_take(f"{name}/wav/two.wav")
        write_labels(f"corrected/{name}/ONE.TextGrid", label)
        write_labels(f"corrected/{name}/two.TextGrid", label)
    assert list(predict(*given, "--labels", "corrected").phone[1::2]) == ["ih", "eh"][: len(given)]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["carl/one"], "no label file here matches"),
        (["anna/one", "anna/one_fixed"], "match no recording: anna/one_fixed"),
        (["anna/one", "ben/tow"], "match no recording: ben/tow"),
        (["one"], "share a name and one.TextGrid.*in subfolders"),
    ],
)
def test_labels_that_would_be_passed_over_are_an_error(predict, labels, message):
    for name in labels:
        write_labels(f"corrected/{name}.TextGrid", "ih")
    with pytest.raises(SystemExit, match=message):
        predict(write_take("anna/one.wav"), write_take("ben/one.wav"), "--labels", "corrected")
    assert not Path("predictions").exists()


@pytest.mark.parametrize(
    ("tiers", "message"),
    [
        ([("Phoneme", [(0, 1, "a")]), ("Phonetic", [(0, 1, "a")])], "Set --phone-tier"),
        ([("phones", [(0, 1, "sil")])], "no phones"),
        ([("phones", [(0, 1.4, "say heed again")])], "holds prompts"),
    ],
)
def test_a_labelled_recording_without_tokens_is_a_failure(predict, tiers, message):
    write_take("bad.wav").with_suffix(".TextGrid").write_text(textgrid(tiers))
    with pytest.raises(SystemExit, match=message) as stop:
        predict("bad.wav", write_take("good.wav"))
    assert "`" not in str(stop.value)
    assert set(read_table("predictions/tokens.tsv").utterance) == {"good"}


def test_a_recording_too_long_to_align_is_not_scored_first(predict, monkeypatch):
    soundfile.write("long.wav", np.tile(speech(HEED[0]), 90), 16000)
    Path("long.txt").write_text(HEED[1])
    monkeypatch.setattr(Continuums, "outputs", None)
    with pytest.raises(SystemExit, match=r"at most 120 s.*an interval of its own"):
        predict("long.wav", "--align", "english")


def test_narrow_audio_keeps_its_formants(predict):
    write_children(Path("a.wav"), {"ɑ": (730, 1090, 2440)}, 500, 110, 3)
    soundfile.write("a.wav", resample_poly(soundfile.read("a.wav")[0], 1, 2), 8000)
    with pytest.raises(SystemExit, match="reaches only 4000 Hz"):
        predict("a.wav", "--formant-ceiling", 5000)
    tokens = read_table("predictions/tokens.tsv")
    assert (list(tokens.f2), set(tokens.ceiling)) == (pytest.approx([1090] * 3, rel=0.05), {5000})
    assert not [column for column in tokens if column.endswith("_score")]


@pytest.mark.parametrize("suffix", ["aiff", "mp3", "ogg", "caf", "au", "w64"])
def test_other_formats_give_the_same_vowel(predict, suffix):
    tokens = predict(write_take("a.wav"), write_take(f"b.{suffix}")).query("phone == 'iy'")
    assert tokens.f2.iloc[1] == pytest.approx(tokens.f2.iloc[0], rel=0.03)


def test_files_that_must_be_converted_say_how(predict):
    Path("a.m4a").write_bytes(b"\0\0\0\x20ftypM4A " + bytes(99))
    write_take("b.wav", label=None).with_suffix(".eaf").write_text("<ANNOTATION_DOCUMENT/>")
    with pytest.raises(SystemExit, match=r"(?s)Export As > Praat TextGrid.*ffmpeg -i take\.m4a"):
        predict("a.m4a", "b.wav")


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--align", "german"], "other-languages.md"), (["--pronunciations", "a.dict"], "Add --align english")],
)
def test_options_that_cannot_be_followed_are_refused(predict, options, message):
    with pytest.raises(SystemExit, match=message):
        predict(write_take("a.wav"), *options)
