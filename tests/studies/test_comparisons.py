"""Comparisons on synthetic tokens: against SciPy and enumeration, under the null, and with planted differences."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from token_designs import by_utterance, dealt

from artiscope.errors import ArtiscopeError
from artiscope.studies import compare, roles_by_level
from artiscope.studies.comparisons.confounding import changes_slowly

CHANNELS = ["TTx", "TTy"]
CELL = ["phone", "channel", "measure"]


def speech(random, speakers=1, utterances=24, phones="ak", each=4):
    """Skewed noise, with an offset for every utterance, and a place and size for every mouth."""
    rows = product(range(speakers), range(utterances), range(each), phones)
    tokens = pd.DataFrame(rows, columns=["speaker", "take", "repeat", "phone"])
    tokens["utterance"] = tokens.speaker.astype(str) + "-" + tokens["take"].astype(str)
    noise = (
        random.gamma(4, 0.5, (len(tokens), 2))
        + random.normal(0, 0.5, (speakers * utterances, 2))[pd.factorize(tokens.utterance)[0]]
    )
    tokens[CHANNELS] = (random.uniform(0.8, 1.3, (speakers, 2))[tokens.speaker] * noise) + 10 * random.normal(
        size=(speakers, 2)
    )[tokens.speaker]
    return tokens


DESIGNS = {
    "by utterance": lambda random: by_utterance(speech(random), random),
    "by context": lambda random: speech(random).assign(level=random.choice(["a", "b"], 192, p=[0.4, 0.6])),
    "within speakers": lambda random: speech(random, 9, 12).assign(level=lambda t: np.where(t["take"] % 2, "a", "b")),
    "between speakers": lambda random: speech(random, 11, 6).assign(
        level=lambda t: dealt(t.speaker, ["a", "b"], random)
    ),
}


def rows_of(tokens, **settings):
    differences = compare(tokens, CHANNELS, "level", **{"shuffles": 400} | settings).differences
    return differences[(differences.speaker == "") == (tokens.speaker.nunique() > 1)]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.slow
def test_few_null_comparisons_have_a_significant_cell(design):
    rows = [rows_of(DESIGNS[design](np.random.default_rng(seed)), seed=seed) for seed in range(40)]
    smallest = np.array([each.p_corrected.min() for each in rows])
    # Of 40 at 5%, more than 6 would happen three times in a thousand.
    assert (smallest <= 0.05).sum() <= 6
    assert 0.35 < smallest.mean() < 0.7


@pytest.mark.parametrize("design", DESIGNS)
def test_a_planted_shift_is_found_with_its_size(design):
    clean = 0
    for seed in range(6):
        tokens = DESIGNS[design](np.random.default_rng(seed))
        # Opposite shifts, since between speakers a phone is measured against the others.
        tokens["TTy"] += np.where(tokens.phone == "k", 3, -3) * (tokens.level == "a")
        rows = rows_of(tokens)
        planted = rows.query("channel == 'TTy' and measure == 'position'").set_index("phone")
        assert planted.high["a"] < 0 < planted.low["k"]
        assert ((rows.low > 0) | (rows.high < 0)).tolist() == rows.significant.tolist()
        assert planted.low["k"] < 3 < planted.high["k"] or planted.unit["k"] == "grand SD"
        clean += not rows.query("channel == 'TTx'").significant.any()
    assert clean >= 5


def test_a_planted_spread_is_found_and_a_shift_is_not_taken_for_one():
    tokens = by_utterance(speech(random := np.random.default_rng(0), utterances=80), random)
    in_a = tokens.level == "a"
    is_wide = in_a & (tokens.phone == "k")
    tokens.loc[is_wide, "TTx"] = 2 * tokens.TTx[is_wide] - tokens.TTx[is_wide].mean()
    tokens.loc[in_a & (tokens.phone == "a"), "TTy"] += 20
    found = rows_of(tokens).query("significant")
    assert found[CELL].to_numpy().tolist() == [["a", "TTy", "position"], ["k", "TTx", "spread"]]
    wide, usual = (tokens.TTx[(tokens.phone == "k") & side].var() for side in (in_a, ~in_a))
    assert found.difference.iloc[1] == pytest.approx(np.log(wide / usual))


def test_p_values_agree_with_every_arrangement_of_the_utterances():
    tokens = speech(np.random.default_rng(3), utterances=10, phones="k").assign(
        level=lambda t: np.where(t["take"] % 2, "a", "b")
    )
    tokens["TTx"] += 0.7 * (tokens.level == "a")
    raw = tokens[CHANNELS].to_numpy()

    def scores(takes):
        first = tokens["take"].isin(takes).to_numpy()
        t = stats.ttest_ind(raw[first], raw[~first], equal_var=False).statistic
        return stats.norm.isf(stats.t.sf(np.abs(t), len(raw) - 2))

    null = np.array([scores(takes) for takes in combinations(range(10), 5)])
    spread = np.sqrt((null**2).mean(axis=0))
    expected = ((null / spread).max(axis=1)[:, None] >= scores([1, 3, 5, 7, 9]) / spread - 1e-9).mean(axis=0)
    assert list(rows_of(tokens, measures=["position"], shuffles=20_000).p_corrected) == pytest.approx(
        expected, abs=0.02
    )


@pytest.mark.parametrize(("scale", "unit"), [("mm", "own units"), ("speaker", "grand SD")])
def test_the_groups_rows_are_means_of_the_speakers_effects(scale, unit):
    tokens = DESIGNS["within speakers"](np.random.default_rng(0))
    means = tokens.query("phone == 'k'").groupby(["speaker", "level"]).TTy.mean().unstack()
    effects = (means.a - means.b) / (tokens.groupby("speaker").TTy.std(ddof=0) if scale == "speaker" else 1)
    compared = compare(tokens, ["TTy"], "level", scale=scale, phones=["k"], measures=["position"], shuffles=20_000)
    row = compared.differences.iloc[-1]
    assert (row.difference, row.n, row.unit) == (pytest.approx(effects.mean()), 9, unit)
    flipped = np.array(list(product([-1, 1], repeat=9))) @ effects.to_numpy()
    assert row.p_corrected == pytest.approx(np.mean(np.abs(flipped) >= abs(effects.sum()) - 1e-9), abs=0.015)


@pytest.mark.parametrize(
    ("design", "speakers", "need"),
    [("within speakers", 5, "6 speakers"), ("between speakers", 6, "4 speakers in each")],
)
def test_too_few_speakers_give_effects_and_the_reason(design, speakers, need):
    tokens = DESIGNS[design](np.random.default_rng(0)).query("speaker < @speakers")
    if design == "between speakers":
        tokens = tokens.assign(level=np.where(tokens.speaker % 2, "a", "b"))
    compared = compare(tokens, CHANNELS, "level")
    group = compared.differences.query("speaker == ''")
    assert (group.difference.notna().all(), group.p_corrected.isna().all(), group.significant.any()) == (
        True,
        True,
        False,
    )
    assert need in compared.notes[-1]


def test_too_few_utterances_give_no_p():
    tokens = speech(np.random.default_rng(0), utterances=6, each=10).assign(
        level=lambda t: np.where(t["take"] % 2, "a", "b")
    )
    compared = compare(tokens, CHANNELS, "level")
    assert compared.differences.p_corrected.isna().all()
    assert "too few to shuffle" in compared.notes[-1]


@pytest.mark.parametrize(("recordings", "shuffled", "confounded"), [(2, "unit", True), (12, "utterance", False)])
def test_long_recordings_are_shuffled_in_pieces_only_if_they_are_few(recordings, shuffled, confounded):
    tokens = speech(np.random.default_rng(0))
    recording = tokens["take"] * recordings // 24
    rows = rows_of(tokens.assign(unit=tokens["take"], utterance=recording, level=np.where(recording % 2, "a", "b")))
    assert (set(rows.shuffled), set(rows.confounded), rows.p_corrected.notna().all()) == (
        {shuffled},
        {confounded},
        True,
    )


def test_copies_of_a_recording_add_no_certainty():
    tokens = DESIGNS["by utterance"](np.random.default_rng(0)).assign(start=lambda t: t.repeat)
    twice = pd.concat([tokens, tokens.assign(utterance="copy " + tokens.utterance)])
    pd.testing.assert_frame_equal(rows_of(twice), rows_of(tokens))


@pytest.mark.parametrize(
    ("order", "expected"),
    [("a" * 50 + "b" * 50, True), (("a" * 25 + "b" * 25) * 2, True), ("b" * 45 + "a" * 10 + "b" * 45, True),
     ("ab" * 40 + "b" * 80, True), ("ab" * 50, False), ("aabb" * 25, False)],
)  # fmt: skip
def test_blocks_are_recognised(order, expected):
    assert changes_slowly(1.0 * (np.array(list(order)) == "a")) == expected


def test_random_orders_are_rarely_taken_for_blocks():
    random = np.random.default_rng(0)
    assert sum(changes_slowly(1.0 * random.permutation(np.arange(40) < 20)) for _ in range(1000)) < 10


@pytest.mark.parametrize(("first_for", "confounded"), [(range(8), True), (range(4), False)])
def test_the_group_is_confounded_unless_the_blocks_are_counterbalanced(first_for, confounded):
    tokens = speech(np.random.default_rng(0), 8, 12)
    tokens["level"] = np.where((tokens["take"] < 6) == tokens.speaker.isin(first_for), "a", "b")
    marks = compare(tokens, CHANNELS, "level", shuffles=100).differences.groupby("speaker").confounded.all()
    assert marks.tolist() == [confounded] + [True] * 8


def test_the_users_order_of_recording_decides():
    tokens = speech(np.random.default_rng(0)).assign(level=lambda t: np.where(t["take"] < 12, "a", "b"))
    assert rows_of(tokens).confounded.all()
    assert not rows_of(tokens.assign(order=tokens["take"] % 12 + tokens["take"] / 100)).confounded.any()


@pytest.fixture(scope="module")
def styles():
    tokens = speech(np.random.default_rng(0), utterances=36)
    return tokens.assign(
        style=np.array(["clear", "casual", "loud"])[tokens["take"] % 3], block=tokens["take"] % 2 + 1.0
    )


@pytest.mark.parametrize(
    ("by", "settings", "pairs", "note"),
    [
        ("style", {}, ["casual clear", "casual loud", "clear loud"], None),
        ("Style", {"levels": ["Loud", "clear"]}, ["Loud clear"], "in no level: casual (96)"),
        (
            "style",
            {"levels": {"x": ["loud", "clear"], "y": "casual"}, "where": {"block": 1}},
            ["x y"],
            "144 tokens are left",
        ),
        ("block", {"levels": [2, 1]}, ["2 1"], None),
        ("take", {}, [" "], None),
        ("block", {"slope": True}, [" "], None),
        ("take", {"levels": {"late": {"min": 20}, "early": {"max": 9}}}, ["late early"], "80 tokens are left out"),
        (
            "style",
            {"where": {"take": {"min": 3, "max": 32}}},
            ["casual clear", "casual loud", "clear loud"],
            "48 tokens",
        ),
        ("style", {"where": {"style": {"not": "LOUD"}}}, ["casual clear"], "96 tokens are left out by `where`"),
        ("phone", {}, ["a k"], None),
    ],
)
def test_levels(styles, by, settings, pairs, note):
    compared = compare(styles, CHANNELS, by, shuffles=100, **settings)
    assert list((compared.differences.level + " " + compared.differences.other).unique()) == pairs
    assert note in compared.notes[0] if note else not compared.notes


@pytest.mark.parametrize(
    ("by", "settings", "message"),
    [
        ("stile", {}, "`by` has 'stile'.*Did you mean 'style'"),
        ("style", {"levels": ["clear", "causal"]}, "Did you mean 'casual'"),
        ("style", {"levels": {"x": ["clear", "loud"], "y": ["loud"]}}, "in both the levels"),
        ("style", {"where": {"blok": 1}}, "Did you mean 'block'"),
        ("style", {"where": {"style": "loud"}}, "needs two values"),
        ("style", {"phones": ["kk"]}, "Did you mean 'k'"),
        ("utterance", {}, "at most 12"),
        ("style", {"slope": True}, "needs numbers, and style has 'clear'"),
        ("style", {"where": {"style": {"min": 1}}}, "`min` needs numbers"),
        ("style", {"where": {"take": {"min": 99}}}, "no token meets"),
        ("style", {"where": {"take": {"least": 2}}}, "least"),
        ("style", {"where": {"style": {"not": "lod"}}}, "Did you mean 'loud'"),
        ("style", {"interaction": "blok"}, "`interaction` has 'blok'.*Did you mean 'block'"),
        ("style", {"interaction": "style"}, "style and style cannot be told apart"),
        ("style", {"adjust_for": ["repeat", "utterance"]}, "style is determined by utterance in `adjust_for`"),
        ("take", {"measures": ["take"]}, "would explain itself"),
    ],
)
def test_mistakes_get_the_nearest_names(styles, by, settings, message):
    with pytest.raises(ArtiscopeError, match=message):
        compare(styles, CHANNELS, by, **settings)


def test_rare_phones_and_speakers_without_a_level_are_listed(styles):
    other = styles.assign(speaker=1, style="loud")
    tokens = pd.concat([styles[(styles.phone == "k") | (styles["take"] < 3)], other])
    [note] = compare(tokens, CHANNELS, "style", levels=["clear", "loud"], shuffles=100).notes[1:]
    assert "under 5 values in a level: [a]" in note
    assert "want of one level: 1." in note


def test_levels_share_the_speakers_grand_distribution():
    tokens = DESIGNS["by utterance"](np.random.default_rng(0))
    tokens["TTy"] += 10 * (tokens.level == "a")
    critical = roles_by_level(tokens, CHANNELS, "level").query("role == 'critical'")
    assert set(zip(critical.level, critical.articulator, critical.direction, strict=True)) == {
        ("a", "TTy", "up"),
        ("b", "TTy", "down"),
    }
