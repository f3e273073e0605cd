"""The measures of a whole speaker, against closed forms, R and planted truth."""

import numpy as np
import pandas as pd
import pytest
from mixed_models import run_r
from scipy import stats
from speaker_designs import CHANNELS, NULL_DESIGNS, sentences
from word_list_designs import null_outcome

from artiscope.errors import ArtiscopeError
from artiscope.studies import compare

SIBILANTS = {"by": "phone", "levels": ["s", "sh"]}


def gaussian(count, covariance, shift=(0, 0), seed=0):
    """One speaker's two levels, of which a is shifted."""
    random = np.random.default_rng(seed)
    tokens = pd.DataFrame(random.multivariate_normal((0, 0), covariance, 2 * count), columns=CHANNELS)
    tokens = tokens.assign(utterance=tokens.index, phone="a", level=["a", "b"] * count)
    tokens.loc[tokens.level == "a", list(CHANNELS)] += np.array(shift)
    return tokens


def means_of(tokens, measure, by="level", **settings):
    means = compare(tokens, CHANNELS, by, measures=[measure], shuffles=100, **settings).means
    return means[means.speaker != ""]


def test_range_and_working_space_of_a_gaussian():
    covariance = np.array([[4, 1.5], [1.5, 9]])
    tokens = gaussian(20_000, covariance)
    ranges = means_of(tokens, "range").set_index(["level", "channel"])["mean"]
    assert list(ranges["a"]) == pytest.approx(2 * stats.norm.ppf(0.95) * np.array([2, 3]), rel=0.02)
    area = np.pi * stats.chi2.ppf(0.95, 2) * np.sqrt(np.linalg.det(covariance))
    spaces = means_of(tokens, "working_space")
    assert list(spaces["mean"]) == pytest.approx([area, area], rel=0.02)


def test_few_tokens_give_the_true_values_on_average():
    tokens = pd.concat(gaussian(15, np.eye(2), (2, 0), seed).assign(speaker=seed) for seed in range(150))
    truths = {"range": 3.29, "working_space": np.pi * 5.991, "distance": 2, "pillai": 4 / (4 + 4)}
    for measure, truth in truths.items():
        assert means_of(tokens, measure)["mean"].mean() == pytest.approx(truth, rel=0.04)
    merged = pd.concat(gaussian(15, np.eye(2), seed=seed).assign(speaker=seed) for seed in range(150))
    assert means_of(merged, "pillai")["mean"].mean() == pytest.approx(0, abs=0.015)


def test_the_distance_is_that_of_the_means_less_their_variances():
    tokens = gaussian(40, [[4, 1], [1, 1]], (1, 2))
    by_level = tokens.groupby("level")[list(CHANNELS)]
    expected = np.sqrt((by_level.mean().diff().iloc[1] ** 2).sum() - (by_level.sem() ** 2).sum(axis=None))
    [row] = means_of(tokens, "distance").itertuples()
    assert (row.level, row.other, row.phone, row.mean) == ("a", "b", "a", pytest.approx(expected, rel=1e-3))


@pytest.mark.slow
def test_pillais_trace_is_that_of_r(tmp_path):
    tokens = gaussian(40, [[4, 1], [1, 1]], (1, 1))
    tokens["rate"] = tokens.TTy + np.random.default_rng(1).normal(size=80)
    tokens.to_csv(tmp_path / "tokens.csv")
    fit = f"manova(cbind(TTx, TTy) ~ rate + level, read.csv('{tmp_path}/tokens.csv'))"
    (tmp_path / "fit.R").write_text(f"cat(summary({fit})$stats['level', 'Pillai'])")
    trace = float(run_r(tmp_path / "fit.R").split()[-1])
    ours = means_of(tokens, "pillai", adjust_for=["rate"])["mean"].item()
    assert ours == pytest.approx(1 - (1 - trace) * 78 / 76, abs=1e-6)


