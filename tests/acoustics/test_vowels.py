"""Formants of planted vowels, which labels are vowels, and what the report says of them and the tongue."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import soundfile
from numpy.testing import assert_allclose
from writers import write_children

from artiscope.acoustics.formants import measure_formants
from artiscope.continuum.vowels.report import tongue_finding
from artiscope.continuum.vowels.space import vowel_means, vowel_separation
from artiscope.continuum.vowels.tongue_check import tongue_check
from artiscope.corpus.audio_spelling import AudioSpelling
from artiscope.corpus.settings import AudioSettings
from artiscope.demo.voices import vowel
from artiscope.formats.audio import AudioSource
from artiscope.phonetics.vowels import vowels_among

CHILD = {"i": (370, 3200, 3730), "ɪ": (530, 2730, 3600), "æ": (1010, 2320, 3320), "u": (430, 1170, 3260)}


def hiss(seconds, size):
    return size * np.random.default_rng(0).standard_normal(round(seconds * 16000))


def formants_of(audio, phones, ceiling=None):
    tokens = pd.DataFrame(phones, columns=["start", "end", "phone"]).assign(speaker="s", utterance="a")
    return tokens.join(measure_formants(tokens, {"a": AudioSource(audio, None)}, ceiling))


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
    measured = measure_formants(tokens, {"a": AudioSource(tmp_path / "a.wav", None)})
    planted = [(size * (750 - 450 * height), size * (2150 - 1200 * backness)) for height, backness in corners.values()]
    assert_allclose(measured[["f1", "f2"]][:3], planted, rtol=0.12)
    assert measured.iloc[-1].dropna().to_dict() == {"formant_note": "outside the recording"}


@pytest.mark.parametrize(("size", "spacing", "pitch", "repeats"), [(1, 720, 270, 1), (1.12, 800, 290, 6)])
def test_a_childs_formants_are_the_planted_ones(tmp_path, size, spacing, pitch, repeats):
    planted = {phone: size * np.array(formants) for phone, formants in CHILD.items()}
    tokens = formants_of(tmp_path / "a.wav", write_children(tmp_path / "a.wav", planted, spacing, pitch, repeats))
    assert_allclose(tokens[["f2", "f3"]], [planted[phone][1:] for phone in tokens.phone], rtol=0.06)


def test_a_ceiling_that_is_given_holds_for_every_token(tmp_path):
    phones = write_children(tmp_path / "a.wav", CHILD, 720, 270, 3)
    assert set(formants_of(tmp_path / "a.wav", phones, 5000).ceiling) == {5000}


def test_a_mistracked_token_is_measured_again_and_a_mislabelled_one_only_marked(tmp_path):
    man = {"i": (280, 2250, 2900), "a": (730, 1090, 2440)}
    phones = write_children(tmp_path / "man.wav", man, 500, 110, 8)
    write_children(tmp_path / "odd.wav", {"i": man["i"]}, 900, 110, 1)
    samples = [soundfile.read(tmp_path / f"{name}.wav")[0] for name in ("man", "odd")]
    soundfile.write(tmp_path / "a.wav", np.concatenate(samples), 16000)
    phones[1] = (*phones[1][:2], "i")
    tokens = formants_of(tmp_path / "a.wav", [*phones, (5.0, 5.2, "i")])
    assert tokens.formant_note[tokens.formant_note != ""].to_dict() == {1: "far from its vowel", 16: "measured again"}
    assert list(tokens.f2[[1, 16]]) == pytest.approx([1090, 2250], rel=0.05)


def test_a_diphthong_is_measured_near_both_ends(tmp_path):
    halves = [vowel(0, 0.6, 2400, 110, 1), vowel(1, 0, 2400, 110, 1)]
    soundfile.write(tmp_path / "a.wav", np.concatenate(halves * 3) + hiss(0.9, 1e-4), 16000)
    tokens = formants_of(tmp_path / "a.wav", [(start, start + 0.3, "AY1") for start in (0, 0.3, 0.6)])
    means = (
        vowel_means(tokens.assign(**{"class": "diphthong", "ipa": "aɪ"}), [], 3)
        .query("speaker != ''")
        .set_index("measure")
    )
    assert means["median"].to_dict() == pytest.approx(
        {"f1_20": 750, "f2_20": 1430, "f1_80": 300, "f2_80": 2150}, rel=0.1
    )
    assert (set(means.symbol), set(means.tokens), set(means.speaker)) == ({"aɪ"}, {3}, {"s"})


@pytest.mark.parametrize(
    ("labels", "vowels", "diphthongs"),
    [
        ("ɪ ɛ æ ʉː ow", "ɪ ɛ æ ʉː ow", "ow"),
        ("ᵻ ä ɐ̃ː ɿ a˥˩ a1 aj w ɥ n̩", "ᵻ ä ɐ̃ː ɿ a˥˩ a1 aj", "aj"),
        ("ɯ ˀe ja j jj", "ɯ ˀe ja", "ja"),
        ("IY1 AY0 Y EL Q T", "IY1 AY0", "AY0"),
        ("iː aɪ ˈɛ̃ y j ʃ", "iː aɪ ˈɛ̃ y", "aɪ"),
        ("{ @U V S t", "{ @U V", "@U"),
    ],
)
def test_vowels_are_known_in_each_alphabet(labels, vowels, diphthongs):
    assert vowels_among(labels.split()) == set(vowels.split())
    spelling = AudioSpelling(AudioSettings(), labels.split())
    classes = {label: spelling.class_of(label) for label in vowels.split()}
    assert classes == dict.fromkeys(vowels.split(), "vowel") | {diphthongs: "diphthong"}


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


def checked(values, positions):
    tokens = pd.DataFrame({"phone": "a", "class": "vowel", "unit": np.arange(len(positions)) // 5})
    acoustics = pd.DataFrame(values).reindex(columns=["f1", "f2"])
    return tongue_check(tokens, acoustics, positions, SimpleNamespace(descriptions=[]), 0)


def test_one_stray_token_does_not_widen_a_close_correlations_interval():
    positions = pd.DataFrame(np.random.default_rng(0).normal(size=(700, 3)), columns=["TBx", "TBy", "noisex"])
    f2 = -positions.TBx + 0.02 * positions.noisex
    f2[f2.idxmax()] = f2.min()
    row = checked({"f2": f2}, positions).set_index("channel").loc["TBx"]
    assert row.low <= row.correlation < row.high < -0.95


def test_the_tongue_checks_intervals_hold_together_with_few_units():
    random = np.random.default_rng(0)
    misses = 0
    for _ in range(60):
        positions = pd.DataFrame(random.normal(size=(40, 6))).add_suffix("x")
        check = checked({"f1": random.normal(size=40)}, positions)
        misses += (check.low * check.high > 0).any()
    assert misses <= 6


def test_the_tongue_check_says_how_closely_and_names_the_other_axis():
    rows = [
        ("f1", "TBy", -0.8),
        ("f1", "TBx", 0.3),
        ("fr-back_regr_score", "TBx", 0.24),
        ("fr-back_regr_score", "TBy", -0.4),
    ]
    check = pd.DataFrame([*rows, ("f2", "TBx", -0.6)], columns=["measure", "channel", "correlation"])
    text = tongue_finding(check.assign(low=check.correlation - 0.1, high=check.correlation + 0.1))
    assert "F1 follows it closely (TBy -0.80, -0.90 to -0.70)." in text
    assert "F2 follows it moderately" in text
    assert "only weakly (TBx +0.24, +0.14 to +0.34), but follows its height better (TBy -0.40)" in text
