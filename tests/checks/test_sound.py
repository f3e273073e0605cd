"""Sound data is never stopped."""

import numpy as np
import pytest
from planting import Recorded, dropped
from stages import run_corpus

from artiscope.checks.verdicts import SessionError
from artiscope.demo.word_list import CONSONANTS, VOWELS, write_word_list
from artiscope.sources.archives import unpack

MOCHA_VOWELS = ["ii", "iy", "i", "e", "a", "@", "@@", "uh", "aa", "o", "oo", "u", "uu"]


def assert_left_alone(recorded):
    quality = recorded.checked()
    assert not isinstance(quality, SessionError), quality
    # The checks of single alignments may take out a bad one.
    misaligned = set(quality.findings.utterance[quality.findings.check == "phone durations"])
    # In that take TD lies 7 mm behind its place in the takes around it, which is just the limit.
    assert dropped(quality) <= misaligned | {"msak0_294"}
    assert len(dropped(quality)) <= 1


@pytest.mark.parametrize("seed", range(50))
def test_subsets_of_msak0(msak0_recorded, seed):
    assert_left_alone(msak0_recorded.subset(msak0_recorded.scattered(30 + 2 * seed, seed)))


def test_msak0_whole_and_as_one_file(msak0_recorded):
    assert_left_alone(msak0_recorded)
    assert_left_alone(msak0_recorded.joined())


@pytest.mark.parametrize("phones", [["p", "b", "m"], ["k"], MOCHA_VOWELS], ids=["labials", "k", "vowels"])
def test_msak0_with_only_targets_labelled(msak0_recorded, phones):
    assert not isinstance(msak0_recorded.labelling_only(phones).checked(), SessionError)


@pytest.mark.parametrize("with_carrier", [True, False])
@pytest.mark.parametrize(("seed", "repetitions"), [(0, 3), (2, 8), (8, 12), (42, 8), (44, 20)])
@pytest.mark.slow
def test_word_lists(tmp_path, seed, repetitions, with_carrier):
    write_word_list(tmp_path, seed, repetitions, with_carrier=with_carrier)
    recorded = Recorded.read(tmp_path, preset="mocha")
    assert_left_alone(recorded)
    assert_left_alone(recorded.labelling_only(list(CONSONANTS)))
    assert_left_alone(recorded.labelling_only(list(VOWELS)))


@pytest.mark.parametrize("with_carrier", [True, False])
def test_a_word_list_is_checked_all_the_same(tmp_path, with_carrier):
    write_word_list(tmp_path, 1, with_carrier=with_carrier)
    recorded = Recorded.read(tmp_path, preset="mocha")
    assert "label_offset: -0.05" in str(recorded.with_labels_moved(0.05).checked())
    assert "synthetic_037 to synthetic_072" in str(recorded.with_next_labels(np.arange(36, 72)).checked())
    # Without a carrier, a step must show within the repetitions of one word.
    sensor, step = ("TT", [4, 4]) if with_carrier else ("LL", [0, 8])
    moved = recorded.with_moved([sensor], step, np.arange(29, 72)).sampled()
    assert f"at synthetic_030 ({sensor})" in next(iter(moved.drift.values()))
    assert (moved.table[f"{sensor}y"] - recorded.sampled().table[f"{sensor}y"]).std() < 0.4


@pytest.mark.parametrize("seed", range(4))
def test_each_sentence_ten_times_in_a_row(msak0_recorded, seed):
    assert_left_alone(msak0_recorded.copied(msak0_recorded.scattered(15, seed).repeat(10)).jittered(0.5, seed))


def test_takes_that_are_trimmed_to_aca(msak0_recorded):
    tokens = msak0_recorded.tokens[msak0_recorded.tokens.utterance.isin(msak0_recorded.frames.utterances)]
    vowels = tokens.query("phone == 'aa'")
    consonants = tokens[tokens.phone.isin(list("ptksm"))].sample(len(vowels) // 2, random_state=0)
    takes = [
        [vowels[2 * n : 2 * n + 1], consonants[n : n + 1], vowels[2 * n + 1 : 2 * n + 2]]
        for n in range(len(consonants))
    ]
    assert not isinstance(quality := msak0_recorded.spliced(takes).checked(), SessionError), quality


@pytest.mark.parametrize(
    ("archive", "settings"),
    [("timit.zip", {"preset": "timit"}), ("librispeech_mini.tar", {"speaker_folder": 1})],
    ids=["TIMIT", "LibriSpeech"],
)
def test_real_audio_passes_until_its_labels_are_late(real_data, tmp_path, archive, settings):
    unpack(real_data / archive, folder := tmp_path / "files", archive)
    ledger = run_corpus(folder, **settings).ledger
    assert not [reason for reason in ledger.excluded.values() if "checks" in reason]
    with pytest.raises(SessionError, match=r"label_offset: (0|-?0\.01)\n"):
        run_corpus(folder, label_offset=0.05, **settings)
