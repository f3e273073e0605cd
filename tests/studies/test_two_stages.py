"""The model of a comparison: against least squares, lmerTest and planted truth. Tokens are synthetic unless named."""

import io
import tarfile

import drift_designs
import numpy as np
import pandas as pd
import pytest
import word_list_designs as lists
from mixed_models import lmer_fits, run_r
from scipy import stats

from artiscope.errors import ArtiscopeError
from artiscope.studies import compare
from artiscope.studies.comparisons.regression import Groups, fit


def test_a_fit_is_that_of_least_squares_with_a_column_for_each_intercept():
    random = np.random.default_rng(0)
    sets, words = random.integers(2, size=80), random.integers(4, size=80)
    term, covariate = random.normal(size=(2, 80))
    values = np.where(random.random((80, 2)) < 0.2, np.nan, random.normal(size=(80, 2)))
    fitted = fit(values, term, [covariate], Groups(sets), Groups(sets, words))
    for place, column in np.ndindex(2, 2):
        rows = (sets == place) & ~np.isnan(values[:, column])
        regressors = np.column_stack([term, covariate, np.eye(4)[words]])[rows]
        inverse = np.linalg.pinv(regressors)
        residuals = values[rows, column] - regressors @ inverse @ values[rows, column]
        variance = np.sum(inverse[0] ** 2 * residuals**2 / (1 - np.diag(regressors @ inverse)))
        expected = (inverse[0] @ values[rows, column], np.sqrt(variance))
        assert (fitted.effect[place, column], fitted.error[place, column]) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", lists.NULL_DESIGNS)
def test_few_null_runs_have_a_finding(name):
    outcomes = [
        lists.null_outcome(lists.NULL_DESIGNS[name](np.random.default_rng(seed)), seed, 200) for seed in range(60)
    ]
    # Of 60 at 6%, more than 9 would happen three times in a thousand.
    assert outcomes.count("finding") <= 9
    assert outcomes.count("untested") <= 6


def group_rows(tokens, by="level", **settings):
    return compare(tokens, [], by, measures=["y"], **settings).differences.query("speaker == ''")


def test_six_speakers_show_a_large_effect():
    designs = [lists.paired(np.random.default_rng(seed), 6, 5) for seed in range(10)]
    assert all(lists.differences_of(design, 0).significant.item() for design in designs)


def test_nothing_is_detectable_where_no_p_could_reach_the_level():
    main, interaction = group_rows(
        lists.with_group(np.random.default_rng(0), 7).tokens, interaction="group"
    ).itertuples()
    assert (main.p_corrected > 0.05, np.isnan(main.detectable), interaction.detectable > 0) == (True, True, True)


def test_speakers_with_three_tokens_in_a_level_count_in_the_group():
    tokens = lists.word_list(np.random.default_rng(0), 10, words=1, repeats=(3, 3))
    [row] = compare(tokens.assign(y=tokens.y + 3 * tokens.side), [], "level", measures=["y"]).differences.itertuples()
    assert (row.speaker, row.n, row.significant) == ("", 10, True)


def test_an_interaction_is_the_difference_of_two_differences():
    tokens = lists.with_group(np.random.default_rng(0), 16, 3).tokens
    compared = compare(tokens, [], "level", measures=["y"], interaction={"group": ["p", "q"]})
    main, interaction = compared.differences.query("speaker == ''").itertuples()
    assert (main.term, main.difference, main.significant) == ("level", pytest.approx(2.5, abs=0.3), True)
    assert (interaction.term, interaction.interaction_level, interaction.interaction_other) == ("level:group", "p", "q")
    assert interaction.low < 3 < interaction.high < interaction.low + 2
    effects = compared.effects.query("term == 'level:group'").groupby("interaction_level").effect.mean()
    assert effects["p"] - effects["q"] == pytest.approx(interaction.difference, abs=0.02)
    turned_round = group_rows(tokens, "group", interaction="level")
    assert turned_round.difference.iloc[-1] == pytest.approx(interaction.difference)


