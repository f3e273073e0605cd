"""Recordings as people really have them give the clean recording's formants, or a stop whose advice settles it."""

import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
from scipy.signal import butter, resample_poly, sosfilt
from writers import textgrid, write_children

from artiscope.formats.lab import read_samples
from artiscope.tables import read_table

RATE = 16_000
CORNERS = [(290, 2250, 2950), (730, 1120, 2450), (310, 950, 2250), (550, 1800, 2500)]


@pytest.fixture(scope="module")
def voices(real_data, tmp_path_factory):
    """Ten sentences end to end, for some of TIMIT's speakers: the samples, the phones and the sentences."""
    folder = tmp_path_factory.mktemp("timit")
    zipfile.ZipFile(real_data / "timit.zip").extractall(folder)
    found = {}
    for name in ("fvmh0", "mcpm0", "faem0", "falk0"):
        sounds, phones, prompts = [], [], []
        for path in sorted(folder.glob(f"*/*{name}/*.wav")):
            start = sum(map(len, sounds)) / RATE
            labels = read_samples(path.with_suffix(".phn"), RATE)
            phones += [(start + first, start + last, label) for first, last, label in labels]
            spoken = [each for each in labels if each.label != "h#"]
            text = path.with_suffix(".txt").read_text().split(maxsplit=2)[2].strip()
            prompts.append((start + spoken[0].start, start + spoken[-1].end, text))
            sounds += [soundfile.read(path)[0], np.random.default_rng(0).normal(0, 1e-4, 2 * RATE)]
        found[name] = np.concatenate(sounds), phones, prompts
    return found


def write(path, samples, tiers, rate=RATE):
    path = Path(path)
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, samples, rate)
    path.with_suffix(".TextGrid").write_text(textgrid(list(tiers.items())), encoding="utf-8")
    return path


def moved(intervals, seconds):
    return [(start + seconds, end + seconds, label) for start, end, label in intervals]


@pytest.fixture
def measure(predict):
    """The vowels, after following any stop's advice. Each call has a folder of its own for the results."""

    def run(*arguments, advice=None):
        if advice:
            with pytest.raises(SystemExit) as stop:
                predict(*arguments)
            arguments += tuple(shlex.split(re.search(f"{advice} [-.\\w]*\\w", str(stop.value))[0]))
        tokens = predict(*arguments)
        Path("predictions").rename(f"run-{len(list(Path().glob('run-*')))}")
        return tokens.dropna(subset="ceiling")

    return run


def share_off(tokens, clean):
    """Of the clean recording's vowels, those that are missing, or over 20% off in F1 or F2."""
    both = [each.assign(middle=(each.start + each.end) / 2).sort_values("middle") for each in (clean, tokens)]
    pairs = pd.merge_asof(*both, on="middle", direction="nearest", tolerance=0.04)
    return 1 - (((pairs.f1_y / pairs.f1_x - 1).abs() <= 0.2) & ((pairs.f2_y / pairs.f2_x - 1).abs() <= 0.2)).mean()


@pytest.fixture
def clean(voices, measure):
    return lambda name: measure(write(f"{name}/clean.wav", voices[name][0], {"phones": voices[name][1]}))


@pytest.mark.parametrize("lead", [[], [(0, 5, "")]], ids=["times preserved", "sound trimmed"])
def test_offset_labels_stop_with_their_offset(voices, measure, clean, lead):
    samples, phones, _ = voices["fvmh0"]
    tiers = {"phones": [*lead, *moved(phones, 5), (phones[-1][1] + 5, len(samples) / RATE + 5, "")]}
    assert share_off(measure(write("a.wav", samples, tiers), advice="--label-offset"), clean("fvmh0")) <= 0.05


def test_each_speaker_is_measured_in_their_own_channel(voices, measure, clean):
    (first, anna, _), (second, ben, _) = voices["fvmh0"], voices["mcpm0"]
    left, right = np.r_[first, 0 * second], np.r_[0 * first, second]
    tiers = {"anna - phones": anna, "ben - phones": moved(ben, len(first) / RATE)}
    talk = write("talk.wav", np.c_[left + right / 10, right + left / 10], tiers)
    tokens = measure(talk)
    assert share_off(tokens.query("speaker == 'anna'"), clean("fvmh0")) <= 0.05
    his = tokens.query("speaker == 'ben'")
    assert (
        share_off(his.assign(start=his.start - len(first) / RATE, end=his.end - len(first) / RATE), clean("mcpm0"))
        <= 0.05
    )
    with pytest.raises(SystemExit, match=r"ben is heard in channel 2.*Remove --channel"):
        measure(talk, "--channel", 1)


def test_women_on_the_telephone_keep_their_first_two_formants(voices, predict, clean):
    names = ["fvmh0", "faem0", "falk0"]
    originals = [clean(name) for name in names]
    band = butter(8, [300, 3400], "bandpass", fs=RATE, output="sos")
    calls = [
        write(
            f"{name}/call.wav", resample_poly(sosfilt(band, voices[name][0]), 1, 2), {"phones": voices[name][1]}, 8000
        )
        for name in names
    ]
    with pytest.raises(SystemExit, match="its scores would be wrong"):
        predict(*calls)
    tokens = read_table("predictions/tokens.tsv")
    assert (
        max(
            share_off(tokens[tokens.speaker == name].dropna(subset="f2"), own)
            for name, own in zip(names, originals, strict=True)
        )
        <= 0.05
    )


