"""A difference must hold beyond the words and the speakers that were recorded. All tokens here are synthetic."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from artiscope.phonetics.names import Names
from artiscope.studies import compare, measure_coarticulation
from artiscope.studies.comparisons.sentences import difference_sentences

CHANNELS = ["TTx", "TTy"]


def word_list(seed, words=6, speakers=1, *, same=False, phones="ak"):
    """Each word pulls its phone by 1 mm, in every speaker, and its tokens scatter by 0.5 mm."""
    random = np.random.default_rng(seed)
    rows = product(range(speakers), phones, "ab", range(words), range(8))
    tokens = pd.DataFrame(rows, columns=["speaker", "phone", "level", "item", "repeat"])
    tokens["word"] = tokens.phone + tokens.item.astype(str) + ("" if same else tokens.level)
    numbers = pd.factorize(tokens.word)[0]
    tokens[CHANNELS] = random.normal(size=(numbers.max() + 1, 2))[numbers] + random.normal(0, 0.5, (len(tokens), 2))
    return tokens.assign(utterance=tokens.index, order=random.permutation(len(tokens)))


def rows_of(tokens, by="level", **settings):
    differences = compare(tokens, CHANNELS, by, shuffles=300, **settings).differences
    return differences[(differences.speaker == "") == (tokens.speaker.nunique() > 1)]


@pytest.mark.parametrize("known_by", ["word", "text", "next"])
def test_other_words_are_no_finding(known_by):
    rows = [rows_of(word_list(seed).rename(columns={"word": known_by})) for seed in range(20)]
    assert {kind for each in rows for kind in each.shuffled} == {"utterance and word"}
    assert sum(each.significant.any() for each in rows) <= 3


def test_without_the_words_they_would_be():
    assert sum(rows_of(word_list(seed).drop(columns="word")).significant.any() for seed in range(10)) >= 8


@pytest.mark.slow
def test_speakers_who_share_the_words_add_no_certainty():
    rows = [rows_of(word_list(seed, speakers=8)) for seed in range(10)]
    assert set(rows[0].shuffled) == {"sign and word"}
    assert sum(each.significant.any() for each in rows) <= 2


@pytest.mark.parametrize(("same", "speakers", "size"), [(True, 1, 1.5), (False, 1, 4), (False, 9, 4), (True, 9, 0.5)])
def test_a_real_difference_is_still_found(same, speakers, size):
    tokens = word_list(0, words=10, speakers=speakers, same=same)
    tokens["TTy"] += size * ((tokens.level == "a") & (tokens.phone == "k"))
    rows = rows_of(tokens)
    assert rows.loc[rows.significant, ["phone", "channel", "measure"]].to_numpy().tolist() == [["k", "TTy", "position"]]
    assert rows.shuffled.str.endswith("word").any() != same


def test_two_words_in_each_level_are_tested_by_students_t():
    tokens = word_list(0, words=2, phones="k")
    means = tokens.groupby(["level", "word"]).TTy.mean()
    wanted = stats.t.isf(0.01, 2) * np.sqrt(means.groupby("level").var().mean())
    tokens["TTy"] += (wanted - means["a"].mean() + means["b"].mean()) * (tokens.level == "a")
    [row] = compare(tokens, ["TTy"], "level", measures=["position"], shuffles=20_000).differences.itertuples()
    assert (row.words, row.p_words) == (4, pytest.approx(0.02, abs=0.004))


def test_one_word_in_each_level_is_about_those_words():
    tokens = word_list(0, words=1, phones="k")
    tokens["TTy"] += 5 * (tokens.level == "a")
    rows = rows_of(tokens).query("significant and channel == 'TTy'")
    [sentence] = difference_sentences(rows, Names.of(["TT"], {}), 0.05)
    assert "about the words that were recorded" in sentence
    assert rows_of(tokens, "word", levels=["k0a", "k0b"]).p_corrected.notna().all()


@pytest.mark.parametrize(("by_word", "holds"), [([1] * 8, True), ([6, 0, 0, 0, 0, 0, 2, 0], False)])
def test_p_words_tells_an_effect_of_all_words_from_one_of_a_few(by_word, holds):
    tokens = word_list(0, words=8, speakers=8, same=True, phones="k")
    tokens["TTy"] += np.array(by_word)[tokens.item] * (tokens.level == "a")
    rows = rows_of(tokens, measures=["TTy"])
    [sentence] = difference_sentences(rows, Names.of(["TT"], {}), 0.05)
    assert (rows.significant.item(), rows.p_words.item() <= 0.05, "about the words" in sentence) == (
        True,
        holds,
        not holds,
    )


def groups(seed, first, second, habits=(0.3, 0.3), reach=1.0):
    random = np.random.default_rng(seed)
    tokens = pd.DataFrame(
        product(range(first + second), range(12), range(20)), columns=["speaker", "phone", "utterance"]
    )
    is_first = (tokens.speaker < first).to_numpy()[:, None]
    targets = random.normal(0, 4, (12, 2))[tokens.phone] * np.where(is_first, reach, 1)
    own = random.normal(size=(first + second, 12, 2))[tokens.speaker, tokens.phone] * np.where(is_first, *habits)
    tokens[CHANNELS] = targets + own + random.normal(size=(len(tokens), 2))
    return tokens.assign(level=np.where(is_first[:, 0], "a", "b"))


def test_those_who_move_less_do_not_vary_more():
    spreads = [rows_of(groups(seed, 5, 5, reach=0.6)).query("measure == 'spread'") for seed in range(10)]
    assert sum(each.significant.any() for each in spreads) <= 1
    assert pd.concat(spreads).difference.mean() == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize(("size", "shift", "holds"), [(1.4, 0, False), (1, 4, True)])
def test_a_difference_between_groups_says_whether_it_holds_on_both_scales(size, shift, holds):
    tokens = groups(0, 7, 7, reach=size)
    tokens["TTy"] += shift * ((tokens.level == "a") & (tokens.phone == 0))
    clearest = rows_of(tokens, measures=["position"]).query("significant").nlargest(1, "difference")
    [sentence] = difference_sentences(clearest, Names.of(["TT"], {}), 0.05)
    assert (clearest.p_other_scale.item() <= 0.05) == holds
    assert "relative to each speaker's other phones" in sentence
    assert ("ranges of movement differ in the same comparison, and it does not hold" in sentence) != holds


def test_a_shift_of_one_phone_keeps_its_size_and_leaves_the_others():
    tokens = groups(0, 7, 7)
    tokens[CHANNELS] += np.random.default_rng(1).normal(0, 10, (14, 2))[tokens.speaker]
    tokens["TTy"] += 4 * ((tokens.level == "a") & (tokens.phone == 0))
    [row] = rows_of(tokens, measures=["position"]).query("significant").itertuples()
    assert (row.phone, row.difference) == ("0", pytest.approx(4, abs=0.4))


@pytest.mark.slow
def test_a_small_group_with_more_scatter_is_no_finding():
    assert sum(rows_of(groups(seed, 3, 8, habits=(1.5, 0.2))).significant.any() for seed in range(40)) <= 5


@pytest.mark.parametrize(
    ("shifted", "has_order", "confounded"), [("aeiks", False, True), ("aeiks", True, False), ("k", False, False)]
)
def test_a_shift_of_all_phones_is_suspect_unless_the_order_is_known(shifted, has_order, confounded):
    tokens = word_list(0, same=True, phones="aeiks").sort_values("order")
    tokens["TTy"] += 2 * ((tokens.level == "a") & tokens.phone.isin(list(shifted)))
    compared = compare(tokens if has_order else tokens.drop(columns="order"), CHANNELS, "level", shuffles=300)
    assert compared.differences.significant.any()
    assert set(compared.differences.confounded) == {confounded}
    assert any("add `order`" in note for note in compared.notes) == confounded


@pytest.mark.parametrize("is_symmetric", [True, False])
def test_the_pull_of_vowels_alone(is_symmetric):
    random = np.random.default_rng(0)
    places = {"i": 4.0, "a": -4.0, "u": 1.0, "s": 8.0}
    rows = []
    for take in range(400):
        before, after = random.choice(list(places), 2)
        after = before if is_symmetric else after
        # A consonant beside it pulls all the way.
        middle = places["s"] if "s" in (before, after) else 0.1 * places[before] + 0.3 * places[after]
        rows += [(take, before, "", "t", places[before]), (take, "t", before, after, middle)]
    tokens = pd.DataFrame(rows, columns=["utterance", "phone", "previous", "next", "TTy"])
    tokens["TTy"] += random.normal(0, 0.2, len(tokens))
    [row] = measure_coarticulation(tokens, ["TTy"], vowels_only=True).itertuples()
    assert row.symmetric_low < 0.4 < row.symmetric_high < row.symmetric_low + 0.05
    expected = (np.nan, np.nan) if is_symmetric else (0.1, 0.3)
    assert (row.carryover, row.anticipation) == pytest.approx(expected, abs=0.02, nan_ok=True)
