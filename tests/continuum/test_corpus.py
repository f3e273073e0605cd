import shutil

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import resample_poly
from stages import run_corpus
from writers import noise, textgrid, write_recording

from artiscope.acoustics.front_end import Hearing
from artiscope.acoustics.mfcc import MFCC_SETTINGS, derivative
from artiscope.acoustics.vectors import Vectors
from artiscope.continuum.analysis import FRAME_LABELS
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.mfcc import mfcc_frames
from artiscope.continuum.settings import Scale, SplitSettings
from artiscope.continuum.split import assign_speakers, split_frames
from artiscope.corpus.scrambling import scrambled_seconds
from artiscope.errors import ArtiscopeError
from artiscope.formats.audio import read_audio


@pytest.fixture
def corpus(tmp_path):
    for speaker in "abcd":
        write_recording(tmp_path / speaker / "one.wav")
    return tmp_path


@pytest.mark.parametrize(
    "options", [{"format": "NIST"}, {"format": "FLAC"}, {"subtype": "FLOAT"}, {"subtype": "PCM_24"}, {}]
)
def test_the_same_audio_gives_the_same_mfccs(tmp_path, options):
    soundfile.write(tmp_path / "SA1.WAV", noise() / 32768 if "subtype" in options else noise(), 16000, **options)
    audio = read_audio(tmp_path / "SA1.WAV")
    assert_array_equal(audio.samples, noise())
    assert_array_equal(mfcc_frames(*audio), mfcc_frames(noise().astype(np.float32), 16000))


def test_log_energy_and_resampling():
    tone = 1000 * np.sin(2 * np.pi * 400 * np.arange(16000) / 16000)
    frames = mfcc_frames(tone, 16000)
    assert frames.shape == (98, 39)
    assert_allclose(frames[:, 0], np.log(400 * 1000**2 / 2), rtol=1e-5)
    assert_allclose(mfcc_frames(resample_poly(tone, 3, 1), 48000)[2:-2, 0], frames[2:-2, 0], rtol=1e-3)


def test_derivatives_and_context_stay_within_the_utterance():
    assert_allclose(derivative(3.0 * np.arange(8)[:, None]).ravel(), [1.5, 2.4, 3, 3, 3, 3, 2.4, 1.5])
    values = np.arange(10.0).repeat(39).reshape(10, 39)
    stacked = Vectors(Hearing(MFCC_SETTINGS, 8000), ["a", "b"], np.array([0, 5, 10]), values, None).with_context(
        np.array([4, 5])
    )
    assert stacked[:, ::39].tolist() == [[1, 2, 3, 4, 4, 4, 4], [5, 5, 5, 5, 6, 7, 8]]


def test_a_frame_takes_the_phone_under_its_centre(corpus, tmp_path):
    (tmp_path / "a/one.TextGrid").write_text(
        textgrid([("phones", [(0, 0.0225, ""), (0.0225, 0.04, "IY1"), (0.04, 1, "spn")])])
    )
    frames = run_corpus(tmp_path).labels
    assert frames.token_of[:4].tolist() == [0, 1, 1, -1]
    assert [frames.phones[code] if code >= 0 else None for code in frames.phone_of[:4]] == ["", "iy", "iy", None]
    rows = np.arange(2)
    assert frames.classes("high-low", Scale(values=["low", "mid", "high"]), rows).tolist() == [3, 2]
    assert frames.values[0, frames.columns.index("place")] == "silence"


def test_timit_copies_count_each_utterance_once(tmp_path):
    for name in (
        "TRAIN/DR1/FCJF0/SI1.WAV",
        "TRAIN/DR1/FCJF0/SA1.WAV",
        "TRAIN/DR1/MXYZ0/SI1.WAV",
        "test/dr2/mabc0/si1.wav",
    ):
        write_recording(tmp_path / name, format="NIST")
    shutil.copy(tmp_path / "TRAIN/DR1/FCJF0/SI1.WAV", tmp_path / "TRAIN/DR1/FCJF0/SI1.WAV.wav")
    frames = run_corpus(tmp_path, preset="timit")
    ledger = frames.ledger
    assert frames.vectors.utterances == ["FCJF0/SI1", "mabc0/si1", "MXYZ0/SI1"]
    assert frames.labels.speaker_parts == ["train", "train", "test"]
    assert set(ledger.excluded) == {"FCJF0/SA1"}


@pytest.mark.parametrize("kind", ["WAV", "NIST", "FLAC"])
def test_truncated_and_unpaired_audio_is_listed(corpus, kind):
    write_recording(path := corpus / "a/one.wav", format=kind)
    path.write_bytes(path.read_bytes()[:-3000])
    (corpus / "b/one.phn").unlink()
    write_recording(corpus / "c/two.wav")
    (corpus / "c/one.wav").unlink()
    excluded = run_corpus(corpus).ledger.excluded
    assert len(excluded) == 3
    assert "truncated" in excluded["a/one"]
    assert "no labels" in excluded["b/one"]
    assert "no recording" in excluded["c/one"]


def test_audio_with_a_lost_byte_is_dropped_or_flagged(corpus):
    content = (corpus / "a/one.wav").read_bytes()
    (corpus / "a/one.wav").write_bytes(content[:16000] + content[16001:] + b"\0")
    for preset in ("arpabet", "timit"):
        assert "bytes out of step" in run_corpus(corpus, preset=preset).ledger.excluded["a/one"]
    flagged = run_corpus(corpus, scrambled_audio="flag").ledger
    assert not flagged.excluded
    assert flagged.warnings[0].startswith("1 of 4 recordings")
    assert scrambled_seconds(np.clip(noise() * 12.0 + np.arange(16000) % 12, -32768, 32767), 16000) == 0