@pytest.mark.parametrize("tier", ["Participant - phones", "phones"])
def test_a_woman_and_a_man_do_not_become_one_speaker(voices, measure, clean, tier):
    files = [write(f"talks/{name}.wav", voices[name][0], {tier: voices[name][1]}) for name in ("fvmh0", "mcpm0")]
    tokens = measure(*files, advice="--speaker-by")
    assert share_off(tokens[tokens.utterance == "fvmh0"], clean("fvmh0")) <= 0.05


@pytest.mark.parametrize("choice", [("--phone-tier", "anna - phones"), ("--exclude-speaker", "ben")])
def test_overlap_with_a_speaker_who_is_not_analysed_is_left_out(voices, measure, choice):
    (first, anna, _), (second, ben, _) = voices["fvmh0"], voices["mcpm0"]
    ben = [each for each in ben if each[1] < 15]
    mixed = first + np.r_[second[: round(ben[-1][1] * RATE)], 0 * first][: len(first)]
    tokens = measure(write("talk.wav", mixed, {"anna - phones": anna, "ben - phones": ben}), *choice)
    spoken = [(start, end) for start, end, label in ben if label not in ("h#", "pau")]
    assert len(tokens) > 60
    assert not any(start < middle < end for middle in (tokens.start + tokens.end) / 2 for start, end in spoken)


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_an_mp3_that_was_labelled_in_praat_is_read_on_praats_clock(voices, measure, clean, rate):
    samples, phones, _ = voices["fvmh0"]
    samples = resample_poly(samples, rate, RATE)
    soundfile.write("a.mp3", samples, rate)
    heard = parselmouth.Sound("a.mp3")
    lags = np.correlate(heard.values[0][: 2 * rate], samples[: round(1.8 * rate)])
    phones = moved(phones, lags.argmax() / rate)
    Path("a.TextGrid").write_text(textgrid([("phones", [*phones, (phones[-1][1], heard.xmax, "")])]))
    tokens, original = measure("a.mp3"), clean("fvmh0")
    assert list(tokens.start) == pytest.approx(list(original.start), abs=0.002)
    assert share_off(tokens, original) <= 0.05


@pytest.mark.parametrize(("early", "late"), [(-1, -1), (0.2, -0.2)], ids=["a second early", "cut short"])
def test_prompts_whose_times_are_off_give_the_same_vowels(voices, measure, early, late):
    samples, _, prompts = voices["fvmh0"]
    samples = np.r_[samples[-2 * RATE :], samples]

    def aligned(name, before, after):
        turns = [(start + 2 + before, end + 2 + after, text) for start, end, text in prompts]
        return measure(write(name, samples, {"sentences": turns}), "--align", "english")

    assert share_off(aligned("off.wav", early, late), aligned("right.wav", -0.2, 0.2)) <= 0.05


def labelled(path, labels):
    return write_children(Path(path), dict(zip(labels, CORNERS * len(labels), strict=False)), 500, 110, 1)


@pytest.mark.parametrize(
    ("labels", "vowels", "tones"),
    [
        ("# $ 1 5 _ t", "# $ 1 5", ""),
        ("a1 a2 v3 i4 zh", "a a v i", "1 2 3 4"),
        ("a˥˩ a˧ iː˩˦ t", "a a iː", "˥˩ ˧ ˩˦"),
    ],
)
def test_vowels_and_tones_are_known_in_other_alphabets(measure, caplog, labels, vowels, tones):
    labelled("a.wav", labels.split())
    tokens = measure("a.wav")
    assert (" ".join(tokens.phone), " ".join(tokens.tone).strip()) == (vowels, tones)
    assert "Taken for vowels" in caplog.text


def test_a_label_can_be_made_a_vowel_or_a_consonant(measure):
    labelled("a.wav", ["ir", "y", "rr"])
    assert list(measure("a.wav", "--vowels", "rr", "--consonants", "y").phone) == ["ir", "rr"]


def test_the_alphabet_is_decided_once_for_a_speaker(predict):
    labelled("a.wav", ["d", "OY", "t", "S"])
    labelled("b.wav", ["t", "I", "S"])
    assert " ".join(predict("a.wav", "b.wav").phone) == "d OY t S t I S"


def test_a_chronological_textgrid_is_read(measure):
    labelled("a.wav", ["i", "a", "u"])
    usual = measure("a.wav")
    parselmouth.praat.call(parselmouth.read("a.TextGrid"), "Save as chronological text file", "a.TextGrid")
    pd.testing.assert_frame_equal(measure("a.wav"), usual)


def test_formants_are_withheld_where_the_sound_cannot_hold_them(predict, caplog):
    labelled("a.wav", ["i", "a", "u"])
    soundfile.write("a.wav", resample_poly(soundfile.read("a.wav")[0], 1, 4), 4000)
    with pytest.raises(SystemExit):
        predict("a.wav")
    assert read_table("predictions/tokens.tsv").f2.isna().all()
    assert "No formants are given for 3 vowel tokens (the sound ends below" in caplog.text


def test_an_mp3_of_variable_rate_without_its_header_is_not_read_in_part(measure):
    labelled("a.wav", ["i", "a", "u"] * 4)
    samples = np.r_[soundfile.read("a.wav")[0], np.zeros(4 * RATE)]
    soundfile.write("b.mp3", samples, RATE, bitrate_mode="VARIABLE")
    Path("a.TextGrid").rename("b.TextGrid")
    assert len(measure("b.mp3")) == 3
    data = Path("b.mp3").read_bytes()
    Path("b.mp3").write_bytes(data[data.index(data[:2], data.index(b"Xing")) :])
    with pytest.raises(SystemExit, match=r"b\.mp3: .*variable"):
        measure("b.mp3")
