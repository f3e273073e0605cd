"""`artiscope predict` loses nobody's files, and has each token once."""

import shutil
from pathlib import Path

import pytest
from writers import write_take

from artiscope.cli import main
from artiscope.tables import read_table


def set_aside():
    return {path.name: path.read_text() for path in Path("predictions/outdated").rglob("*") if path.is_file()}


def test_a_track_beside_the_audio_is_never_replaced(predict):
    write_take("take.wav", label=None)
    Path("take.tsv").write_text("Wav Time\tSensor 1")
    with pytest.raises(SystemExit, match=r"take\.tsv: it belongs to the recording"):
        predict("take.wav", "-o", ".", "--force")
    assert Path("take.tsv").read_text() == "Wav Time\tSensor 1"


def test_files_of_others_and_edited_ones_are_set_aside_and_our_own_replaced(predict):
    takes = [write_take(f"{name}.wav") for name in "abc"]
    Path("predictions").mkdir()
    for name in ("tokens.tsv", "vowel-space.pdf"):
        Path("predictions", name).write_text("speaker\tutterance\tphone\tmine")
    predict(*takes)
    Path("predictions/a.tsv").write_text("edited")
    with pytest.raises(SystemExit, match="exists already"):
        predict(*takes)
    predict(*takes, "--force")
    mine = "speaker\tutterance\tphone\tmine"
    assert set_aside() == {"tokens.tsv": mine, "vowel-space.pdf": mine, "a.tsv": "edited"}


def test_corrected_labels_outlive_a_forced_run(predict):
    write_take("a.wav", label=None).with_suffix(".txt").write_text("Say heed again.")
    predict("a.wav", "--align", "english")
    grid = Path("predictions/labels/a.TextGrid")
    grid.write_text(corrected := grid.read_text().replace("IY1", "IH1"))
    predict("a.wav", "--align", "english", "--force")
    assert set_aside() == {"a.TextGrid": corrected}


def counts(tokens):
    return tokens.groupby(["speaker", "audio"]).size().to_dict()


def test_each_recording_is_in_the_table_once_however_it_was_named(predict):
    anna, ben = write_take("anna/one.wav"), write_take("ben/one.wav")
    both = {("anna", "../anna/one.wav"): 2, ("ben", "../ben/one.wav"): 2}
    predict(anna)
    assert counts(predict(ben)) == both
    assert Path("predictions/ben/one.tsv").exists()
    assert counts(predict(anna, ben, "--force")) == both
    shutil.move("anna", "anne")
    assert len(predict("anne/one.wav", "--force")) == 4


def test_namesakes_from_different_folders_stay_two_speakers(predict):
    predict(write_take("anna/wav/one.wav"))
    predict(write_take("anna/wav/two.wav"))
    assert predict(write_take("ben/wav/three.wav")).groupby("speaker").utterance.nunique().tolist() == [1, 2]


def test_the_table_says_which_models_scored_each_token(predict, models, caplog):
    predict(write_take("a.wav"))
    main(["predict", str(shutil.copytree(models, Path("other"))), str(write_take("b.wav"))])
    named = read_table("predictions/tokens.tsv").groupby("utterance").model.first()
    assert named.str.split().str[0].to_dict() == {"a": models.name, "b": "other"}
    assert "not comparable" in caplog.text
