"""Forced alignment of real speech, alone and in the workflow."""

import shutil

import numpy as np
import pytest
import scipy.io
from running import planned, snakemake, write_config
from stages import run_speaker
from timit_alignments import align_all, cough, first_word_error, midpoint_errors, timit_sentences, two_words
from timit_formants import as_recorded, first_sentences, percent_off, played_faster, vowel_tokens

from artiscope.alignment.prompts import read_prompt
from artiscope.cli import main
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.textgrid import read_interval_tiers
from artiscope.sources.archives import unpack
from artiscope.tables import read_table


@pytest.fixture(scope="module")
def sentences(real_data, tmp_path_factory):
    unpack(real_data / "timit.zip", folder := tmp_path_factory.mktemp("timit") / "files", "timit")
    return timit_sentences(folder)


def test_midpoints_are_near_timits_own_and_swapped_prompts_are_caught(sentences):
    some = sentences[::4]
    prompts = [read_prompt(audio.with_suffix(".txt")) for audio in some]
    aligned = align_all(dict(zip(some, prompts, strict=True)))
    errors = np.concatenate([midpoint_errors(audio, each.phones) for audio, each in aligned.items()])
    assert np.mean(np.abs(errors) <= 0.02) >= 0.8
    assert abs(np.median(errors)) < 0.004
    assert align_all({some[5]: prompts[5]})[some[5]] == aligned[some[5]]
    swapped = align_all(dict(zip(some[:20], prompts[1:], strict=False)))
    assert sum(each is None for each in swapped.values()) >= 18


def assert_near(tokens, labels, phones):
    for phone in phones:
        theirs = next((each.start + each.end) / 2 for each in labels if each.label.lower() == phone)
        assert (tokens.start + tokens.end)[tokens.phone == phone].iloc[0] / 2 == pytest.approx(theirs, abs=0.03)


@pytest.mark.parametrize("prompt_in", ["fsew0_001.txt", "fsew0_001.lab", "metadata"])
def test_mocha_from_a_prompt(real_data, tmp_path, prompt_in):
    sample = real_data / "formats/mocha_fsew0_001"
    for suffix in (".ema", ".wav"):
        shutil.copy(sample / f"fsew0_001{suffix}", tmp_path)
    is_table = prompt_in == "metadata"
    (tmp_path / prompt_in).write_text("utterance,text\nfsew0_001," * is_table + "This was easy for us.")
    settings = {"metadata": str(tmp_path / prompt_in)} if is_table else {}
    result = run_speaker(tmp_path, preset="mocha", sensors=["UL", "LL", "TT"], align="english", **settings)
    tokens = result.tokens
    assert list(tokens.word.unique()) == ["this", "was", "easy", "for", "us"]
    assert_near(tokens, read_labels(LabelFile(sample / "fsew0_001.lab")).phones, ["s", "ii", "f", "uh"])


def test_haskins_from_the_audio_and_prompt_inside_it(real_data, tmp_path):
    [original] = (real_data / "formats/haskins_mview").glob("*.mat")
    take = scipy.io.loadmat(original)[original.stem]
    take["PHONES"][0, 0] = take["WORDS"][0, 0] = np.empty(0)
    scipy.io.savemat(tmp_path / "take.mat", {"take": take})
    tokens = run_speaker(tmp_path, preset="haskins", align="english").tokens
    assert tokens.query("word == 'canoe'")[["phone", "stress"]].to_numpy().tolist() == [
        ["k", ""],
        ["ax", "0"],
        ["n", ""],
        ["uw", "1"],
    ]
    assert_near(tokens, read_labels(LabelFile(original)).phones, ["ch", "s", "m", "p"])


def test_a_corpus_of_transcripts_from_the_target_to_corrections_and_predictions(sentences, tmp_path):
    for audio in sentences[:32:2]:
        (home := tmp_path / "audio" / audio.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(audio, home)
        shutil.copy(audio.with_suffix(".txt"), home)
    first, second = sorted(tmp_path.glob("audio/*/*.wav"))[:2]
    first.with_suffix(".txt").write_text("nobody said anything like this")
    corpus = {"name": "lab", "source": "audio", "align": "english", "features": ["high-low"]}
    write_config(tmp_path, {"corpora": [corpus]})
    snakemake(tmp_path, "results/labels/lab")
    grid = tmp_path / "results/labels/lab" / second.parent.name / f"{second.stem}.TextGrid"
    assert [name for name, _ in read_interval_tiers(grid)] == ["words", "phones"]
    assert "align_transcripts/lab" not in planned(tmp_path)

    corrected = shutil.copytree(tmp_path / "results/labels/lab", tmp_path / "corrected") / grid.parent.name / grid.name
    corrected.write_text(corrected.read_text().replace('"T"', '"ZH"'))
    write_config(tmp_path, {"corpora": [corpus | {"labels": "corrected"}]})
    snakemake(tmp_path)
    models = tmp_path / "results/continuum/lab"
    [(name, reason)] = read_table(models / "excluded.tsv").to_numpy()
    assert (name.endswith(first.stem), "does not match its prompt" in reason) == (True, True)
    assert "zh" in set(read_table(models / "tokens.tsv").query("utterance.str.endswith(@second.stem)").phone)

    with pytest.raises(SystemExit, match="does not match its prompt"):
        main(["predict", str(models), str(first), str(second), "--align", "english", "-o", str(tmp_path / "out")])
    tokens = read_table(tmp_path / "out/tokens.tsv")
    assert set(tokens.utterance) == {second.stem}
    assert 250 < tokens.f1.median() < 900
    assert (tmp_path / "out/labels" / grid.name).exists()


@pytest.mark.parametrize("before", [None, cough, two_words])
def test_the_first_word_is_found_after_a_pause_a_cough_or_other_words(sentences, before):
    # These begin with sounds that fit a pause.
    some = [audio for audio in sentences if read_prompt(audio.with_suffix(".txt")).startswith(("The ", "But "))][-10:]
    aligned = align_all({audio: read_prompt(audio.with_suffix(".txt")) for audio in some}, before)
    errors = [first_word_error(audio, each) for audio, each in aligned.items() if each]
    assert len(errors) >= 9
    assert max(errors) <= 0.1


def test_women_played_faster_keep_their_formants(sentences, tmp_path):
    tokens = first_sentences(vowel_tokens([audio for audio in sentences if "-f" in audio.parent.name]), 2)
    assert percent_off(played_faster(tokens, tmp_path), as_recorded(tokens)) < 5
