"""Word lists, wandering sensors and alternating conditions, under the default settings."""

import numpy as np
import pandas as pd
import pytest
from planting import Recorded
from stages import run_speaker
from study_designs import (
    UNCORRECTED,
    WORD_LISTS,
    in_blocks,
    oral_phones_with_the_velum,
    share_unchanged,
    steadied,
    wandering,
)

from artiscope.demo.articulation import write_speaker
from artiscope.demo.word_list import CONSONANTS, VOWELS, write_word_list


@pytest.fixture(scope="module")
def synthetic(tmp_path_factory):
    write_speaker(folder := tmp_path_factory.mktemp("synthetic"), 1, 0)
    return Recorded.read(folder, preset="mocha")


@pytest.fixture(scope="module")
def msak0(msak0_recorded):
    return steadied(msak0_recorded)


@pytest.mark.parametrize("design", WORD_LISTS)
def test_a_word_list_has_the_grand_distribution_of_the_speech(msak0, design):
    words = WORD_LISTS[design](msak0, 0)
    samples = words.sampled().samples
    speech = msak0.sampled().samples.positions
    mean = np.average(samples.pool, axis=0, weights=samples.pool_weights)
    spread = np.sqrt(np.cov(samples.pool.T, aweights=samples.pool_weights).diagonal())
    # With the pauses, the velum's mean is off by 1.3 of these and its spread is doubled.
    assert np.abs((mean - speech.mean(axis=0)) / speech.std(axis=0)).max() < 0.15
    assert spread == pytest.approx(speech.std(axis=0), rel=0.15)
    critical = words.critical()
    assert [critical[phone][0] for phone in "bks"] == ["ULy", "TDy", "TTy"]
    # No more than a sample of this size gives by chance: see the benchmark.
    assert len(oral_phones_with_the_velum(critical)) <= 3


def test_a_carrier_counts_as_one_word_but_keeps_its_tokens(tmp_path):
    write_word_list(tmp_path, 0)
    whole = run_speaker(tmp_path, preset="mocha")
    targets = run_speaker(tmp_path, preset="mocha", words={"exclude": ["say", "again"]})
    assert set(targets.table.phone) == {*CONSONANTS, *VOWELS}
    np.testing.assert_array_equal(targets.samples.pool, whole.samples.pool)
    # Nine words of three phones, and the carrier's six phones as often as a word's.
    assert whole.samples.pool_weights.sum() == pytest.approx(8 * (9 * 3 + 6), rel=0.05)
    assert len(whole.tokens) == 72 * 9


def test_a_carriers_phone_does_not_swamp_the_same_phone_in_the_words(tmp_path):
    write_word_list(tmp_path, 0)
    result = run_speaker(tmp_path, preset="mocha", phone_map={"g": "k"})
    assert result.table.phone.value_counts()["k"] == 48 + 72
    assert result.inventory.set_index("phone").tokens["k"] == 48 + 8


@pytest.mark.parametrize("seed", range(4))
def test_wandering_sensors_change_few_roles(synthetic, seed):
    moved = synthetic.with_offsets(wandering(len(synthetic), len(synthetic.frames.sensors), seed))
    assert share_unchanged(moved.critical(), synthetic.critical()) >= 0.92


def test_wandering_sensors_on_msak0(msak0_recorded):
    moved = msak0_recorded.with_offsets(wandering(len(msak0_recorded), 7, 2))
    assert share_unchanged(moved.critical(), msak0_recorded.critical()) >= 0.92
    assert share_unchanged(moved.critical(**UNCORRECTED), msak0_recorded.critical(**UNCORRECTED)) < 0.8


@pytest.mark.parametrize("naming", ["in order", "by style, with order", "by style, numbered", "by style"])
def test_a_posture_that_alternates_is_kept(synthetic, tmp_path, naming):
    is_low = np.arange(len(synthetic)) % 2 == 1
    drift = np.linspace(0, 4 * (naming != "by style"), len(synthetic))
    offsets = (drift - 2 * is_low)[:, None, None] * np.outer(np.array(synthetic.frames.sensors) == "LI", [0, 1])
    takes = np.arange(len(synthetic)) if naming == "in order" else np.argsort(is_low, kind="stable")
    numbers = takes if naming in ("in order", "by style, numbered") else takes // 2
    styles = np.where(is_low[takes] & (naming != "in order"), "low", "high")
    names = [f"{style}_{number:03}" for style, number in zip(styles, numbers, strict=True)]
    pd.DataFrame({"utterance": names, "order": takes}).to_csv(tmp_path / "takes.csv", index=False)
    settings = {"metadata": str(tmp_path / "takes.csv")} if "with order" in naming else {}
    ours, clean = (
        each.copied(takes, names).sampled(**settings).table for each in (synthetic.with_offsets(offsets), synthetic)
    )
    by_style = (ours.LIy - clean.LIy).groupby(ours.utterance.map(dict(zip(names, is_low[takes], strict=True))))
    assert by_style.mean()[True] - by_style.mean()[False] == pytest.approx(-2, rel=0.15)
    assert by_style.std().max() < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_words_in_blocks_are_not_taken_for_drift(msak0, tmp_path, seed):
    write_word_list(tmp_path, seed, with_carrier=False)
    for words in (in_blocks(msak0, seed, words=20), Recorded.read(tmp_path, preset="mocha")):
        assert words.critical() == words.critical(**UNCORRECTED)
        assert "slow drift left in" in words.sampled().drift
