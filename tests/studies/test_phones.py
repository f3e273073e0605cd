"""Two kinds of token, the pull of neighbours, and the examples, against planted truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind
from stages import run_speaker
from writers import write_speaker

from artiscope.ema.samples import Samples
from artiscope.phonetics.channels import Channel
from artiscope.studies.phones.contexts import best_context
from artiscope.studies.phones.examples import trace_phones
from artiscope.studies.phones.mixtures import two_kinds
from artiscope.studies.phones.tables import kind_table, pull_table
from artiscope.studies.tokens.table import OWN_COLUMNS


def one_phone(positions, **columns):
    count = len(positions)
    samples = Samples.of(positions, ["t"] * count, [Channel("a"), Channel("b")], np.arange(count))
    tokens = pd.DataFrame("", range(count), [*OWN_COLUMNS, "a", "b"])
    return samples, tokens.assign(duration=0.1, order=np.arange(count), **columns)


@pytest.mark.parametrize(("share", "mean", "deviation"), [(0.17, -3.7, 5.1), (0.4, 6, 1.4)])
def test_a_planted_mixture_is_found_with_its_context(share, mean, deviation):
    random = np.random.default_rng(0)
    is_rare = random.random(2000) < share
    positions = random.normal(0, 1.4, (2000, 2))
    positions[is_rare, 1] = random.normal(mean, deviation, is_rare.sum())
    style = np.where(is_rare & (random.random(2000) < 0.7), "casual", "clear")
    [row] = kind_table(*one_phone(positions, style=style, next=random.choice(list("aiu"), 2000))).itertuples()
    assert (row.channel, row.context, row.value) == ("b", "style", "casual")
    assert row.other_share == pytest.approx(share, abs=0.03)
    assert (row.mean, row.sd, row.other_mean, row.other_sd) == pytest.approx((0, 1.4, mean, deviation), abs=0.5)


@pytest.mark.parametrize("tokens", [40, 80, 400])
def test_single_gaussians_are_rarely_called_two_kinds(tokens):
    random = np.random.default_rng(tokens)
    assert sum(any(two_kinds(random.normal(size=(tokens, 14)))) for _ in range(100)) <= 5


def test_neither_stray_tokens_nor_copies_nor_a_constant_are_a_kind():
    positions = np.random.default_rng(0).normal(size=(200, 2))
    strays = np.r_[positions, [[15, 0], [16, 0], [-20, 0]]]
    copies = np.r_[positions, np.repeat(positions[:1], 60, axis=0)]
    assert kind_table(*one_phone(strays)).empty
    assert kind_table(*one_phone(copies)).empty
    assert two_kinds(np.ones((50, 1))) == [None]


def test_a_context_is_rarely_named_by_chance():
    random = np.random.default_rng(0)
    contexts = pd.DataFrame(random.integers(0, 12, (200, 5))).astype(str)
    assert sum(best_context(contexts, random.random(200)) is not None for _ in range(100)) <= 8


def test_a_pull_is_welchs_difference_corrected_for_the_neighbours():
    random = np.random.default_rng(0)
    following = random.choice(list("aiu"), 90)
    positions = random.normal(size=(90, 2)) + np.outer(following == "i", [2, 0])
    pulls = pull_table(*one_phone(positions, next=following)).set_index(["channel", "other_phone"])
    expected = ttest_ind(positions[following == "i", 0], positions[following != "i", 0], equal_var=False)
    assert tuple(pulls.loc[("a", "i"), ["low", "high"]]) == pytest.approx(expected.confidence_interval(1 - 0.05 / 3))
    assert pulls["shift"]["a", "i"] == pytest.approx(2, abs=0.5)
    assert (pulls.low["b"] * pulls.high["b"] < 0).all()


def test_the_mean_is_of_all_tokens_and_the_examples_are_their_own(tmp_path):
    result = run_speaker(write_speaker(tmp_path, count=30))
    tokens = result.samples.rows_of(result.tokens)
    means, examples = trace_phones(result.signals, result.samples, tokens, [], 0)
    tokens["TTy"] -= tokens.TTy_drift.astype(float)
    at_the_midpoint = means[means.lag == 0].set_index("phone").TTy
    assert at_the_midpoint.to_dict() == pytest.approx(tokens.groupby("phone").TTy.mean().to_dict())
    drawn = tokens.set_index("token").loc[examples.tokens]
    assert examples.trajectories[:, 20, examples.channels.index("TTy")] == pytest.approx(drawn.TTy, abs=1e-4)
    assert set(drawn.phone.value_counts()) == {24}
    assert drawn.order.max() - drawn.order.min() > 25


def test_two_kinds_need_a_dip():
    random = np.random.default_rng(0)
    skewed = [each for each in two_kinds(random.lognormal(0, 0.6, (400, 100))) if each]
    mixed = two_kinds(random.normal(size=(400, 100)) + 5 * (random.random((400, 100)) < 0.3))
    assert (len(skewed) > 80, sum(each.has_dip for each in skewed)) == (True, 0)
    assert all(each.has_dip for each in mixed)