def test_the_sti_is_that_of_a_plain_loop():
    tokens, trajectories = sentences(np.random.default_rng(0), [5])
    indices = []
    for _, prompt in tokens.query("level == 'a'").groupby("text"):
        curves = []
        for _, take in prompt.groupby("utterance"):
            points = trajectories.merge(take[["token", "start"]])
            curves.append(
                stats.zscore(np.interp(np.linspace(0, 0.5, 50), points.start + 0.1 * points.point, points.TTy))
            )
        indices.append(np.std(curves, axis=0, ddof=1).sum() / 0.94)
    means = means_of(tokens, "sti", trajectories=trajectories).query("level == 'a' and channel == 'TTy'")
    assert means["mean"].item() == pytest.approx(np.mean(indices), rel=1e-3)


def test_repeated_words_serve_the_sti_where_no_prompt_is_repeated():
    tokens, trajectories = sentences(np.random.default_rng(0), [5])
    is_target = tokens.start < 0.25
    words = np.where(is_target, "word " + tokens.text.astype(str), "other " + tokens.utterance.astype(str))
    by_word = compare(tokens.assign(word=words), CHANNELS, "level", measures=["sti"], trajectories=trajectories)
    by_prompt = means_of(tokens[is_target], "sti", trajectories=trajectories)
    assert list(by_word.means["mean"]) == pytest.approx(list(by_prompt["mean"]))
    assert "equally many of each word" in " ".join(by_word.notes)


def test_patients_who_move_less_and_are_less_steady():
    tokens, trajectories = sentences(np.random.default_rng(0), [5] * 10, size=0.75, noise=2)
    result = compare(tokens, CHANNELS, "group", measures=["range", "sti"], trajectories=trajectories)
    found = result.differences.query("significant and channel == 'TTy'").set_index("measure").difference
    assert (found["range"] < 0, found["sti"] > 0) == (True, True)
    assert len(result.means.query("speaker != '' and measure == 'sti' and channel == 'TTy'")) == 10


@pytest.mark.parametrize("speakers", [1, 8])
def test_a_contrast_that_halves_in_one_condition(speakers):
    tokens, _ = sentences(np.random.default_rng(0), [15] * speakers, contrast=0.5)
    rows = compare(tokens, CHANNELS, **SIBILANTS, interaction="level", measures=["distance", "pillai"]).differences
    rows = rows.tail(2)
    assert rows[["term", "level", "other", "interaction_level", "significant"]].to_numpy().tolist() == 2 * [
        ["phone:level", "s", "sh", "a", True]
    ]
    assert rows.difference.iloc[0] == pytest.approx(-np.hypot(3, 1) / 2, abs=0.4)
    assert rows.difference.iloc[1] < 0


def test_a_group_that_says_other_phones_more_often_has_the_same_range():
    tokens, _ = sentences(np.random.default_rng(0), [8] * 10)
    tokens = tokens[~((tokens.group == "p") & (tokens.phone == "a"))]
    result = compare(tokens, CHANNELS, "group", measures=["range", "working_space"])
    assert not result.differences.significant.any()
    assert "Left out are 240 tokens whose" in " ".join(result.notes)


def test_a_speaker_with_too_few_tokens_is_named_and_costs_the_others_nothing():
    tokens, _ = sentences(np.random.default_rng(0), [8] * 4)
    tokens = tokens[(tokens.speaker > 0) | (tokens.groupby("speaker").cumcount() < 10)]
    notes = " ".join(compare(tokens, CHANNELS, "group", measures=["range"]).notes)
    assert ("subsamples of 240 tokens" in notes, "no value for 0 q" in notes) == (True, True)


def test_a_users_column_keeps_its_name():
    tokens = gaussian(30, np.eye(2)).assign(range=lambda table: table.TTx)
    rows = compare(tokens, CHANNELS, "level", measures=["range", "range_of_speaker"]).differences
    assert rows.groupby("measure").of_whole_speaker.all().to_dict() == {"range": False, "range_of_speaker": True}


def test_a_contrast_between_groups_is_refused_with_its_fix():
    tokens, _ = sentences(np.random.default_rng(0), [2] * 4)
    with pytest.raises(ArtiscopeError, match="and group in `interaction`"):
        compare(tokens, CHANNELS, "group", measures=["pillai"])


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NULL_DESIGNS if "paired" not in name])
def test_a_third_of_the_tokens_is_no_finding(name):
    outcomes = [null_outcome(NULL_DESIGNS[name](np.random.default_rng(seed)), seed, 200) for seed in range(15)]
    assert ("untested" not in outcomes, outcomes.count("finding") <= 3) == (True, True)