def test_stereo_needs_a_channel(corpus):
    soundfile.write(corpus / "a/one.wav", np.column_stack([noise(), noise(seed=1)]), 16000)
    assert "audio_channel" in run_corpus(corpus).ledger.excluded["a/one"]
    assert not run_corpus(corpus, audio_channel=1).ledger.excluded


def test_unknown_symbols_stop_before_any_training(corpus):
    write_recording(corpus / "a/one.wav", phones=("oops", "iy", "oops", "zz"))
    with pytest.raises(ArtiscopeError, match=r"'oops' \(2 times, first in a/one.phn\), 'zz' \(1 times"):
        run_corpus(corpus, until=FRAME_LABELS)


def test_labels_counted_at_another_rate(corpus):
    for seed, path in enumerate(corpus.glob("*/*.wav")):
        soundfile.write(path, noise(seed=seed, rate=44100), 44100)
    with pytest.raises(ArtiscopeError, match=r"labels last 0.36\d* s, but one.wav lasts 1 s.*label_rate"):
        run_corpus(corpus)
    assert (run_corpus(corpus, label_rate=16000).labels.phone_of >= 0).all()


def test_the_speakers_folder_is_not_guessed(tmp_path):
    for name in ("anna/day1/a.wav", "anna/day2/b.wav", "ben/day1/c.wav"):
        write_recording(tmp_path / name)
    with pytest.raises(ArtiscopeError, match="speaker_folder"):
        run_corpus(tmp_path)
    assert list(run_corpus(tmp_path, speaker_folder=2).corpus.utterances.speaker) == ["anna", "anna", "ben"]


def test_speakers_are_split_by_share_folder_or_name():
    def split(parts, **named):
        return assign_speakers(
            [f"s{n}" for n in range(len(parts))], parts, SplitSettings(**named), np.random.default_rng(0)
        )

    assert [split([""] * 28).count(name) for name in ("test", "calibration", "training")] == [7, 3, 18]
    folders = ["train"] * 3 + ["test"] * 2
    assert split(folders)[3:] == ["test", "test"]
    assert split(folders, test_speakers=["S4"], calibration_speakers=["s0"]) == [
        "calibration",
        "training",
        "training",
        "unused",
        "test",
    ]
    with pytest.raises(ArtiscopeError, match="lists 's9'"):
        split(folders, test_speakers=["s9"])
    with pytest.raises(ArtiscopeError, match="at least three"):
        split(["", ""])


def test_scaling_comes_from_the_training_frames_alone(corpus):
    soundfile.write(corpus / "d/one.wav", noise() + np.roll(noise(), 1), 16000)
    stages = run_corpus(corpus)
    frames = AudioFrames(stages.vectors, stages.labels)
    split = split_frames("lab", frames, SplitSettings(test_speakers=["d"], calibration_speakers=["c"]), 150, 0)
    scaled = split.scaled(frames, split.training)
    assert len(scaled) == 150
    assert set(frames.labels.speaker_of[split.training]) == {0, 1}
    assert_allclose([scaled.min(axis=0), scaled.max(axis=0)], [[-1] * 273, [1] * 273], atol=1e-4)
    assert split.scaled(frames, split.test).max() > 2


def test_a_corpus_has_one_bandwidth(corpus):
    def narrow(speaker):
        samples, _ = soundfile.read(path := corpus / speaker / "one.wav")
        soundfile.write(path, resample_poly(resample_poly(samples, 1, 2), 2, 1), 16000)

    narrow("a")
    assert "reaches only 4000 Hz, and most of the corpus reaches 8000" in run_corpus(corpus).ledger.excluded["a/one"]
    narrow("b")
    frames = run_corpus(corpus)
    ledger = frames.ledger
    assert (frames.vectors.hearing.bandwidth, ledger.excluded) == (4000, {})
    tilts = frames.vectors.values[:, 1].reshape(4, -1).mean(axis=1)
    assert np.ptp(tilts) < 0.15 * np.abs(tilts).min()


def test_a_corpus_in_several_formats(tmp_path):
    for name in ("a/one.aiff", "a/two.wav", "a/two.mp3", "b/one.ogg", "c/one.mp3", "c/two.wav"):
        write_recording(tmp_path / name)
    (tmp_path / "c/two.wav").rename(tmp_path / "c/two.m4a").write_bytes(b"\0\0\0\x20ftypM4A " + bytes(99))
    frames = run_corpus(tmp_path)
    ledger = frames.ledger
    assert frames.vectors.utterances == ["a/one", "a/two", "b/one", "c/one"]
    assert "ffmpeg" in ledger.excluded["c/two"]
    assert "two.wav is used" in ledger.excluded["a/two.mp3"]


def test_a_feature_table_of_the_vowels_alone(tmp_path):
    for speaker in "abc":
        write_recording(tmp_path / f"audio/{speaker}/one.wav", ("h#", "iy", "s", "aa", "t"))
    (table := tmp_path / "vowels.csv").write_text("phone,high-low\niy,high\naa,low\n")
    frames = run_corpus(tmp_path / "audio", feature_table=str(table))
    ledger = frames.last_ledger
    values = dict(zip(frames.labels.phones, frames.labels.values[:, 0], strict=True))
    assert values == {"aa": "low", "h#": "nil", "iy": "high", "s": "nil", "t": "nil"}
    assert "no row for s, t" in ledger.notes[-1] + ledger.notes[-2]
    table.write_text("phone,high-low\niy,high\n")
    with pytest.raises(ArtiscopeError, match=r"lacks: 'aa' \([^)]*\)\. "):
        run_corpus(tmp_path / "audio", feature_table=str(table), until=FRAME_LABELS)
