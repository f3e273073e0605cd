"""Audio piece by piece, its level and bandwidth, and its formants."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from numpy.testing import assert_allclose
from scipy.signal import butter, resample_poly, sosfilt
from writers import write_mview

from artiscope.acoustics.formants import measure_formants
from artiscope.acoustics.front_end import Hearing, pieces
from artiscope.acoustics.mfcc import MFCC_SETTINGS, Mfcc
from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.token_scores import middle_frames
from artiscope.continuum.vowels.space import vowel_separation
from artiscope.demo.voices import vowel
from artiscope.errors import FileError
from artiscope.phonetics.vowels import monophthongs_among, vowels_among


def saved(tmp_path, samples, rate=16000):
    soundfile.write(tmp_path / "a.wav", samples, rate, "FLOAT")
    return opened_sound(tmp_path / "a.wav")


def hiss(seconds, size=1.0, rate=16000):
    return size * np.random.default_rng(0).standard_normal(round(seconds * rate))


@pytest.mark.parametrize(("rate", "up", "down"), [(16000, 1, 1), (44100, 160, 441), (11025, 640, 441), (48000, 1, 3)])
def test_pieces_join_without_a_seam(tmp_path, rate, up, down):
    samples = hiss(3.3, 0.1, rate)
    whole = Mfcc().vectors(resample_poly(32768 * samples, up, down))
    front_end = Mfcc()
    front_end.piece_frames = 70
    with saved(tmp_path, samples, rate) as sound:
        parts = list(pieces(front_end, sound, Hearing(MFCC_SETTINGS, 8000, is_levelled=False)))
    assert len(parts) == 5
    assert_allclose(np.vstack([part.own for part in parts]), whole, atol=5e-3)
    assert_allclose(parts[1].with_context(np.array([0])).reshape(7, 39), whole[parts[1].first - 3 :][:7], atol=5e-3)


@pytest.mark.parametrize(
    "addition", [hiss(0.4, 1.0), hiss(100, 0.0003), np.zeros(160_000)], ids=["a cough", "a long pause", "padding"]
)
def test_the_level_is_the_speechs(tmp_path, addition):
    speech = np.r_[hiss(1, 0.0003), hiss(6, 0.03)]
    with saved(tmp_path, np.r_[speech, addition]) as sound:
        assert sound.level == pytest.approx(0.03 * 32768, rel=0.1)


def test_a_filter_lowers_the_bandwidth_and_a_dull_vowel_does_not(tmp_path):
    with saved(tmp_path, sosfilt(butter(12, 3500, fs=16000, output="sos"), hiss(2, 0.1))) as sound:
        assert sound.bandwidth == 3500
    with saved(
        tmp_path, np.r_[np.zeros(4000), vowel(1, 1, 16000, 110, 0.9), np.zeros(4000)] + hiss(1.5, 1e-5)
    ) as sound:
        assert sound.bandwidth == 8000


@pytest.mark.parametrize(
    ("samples", "message"), [(np.zeros(8000), "silent"), (hiss(0.02, 0.1), "shorter than one frame")]
)
def test_what_cannot_be_scored(tmp_path, samples, message):
    with pytest.raises(FileError, match=message), saved(tmp_path, samples):
        pass


def test_audio_inside_an_mview_file(tmp_path):
    write_mview(tmp_path / "a.mat", {"TT": np.ones((5, 2))}, [(0, 0.04, "a")], audio=hiss(1, 300))
    with opened_sound(tmp_path / "a.mat") as sound:
        assert np.corrcoef(sound.levelled(0, sound.length), hiss(1))[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(("size", "pitch", "repeats"), [(1, 110, 10), (1.25, 200, 10), (1, 110, 1)])
def test_formants_are_the_planted_ones(tmp_path, size, pitch, repeats):
    corners = {"i": (1, 0), "a": (0, 0.6), "u": (0.9, 0.9)}
    sounds = [vowel(*place, 2400, pitch, size) for place in corners.values()] * repeats
    soundfile.write(tmp_path / "a.wav", np.concatenate(sounds) + hiss(0.45 * repeats, 1e-4), 16000)
    starts = np.r_[0.15 * np.arange(len(sounds)), 99]
    tokens = pd.DataFrame(
        {
            "speaker": "s",
            "utterance": "a",
            "phone": [*list(corners) * repeats, "i"],
            "start": starts,
            "end": starts + 0.15,
        }
    )
    measured = measure_formants(tokens, {"a": tmp_path / "a.wav"}, None)
    planted = [(size * (750 - 450 * height), size * (2150 - 1200 * backness)) for height, backness in corners.values()]
    assert_allclose(measured[["f1", "f2"]][:3], planted, rtol=0.12)
    assert measured.iloc[-1].isna().all()


def test_a_tokens_frames_are_those_of_its_middle_third():
    tokens = pd.DataFrame({"start": [0.1, 0.3, 0.9, -1], "end": [0.22, 0.304, 1.2, -0.5]})
    assert list(middle_frames(tokens, 100).items()) == [(0, 13), (0, 14), (0, 15), (0, 16), (1, 29)]


@pytest.mark.parametrize(
    ("labels", "vowels", "diphthongs"),
    [("IY1 AY0 Y EL Q T", "IY1 AY0", "AY0"), ("iː aɪ ˈɛ̃ y j ʃ", "iː aɪ ˈɛ̃ y", "aɪ"), ("{ @U V S t", "{ @U V", "@U")],
)
def test_vowels_are_known_in_each_alphabet(labels, vowels, diphthongs):
    assert vowels_among(labels.split()) == set(vowels.split())
    assert monophthongs_among(labels.split()) == set(vowels.split()) - {diphthongs}


def test_separation_is_the_planted_overlap_and_normalising_removes_a_speakers_offset():
    random = np.random.default_rng(0)
    vowels = pd.DataFrame({"speaker": np.repeat(range(8), 500), "phone": ["i", "a"] * 2000})
    apart = np.where(vowels.phone == "i", 1, -1)
    vowels["f1"] = apart + random.normal(size=4000) + 3 * vowels.speaker
    vowels["f2"], vowels["height"] = random.normal(size=4000), 2 * apart + random.normal(size=4000)
    table = vowel_separation(vowels, ["height"], 0).set_index("measure")
    # The normal distribution at 1 and at 2.
    assert list(table.accuracy[1:]) == pytest.approx([84.1, 97.7, 97.7], abs=1.5)
    assert table.accuracy["formants"] < 60
    assert 0 < table.difference_low["scores"] < 13.6 < table.difference_high["scores"]