def test_an_interaction_within_speakers_keeps_both_main_effects_out():
    tokens = lists.unbalanced_two_by_two(np.random.default_rng(0), 10).tokens
    tokens["y"] += tokens.side * (1 + 2 * (tokens.stress == "yes"))
    rows = group_rows(tokens, interaction={"stress": ["yes", "no"]})
    assert list(rows.difference) == pytest.approx([2, 2], abs=0.3)


def test_a_slope_over_speakers_is_that_of_their_means():
    tokens = lists.word_list(np.random.default_rng(0), 12, repeats=(2, 2))
    tokens = tokens.assign(severity=tokens.speaker // 2, y=tokens.y + 2 * (tokens.speaker // 2))
    [row] = group_rows(tokens, "severity", slope=True).itertuples()
    means = tokens.groupby("speaker")[["severity", "y"]].mean()
    assert (row.level, row.other, row.significant) == ("", "", True)
    assert row.difference == pytest.approx(stats.linregress(means.severity, means.y).slope)


def test_an_effect_is_measured_beside_a_covariate_that_goes_with_it():
    tokens = lists.paired(random := np.random.default_rng(0), 10, 1).tokens
    tokens["rate"] = random.normal(size=len(tokens)) + tokens.side
    tokens["y"] += 2 * tokens.rate
    assert group_rows(tokens).difference.item() == pytest.approx(3, abs=0.4)
    assert group_rows(tokens, adjust_for=["rate"]).difference.item() == pytest.approx(1, abs=0.3)
    assert group_rows(tokens, "rate", adjust_for=["level"]).difference.item() == pytest.approx(2, abs=0.1)


def test_words_that_are_counterbalanced_over_speakers_are_taken_out():
    tokens = lists.latin_square(np.random.default_rng(0)).tokens.query("speaker not in [0, 2]")
    [row] = group_rows(tokens.assign(y=tokens.y + tokens.side + 5 * (tokens.word % 2))).itertuples()
    assert (row.difference, row.significant) == (pytest.approx(1, abs=0.3), True)


def test_a_speaker_whose_covariate_determines_the_term_is_listed():
    tokens = lists.paired(random := np.random.default_rng(0)).tokens
    tokens["rate"] = np.where(tokens.speaker == 3, tokens.side, random.normal(size=len(tokens)))
    compared = compare(tokens, [], "level", measures=["y"], adjust_for=["rate"])
    assert (compared.differences.n.iloc[-1], "leave nothing of this one: 3." in compared.notes[0]) == (7, True)


def test_terms_that_determine_another_are_named():
    tokens = lists.word_list(np.random.default_rng(0), 8)
    tokens = tokens.assign(clinic=tokens.group.str.upper(), before=tokens.noise, after=tokens.side - tokens.noise)
    with pytest.raises(ArtiscopeError, match="group is determined by clinic in `adjust_for`"):
        group_rows(tokens, "group", adjust_for=["noise", "clinic"])
    with pytest.raises(ArtiscopeError, match="level is determined by before and after in"):
        group_rows(tokens, adjust_for=["before", "after"])


def test_a_stray_word_among_numbers_is_named():
    tokens = lists.word_list(np.random.default_rng(0), 12)
    with pytest.raises(ArtiscopeError, match="age has 'adult'"):
        group_rows(tokens.assign(age=(20 + tokens.speaker).astype(str).replace("20", "adult")), "age")


def test_means_have_students_intervals_over_units_and_over_speakers():
    tokens = lists.paired(np.random.default_rng(0)).tokens
    means = compare(tokens, [], "level", measures=["y"]).means.set_index(["speaker", "level"])
    of_a = tokens.query("level == 'a'")
    for speaker, values in {"0": of_a.y[of_a.speaker == 0], "": of_a.groupby("speaker").y.mean()}.items():
        expected = (values.mean(), *stats.ttest_1samp(values, 0).confidence_interval())
        assert tuple(means.loc[(speaker, "a"), ["mean", "low", "high"]]) == pytest.approx(expected)


@pytest.mark.slow
def test_the_detectable_difference_is_found_four_times_in_five():
    def rows(effect):
        designs = [lists.paired(np.random.default_rng(seed), 10, effect) for seed in range(150)]
        return pd.concat(lists.differences_of(design, 0, 400) for design in designs)

    assert rows(rows(0).detectable.median()).significant.mean() == pytest.approx(0.8, abs=0.1)


def test_positions_are_read_from_the_trajectories():
    tokens = lists.word_list(random := np.random.default_rng(0), 8).assign(start=0.0, end=0.2, token=lambda t: t.index)
    # The level shows only at the start, and has faded away by the middle.
    trajectories = pd.concat(
        tokens[["speaker", "token"]].assign(
            point=point, y=tokens.y + random.normal(0, 0.1, len(tokens)) + size * tokens.side
        )
        for point, size in {0: 4, 0.5: 0, 1: 0}.items()
    )
    settings = {"measures": ["position"], "trajectories": trajectories, "shuffles": 500}
    [row] = (
        compare(tokens, ["y"], "level", sampling_point=0.25, **settings).differences.query("speaker == ''").itertuples()
    )
    assert row.difference == pytest.approx(2, abs=0.3)
    curves = compare(tokens, ["y"], "level", over_time=True, interaction="group", **settings).curves
    curve = curves.query("speaker == '' and term == 'level'").set_index("lag").difference
    assert (curve.index.min(), curve.index.max()) == (-0.1, 0.1)
    assert [curve[-0.1], curve[-0.05], curve[0.05]] == pytest.approx([4, 2, 0], abs=0.3)


@pytest.fixture(scope="module")
def drifting():
    """One speaker's session, in which both channels wander by some millimetres."""
    random = np.random.default_rng(0)
    tokens = pd.DataFrame({"order": np.repeat(range(240), 8), "phone": list("aakk") * 480})
    drift = random.normal(0, 0.1, (240, 2)).cumsum(axis=0)[tokens.order]
    tokens[["LIy_drift", "TTy_drift"]] = drift - drift.mean(axis=0)
    tokens[["LIy", "TTy"]] = drift + random.normal(size=drift.shape)
    return tokens.assign(utterance=tokens.order)


@pytest.mark.parametrize("has_drift", [False, True])
@pytest.mark.parametrize("name", drift_designs.COURSES)
def test_drift_correction_leaves_an_effect_that_changes_slowly(drifting, name, has_drift):
    course = drift_designs.COURSES[name]
    study = drift_designs.planted_study(
        drifting, ["LIy", "TTy"], course, np.random.default_rng(0), speakers=10, has_drift=has_drift
    )
    rows = lists.differences_of(lists.Design(study, drift_designs.settings_of(course), ("LIy", "TTy")), 0, 400)
    is_planted = (rows.channel == "LIy") & ((rows.phone == "a") | (not course.in_one_word))
    cancels_drift = "blocks" in name
    assert set(rows.confounded) == {not cancels_drift}
    if cancels_drift or not has_drift:
        assert list(rows.difference[is_planted]) == pytest.approx([-2] * is_planted.sum(), rel=0.1)
        assert list(rows.significant) == list(is_planted)


def test_a_ramp_in_one_word_of_a_sentence_is_not_taken_for_a_context(drifting):
    ramp = (drifting.phone == "k") * drifting.order / 240
    tokens = drifting.assign(ramp=ramp, LIy=drifting.LIy - drifting.LIy_drift + 2 * ramp)
    tokens = pd.concat([tokens, *[tokens.query("phone == 'a'").assign(phone=phone) for phone in "eiou"]])
    [row] = compare(tokens, ["LIy"], "ramp", measures=["position"], shuffles=100).differences.itertuples()
    assert (row.difference, row.confounded) == (pytest.approx(2, rel=0.1), True)


@pytest.mark.parametrize("pool", [False, True])
def test_drift_is_subtracted_for_levels_that_change_from_take_to_take(drifting, pool):
    tokens = drifting.assign(level=np.random.default_rng(0).choice(["a", "b"], 240)[drifting.order])
    compared = compare(tokens, ["LIy"], "level", measures=["position"], phones=["k"], pool=pool, shuffles=100)
    means = (tokens.LIy - (not pool) * tokens.LIy_drift)[tokens.phone == "k"].groupby(tokens.level).mean()
    assert compared.differences.difference.item() == pytest.approx(means["a"] - means["b"])
    assert any("as recorded" in note for note in compared.notes) == pool


def test_one_speakers_thirty_blocks_are_shuffled_whole(drifting):
    is_first = drifting.order // 8 % 2
    tokens = drifting.assign(level=np.where(is_first, "a", "b"), LIy=drifting.LIy + 2 * is_first)
    rows = compare(tokens, ["LIy", "TTy"], "level", measures=["position"]).differences
    assert (set(rows.shuffled), rows.confounded.any()) == ({"run"}, False)
    assert list(rows.significant) == list(rows.channel == "LIy")


def estimates_in_r(compared, folder):
    compared.save_model(folder)
    lines = run_r(folder / "model.R").splitlines()
    return {
        line.split()[0]: float(line.split()[1]) for line in lines if line.startswith(("by ", "by:")) and "~" not in line
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("by", "settings", "name"),
    [
        ("level", {"interaction": "group", "adjust_for": ["order"]}, "by:interaction"),
        ("severity", {}, "by"),
        ("level", {"where": {"speaker": 0}}, "by"),
    ],
)
def test_the_model_for_r_agrees_whatever_the_labels(tmp_path, by, settings, name):
    tokens = lists.with_group(np.random.default_rng(0), 12, 2).tokens
    tokens = tokens.assign(
        level=tokens.level.map({"a": '=1+1") # ʃ', "b": "NA\\"}), phone="ʃ", severity=tokens.speaker / 2
    )
    compared = compare(tokens, [], by, measures=["y"], **settings)
    estimates = estimates_in_r(compared, tmp_path / "a folder")
    assert estimates[name] == pytest.approx(compared.differences.difference.iloc[-1], abs=0.1)


@pytest.mark.slow
def test_the_power_is_near_that_of_a_mixed_model():
    designs = [lists.paired(np.random.default_rng(seed), 12, 0.45, unequal=True) for seed in range(120)]
    ours = sum(lists.differences_of(design, 0).significant.item() for design in designs)
    tables = [design.tokens.assign(term=design.tokens.side - 0.5) for design in designs]
    theirs = lmer_fits(tables, "y ~ term + (term | speaker) + (1 | word) + (1 | speaker:word)")
    assert ours >= 0.9 * (theirs.p <= 0.05).sum() > 60


def test_the_effects_of_voicing_in_corettas_speakers(real_data, tmp_path):
    with tarfile.open(real_data / "coretta2018.tar.gz") as archive:
        table = archive.extractfile("coretta2018/token-measures.csv").read()
    tokens = pd.read_csv(io.BytesIO(table)).rename(columns={"file": "utterance"}).assign(phone="vowel")
    italians = tokens.query("language == 'Italian' and speaker != 'it04'")
    for measure, ms in {"v1_duration": 13.0, "c2_duration": -32.0}.items():
        compared = compare(italians, [], "c2_phonation", measures=[measure], adjust_for=["vowel", "c2_place"])
        row = compared.differences.iloc[-1]
        assert (row.difference, row.n, row.shuffled) == (pytest.approx(ms, abs=0.1), 10, "sign and word")
        assert row.p_corrected < 0.005
        assert estimates_in_r(compared, tmp_path)["by"] == pytest.approx(row.difference, abs=0.5)
    settings = {"interaction": {"language": ["Polish", "Italian"]}, "adjust_for": ["vowel", "c2_place"]}
    row = compare(tokens, [], "c2_phonation", measures=["v1_duration"], **settings).differences.iloc[-1]
    assert (row.difference, row.significant) == (pytest.approx(-5.3, abs=0.1), False)
