"""No voice may be in both training and test, and a copy is not a lost utterance."""

import shutil

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly
from stages import run_corpus
from writers import noise, write_recording

from artiscope.errors import ArtiscopeError


def corpus(root, speakers=("a", "b", "c")):
    for speaker in speakers:
        write_recording(root / speaker / "one.wav")
    return root


@pytest.mark.parametrize(
    ("name", "change", "rate"),
    [
        ("one.wav", lambda samples: samples, 16000),
        ("other.flac", lambda samples: samples, 16000),
        ("quieter.wav", lambda samples: samples / 4, 16000),
        ("resampled.wav", lambda samples: resample_poly(samples, 441, 160), 44100),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_audio_under_two_speakers_stops_the_run(tmp_path, name, change, rate):
    samples, _ = soundfile.read(corpus(tmp_path) / "a/one.wav")
    (copy := tmp_path / "d" / name).parent.mkdir()
    soundfile.write(copy, change(samples), rate)
    copy.with_suffix(".lab").write_text("0 0.5 iy\n0.5 1 s\n")
    with pytest.raises(ArtiscopeError, match=rf"same audio is under two speakers.*a/one.wav and d/{name}.*`files"):
        run_corpus(tmp_path)
    assert run_corpus(tmp_path, files={"exclude": "d/*"}).labels.speakers == ["a", "b", "c"]


def test_silent_recordings_are_not_taken_for_copies(tmp_path):
    for speaker in "ab":
        write_recording(corpus(tmp_path) / speaker / "two.wav")
        soundfile.write(tmp_path / speaker / "two.wav", np.zeros(16000), 16000)
    assert set(run_corpus(tmp_path).ledger.excluded) == {"a/two", "b/two"}


@pytest.mark.parametrize("other", ["S118", "s118 "])
def test_folders_that_differ_in_spelling_alone_are_one_speaker(tmp_path, other):
    write_recording(corpus(tmp_path, ["a", "b", "s118"]) / other / "two.wav")
    frames = run_corpus(tmp_path)
    ledger = frames.ledger
    assert [speaker.casefold() for speaker in frames.labels.speakers if speaker not in "ab"] == ["s118"]
    assert len(frames.vectors.utterances) == 4
    assert "count as one speaker" in ledger.notes[0]


@pytest.mark.parametrize("level", [None, 1])
@pytest.mark.parametrize(
    "folders", [("train", "dev", "test"), ("Training_set", "valid", "anna"), ("dev-clean", "eval")]
)
def test_shares_of_a_split_are_not_speakers(tmp_path, folders, level):
    with pytest.raises(ArtiscopeError, match=r"shares of a split, not speakers.*speaker_folder"):
        run_corpus(corpus(tmp_path, folders), speaker_folder=level)


def test_numbered_sessions_are_speakers_only_if_the_config_says_so(tmp_path):
    corpus(tmp_path, ["session1", "session2", "session3"])
    with pytest.raises(ArtiscopeError, match="speaker_folder: 1"):
        run_corpus(tmp_path)
    assert len(run_corpus(tmp_path, speaker_folder=1).labels.speakers) == 3


def test_people_may_have_such_names(tmp_path):
    names = ["Dev", "Valerie", "devon", "test1", "test2"]
    assert run_corpus(corpus(tmp_path, names)).labels.speakers == names


def test_one_speaker_on_both_sides_of_the_corpus_split(tmp_path):
    write_recording(corpus(tmp_path, ["train/s118", "train/a"]) / "test/S118/two.wav")
    with pytest.raises(ArtiscopeError, match="both in and outside"):
        run_corpus(tmp_path)


def test_a_speaker_does_not_get_anothers_labels(tmp_path):
    write_recording(corpus(tmp_path) / "a/two.wav")
    (tmp_path / "a/two.phn").rename(tmp_path / "b/two.phn")
    excluded = run_corpus(tmp_path).ledger.excluded
    assert "it has no labels" in excluded["a/two"]
    assert "there is no recording" in excluded["b/two"]


def test_labels_in_a_parallel_tree_and_stems_that_repeat_over_days(tmp_path):
    for index, folder in enumerate(["a/1", "a/2", "b/1", "c/1"]):
        write_recording(tmp_path / "wav" / folder / "one.wav", phones=["iy", "aa", "uw", "eh"][index:])
        (tmp_path / "phn" / folder).mkdir(parents=True)
        shutil.move(tmp_path / "wav" / folder / "one.phn", tmp_path / "phn" / folder)
    frames = run_corpus(tmp_path, speaker_folder=2)
    first_phones = np.array(frames.labels.phones)[frames.labels.phone_of[frames.vectors.bounds[:-1]]]
    assert dict(zip(frames.vectors.utterances, first_phones, strict=True)) == {
        "a/1/one": "iy",
        "a/2/one": "aa",
        "b/one": "uw",
        "c/one": "eh",
    }


def test_twins_count_once_and_are_listed_only_if_they_differ(tmp_path):
    corpus(tmp_path, "abcde")
    for speaker in "abc":
        samples, _ = soundfile.read(tmp_path / speaker / "one.wav", dtype="int16")
        soundfile.write(tmp_path / speaker / "one.sph", samples, 16000, format="NIST")
    content = (tmp_path / "b/one.sph").read_bytes()
    (tmp_path / "b/one.sph").write_bytes(content[:9000] + content[9001:] + b"\0")
    soundfile.write(tmp_path / "d/one.flac", noise(), 16000)
    soundfile.write(tmp_path / "e/one.flac", noise(2), 16000)
    frames = run_corpus(tmp_path, files={"exclude": "c/*"})
    ledger = frames.ledger
    assert frames.vectors.utterances == ["a/one", "b/one", "d/one"]
    causes = {"b/one.sph": "one.wav is used", "c/one": "`files`", "d/one.flac": "samples differ", "e/one": "in length"}
    assert ledger.excluded.keys() == causes.keys()
    assert all(cause in ledger.excluded[name] for name, cause in causes.items())


def test_an_empty_recording_under_long_labels_is_left_out_as_truncated(tmp_path):
    write_recording(corpus(tmp_path) / "a/two.wav", seconds=20)
    soundfile.write(tmp_path / "a/two.wav", np.zeros(0), 16000)
    excluded = run_corpus(tmp_path).ledger.excluded
    assert list(excluded) == ["a/two"]
    assert "truncated" in excluded["a/two"]
