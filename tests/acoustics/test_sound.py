"""Audio piece by piece, and its level and bandwidth."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from numpy.testing import assert_allclose
from scipy.signal import butter, resample_poly, sosfilt
from writers import write_mview

from artiscope.acoustics.front_end import Hearing, pieces
from artiscope.acoustics.mfcc import MFCC_SETTINGS, Mfcc
from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.token_scores import middle_frames
from artiscope.demo.voices import vowel
from artiscope.errors import FileError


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


def test_a_tokens_frames_are_those_of_its_middle_third():
    tokens = pd.DataFrame({"start": [0.1, 0.3, 0.9, -1], "end": [0.22, 0.304, 1.2, -0.5]})
    assert list(middle_frames(tokens, 100).items()) == [(0, 13), (0, 14), (0, 15), (0, 16), (1, 29)]


def test_a_clean_word_is_not_taken_for_filtered_audio(tmp_path):
    word = vowel(0.5, 0.5, 8000, 270, 1.25)
    with saved(tmp_path, word) as sound:
        assert sound.bandwidth == 8000
    with saved(tmp_path, resample_poly(resample_poly(word + hiss(0.5, 0.01), 1, 2), 2, 1)) as sound:
        assert 4000 <= sound.bandwidth <= 4500
