"""Synthetic studies in which speakers read a list of words: the designs that a comparison must get right."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from token_designs import Random

from artiscope.studies.comparisons.measures import Measurer
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.testing import prepared, tested_measures, with_other_scale
from artiscope.studies.user_tables import study_of


class Design(NamedTuple):
    tokens: pd.DataFrame
    settings: dict[str, Any]  # of the comparison
    channels: tuple[str, ...] = ()
    null_rows: str = "phone == phone"  # the rows of the differences in which nothing is planted
    trajectories: pd.DataFrame | None = None


def differences_of(design: Design, seed: int, shuffles: int = 2000) -> pd.DataFrame:
    """The group's rows, or those of the only speaker. It saves the time of the other tables."""
    comparison = Comparison(name="planted", shuffles=shuffles, **design.settings)
    measurer, tester = prepared(study_of(design.tokens, design.channels, design.trajectories), comparison, seed)
    is_alone = len(measurer.selection.speakers) == 1
    (differences, _), _ = tested_measures(measurer, tester, each_speaker=is_alone)
    return with_other_scale(differences, measurer, tester, Measurer.measures)


def null_outcome(design: Design, seed: int, shuffles: int = 2000) -> str:
    """Whether a null row is significant and bears no mark. A run in which nothing is tested would prove nothing."""
    rows = differences_of(design, seed, shuffles)
    if rows.p_corrected.isna().all():
        return "untested"
    rows = rows.query(design.null_rows)
    return "finding" if (rows.significant & ~rows.confounded).any() else "nothing"


def drawn(tokens: pd.DataFrame, keys: list[str], size: float, random: Random) -> np.ndarray:
    """A normal value with that standard deviation for each combination of the keys."""
    groups = tokens.groupby(keys).ngroup().to_numpy()
    return random.normal(0, size, groups.max() + 1)[groups]


def word_list(random: Random, speakers: int, words: int = 8, phones: int = 1, repeats=(1, 6)) -> pd.DataFrame:
    """Each speaker says each word in the levels a and b, a number of times within `repeats`, in random order.

    `y` has a part for the speaker (2), the word (2) and both (0.5), and noise (1). The speakers alternate between the
    groups p and q. Nothing depends on the level or the group.
    """
    grid = np.indices((speakers, phones, words, 2)).reshape(4, -1).T
    rows = np.repeat(grid, random.integers(repeats[0], repeats[1] + 1, len(grid)), axis=0)
    tokens = pd.DataFrame(random.permutation(rows), columns=["speaker", "phone", "word", "side"])
    noise = random.normal(size=len(tokens))
    parts = [(["speaker"], 2), (["phone", "word"], 2), (["speaker", "phone", "word"], 0.5)]
    return tokens.assign(
        utterance=tokens.index,
        order=tokens.index,
        level=np.where(tokens.side, "a", "b"),
        group=np.where(tokens.speaker % 2, "p", "q"),
        noise=noise,
        y=noise + sum(drawn(tokens, keys, size, random) for keys, size in parts),
    )


def asked(tokens: pd.DataFrame, by: str = "level", null_rows: str = "phone == phone", **settings: Any) -> Design:
    return Design(tokens, {"by": by, "measures": ["y"]} | settings, (), null_rows)


def thinned(tokens: pd.DataFrame, shares: Any, random: Random) -> pd.DataFrame:
    return tokens[random.random(len(tokens)) < shares]


def paired(random: Random, speakers: int = 8, effect: float = 0, *, unequal: bool = False) -> Design:
    """Each speaker's own effect departs from `effect` by 0.4. With `unequal`, they have 3 to 100 tokens in a level."""
    tokens = word_list(random, speakers, repeats=(13, 13) if unequal else (1, 6))
    if unequal:
        counts = np.geomspace(3, 100, speakers).round()
        # The words take turns, so that a speaker with few tokens has the same few words in both levels.
        turn = tokens.groupby(["speaker", "side", "word"]).cumcount() * 8 + tokens.word
        tokens = tokens[turn < counts[tokens.speaker]]
    slopes = effect + drawn(tokens, ["speaker"], 0.4, random)
    return asked(tokens.assign(y=tokens.y + slopes * (tokens.side - 0.5)))


def with_group(random: Random, speakers: int = 10, effect: float = 0, *, unequal: bool = False) -> Design:
    """Both groups have an effect of the level, and that of p is larger by `effect`."""
    tokens = paired(random, speakers, 1, unequal=unequal).tokens
    tokens = tokens.assign(y=tokens.y + effect * (tokens.side - 0.5) * (tokens.group == "p"))
    return asked(tokens, null_rows="term == 'level:group'", interaction="group")


def over_speakers(random: Random, speakers: int = 12, effect: float = 0) -> Design:
    tokens = word_list(random, speakers)
    severity = random.uniform(0, 5, speakers)[tokens.speaker]
    return asked(tokens.assign(severity=severity, y=tokens.y + effect * severity), "severity")


def no_effect_of_either(random: Random) -> Design:
    return asked(paired(random, 12).tokens, interaction="group")


def unequal_repetitions(random: Random, speakers: int) -> Design:
    """The same words in both levels, but a has few of some and b few of the others."""
    tokens = word_list(random, speakers, phones=2, repeats=(8, 8))
    return asked(thinned(tokens, np.where(tokens.word % 2 == tokens.side, 1, 0.3), random))


def skewed_severity(random: Random) -> Design:
    tokens = word_list(random, 12)
    severity = random.exponential(1, 12)[tokens.speaker]
    return asked(
        tokens.assign(severity=severity, y=tokens.y + severity * drawn(tokens, ["speaker"], 3, random)), "severity"
    )


def growing_scatter(random: Random, *, has_controls: bool) -> Design:
    """The severity is spread evenly, or is zero for half of the speakers."""
    tokens = word_list(random, 14)
    severity = random.uniform(0, 5, 14)[tokens.speaker] * ((tokens.group == "p") | (not has_controls))
    return asked(
        tokens.assign(severity=severity, y=tokens.y + severity * drawn(tokens, ["speaker"], 1, random)),
        "severity",
        slope=True,
    )


def only_a_covariate(random: Random, phones: int = 1) -> Design:
    """Group p speaks faster, and rate moves `y` by each speaker's own slope. With several phones, `y` is a position."""
    tokens = word_list(random, 12, phones=phones)
    rate = random.normal(size=len(tokens)) + 2 * (tokens.group == "p") + drawn(tokens, ["speaker"], 0.5, random)
    slopes = 3 + drawn(tokens, ["speaker"], 0.5, random) + drawn(tokens, ["phone"], 1, random)
    tokens = tokens.assign(rate=rate, y=tokens.y + slopes * (rate - 1))
    if phones > 1:
        return Design(tokens, {"by": "group", "adjust_for": ["rate"], "measures": ["position"]}, ("y",))
    return asked(tokens, "group", adjust_for=["rate"])


def favoured_words(random: Random, *, lost: bool) -> Design:
    tokens = word_list(random, 12, repeats=(4, 4))
    tokens = tokens.assign(
        y=tokens.y - tokens.groupby("speaker").y.transform("mean") + drawn(tokens, ["speaker"], 0.3, random)
    )
    is_favoured = (tokens.word < 4) == (tokens.group == "p")
    shares = np.where((tokens.word < 3) & (tokens.group == "p"), 0, 1) if lost else np.where(is_favoured, 1, 0.25)
    return asked(thinned(tokens, shares, random), "group")


def words_of_their_own(random: Random, each: int, shared: int = 0, speakers: int = 8, repeats=(1, 6)) -> Design:
    tokens = word_list(random, speakers, 2 * each + shared, repeats=repeats)
    return asked(tokens[(tokens.word < shared) | (tokens.word % 2 == tokens.side)])


def age_in_a_paired_test(random: Random) -> Design:
    """The effect grows with age, and is zero over all who might have been recorded."""
    tokens = paired(random, 12).tokens
    age = drawn(tokens, ["speaker"], 10, random)
    return asked(tokens.assign(age=50 + age, y=tokens.y + 0.2 * age * (tokens.side - 0.5)), adjust_for=["age"])


def unbalanced_two_by_two(random: Random, speakers: int) -> Design:
    """Only stress has an effect, and most stressed tokens are in a."""
    tokens = word_list(random, speakers, repeats=(6, 10))
    is_stressed = random.random(len(tokens)) < np.where(tokens.side, 0.8, 0.2)
    tokens = tokens.assign(stress=np.where(is_stressed, "yes", "no"), y=tokens.y + 3 * is_stressed)
    return asked(tokens, interaction="stress")


def spread_of_a_third(random: Random, by: str, speakers: int) -> Design:
    tokens = word_list(random, speakers, words=2, phones=3, repeats=(12, 12))
    tokens = thinned(tokens, np.where(tokens[by].isin(["a", "p"]), 1 / 3, 1), random)
    return Design(tokens, {"by": by, "measures": ["spread"]}, ("y",))


def spread_of_a_smaller_range(random: Random) -> Design:
    """Group p's words lie half as far apart, and each word is as steady."""
    tokens = word_list(random, 10, phones=3, repeats=(3, 5))
    y = tokens.noise + (tokens.y - tokens.noise) * np.where(tokens.group == "p", 0.5, 1)
    return Design(tokens.assign(y=y), {"by": "group", "measures": ["spread"]}, ("y",))


def effect_that_varies_by_word(random: Random) -> Design:
    """A finding that fails the test over words is marked as being about just these words."""
    tokens = paired(random, 10).tokens
    y = tokens.y + drawn(tokens, ["word"], 1, random) * (tokens.side - 0.5)
    return asked(tokens.assign(y=y), null_rows="p_words <= 0.05")


def many_phones(random: Random, size: float = 1, shift: float = 0) -> Design:
    """Group p's mouths have that size, and their first phone is shifted."""
    tokens = word_list(random, 12, words=2, phones=10, repeats=(3, 5))
    y = (tokens.y + drawn(tokens, ["phone"], 5, random)) * np.where(tokens.group == "p", size, 1)
    y += shift * ((tokens.group == "p") & (tokens.phone == 0))
    # A finding that fails on the other scale is marked.
    null_rows = "phone != '0'" if shift else "p_other_scale <= 0.05"
    return Design(tokens.assign(y=y), {"by": "group", "measures": ["position"]}, ("y",), null_rows)


def slope_with_growing_scatter(random: Random, speakers: int) -> Design:
    tokens = word_list(random, speakers, phones=2)
    length = random.exponential(1, len(tokens))
    return asked(tokens.assign(length=length, y=tokens.y + tokens.noise * length), "length")


def one_phone_against_another(random: Random) -> Design:
    """Four words have each phone, and only the words differ."""
    tokens = word_list(random, 8)
    return asked(tokens.assign(phone=tokens.word % 2), "phone")


def pooled_with_uneven_phones(random: Random) -> Design:
    tokens = word_list(random, 8, words=1, phones=6, repeats=(8, 8))
    return asked(
        thinned(tokens, np.where(tokens.phone % 2 == tokens.side, 1, 0.3), random).drop(columns="word"), pool=True
    )


def latin_square(random: Random) -> Design:
    """Each speaker says a word in one level only, and every other speaker has the words the other way round."""
    tokens = word_list(random, 12)
    return asked(tokens[(tokens.word + tokens.speaker) % 2 == tokens.side])


def groups_of_unequal_age(random: Random) -> Design:
    tokens = word_list(random, 14)
    age = drawn(tokens, ["speaker"], 10, random) + 10 * (tokens.group == "p")
    return asked(tokens.assign(age=age, y=tokens.y + 0.3 * age), "group", adjust_for=["age"])


def two_groupings(random: Random) -> Design:
    tokens = word_list(random, 18)
    sex = np.where(tokens.speaker % 3, "f", "m")
    return asked(tokens.assign(sex=sex, y=tokens.y + 4 * (sex == "f")), "group", interaction="sex")


NULL_DESIGNS: dict[str, Callable[[Random], Design]] = {
    "Paired, six speakers": partial(paired, speakers=6),
    "Paired, with 3 to 100 tokens": partial(paired, speakers=12, unequal=True),
    "An interaction with a group": with_group,
    "The same, with 3 to 100 tokens": partial(with_group, speakers=12, unequal=True),
    "Neither a main effect nor an interaction": no_effect_of_either,
    "A slope over speakers": over_speakers,
    "Unequal repetitions, one speaker": partial(unequal_repetitions, speakers=1),
    "Unequal repetitions, eight speakers": partial(unequal_repetitions, speakers=8),
    "A skewed severity, with scatter that grows": skewed_severity,
    "An even severity, with scatter that grows": partial(growing_scatter, has_controls=False),
    "The same, with controls at zero": partial(growing_scatter, has_controls=True),
    "Groups differ only in a covariate of tokens": only_a_covariate,
    "The same, for the positions of four phones": partial(only_a_covariate, phones=4),
    "Groups favour different words": partial(favoured_words, lost=False),
    "One group loses three words": partial(favoured_words, lost=True),
    "Two words in each level": partial(words_of_their_own, each=2),
    "Three words in each level": partial(words_of_their_own, each=3),
    "Three words in each level, one speaker": partial(words_of_their_own, each=3, speakers=1, repeats=(4, 8)),
    "Some words are in both levels": partial(words_of_their_own, each=2, shared=4),
    "The same, with each said once": partial(words_of_their_own, each=2, shared=4, repeats=(1, 1)),
    "Age in a paired test": age_in_a_paired_test,
    "An unbalanced 2 by 2, one speaker": partial(unbalanced_two_by_two, speakers=1),
    "An unbalanced 2 by 2, ten speakers": partial(unbalanced_two_by_two, speakers=10),
    "Spread with a third of the tokens, one speaker": partial(spread_of_a_third, by="level", speakers=1),
    "Spread with a third of the tokens, paired": partial(spread_of_a_third, by="level", speakers=12),
    "Spread with a third of the tokens, between groups": partial(spread_of_a_third, by="group", speakers=12),
    "Spread of a group whose words lie closer": spread_of_a_smaller_range,
    "An effect that only varies by word": effect_that_varies_by_word,
    "Mouths that are 12% larger": partial(many_phones, size=1.12),
    "One of ten phones shifts; the other nine": partial(many_phones, shift=4),
    "A slope with scatter that grows, one speaker": partial(slope_with_growing_scatter, speakers=1),
    "A slope with scatter that grows, eight speakers": partial(slope_with_growing_scatter, speakers=8),
    "One phone against another": one_phone_against_another,
    "Pooled phones of uneven frequency": pooled_with_uneven_phones,
    "A Latin square": latin_square,
    "Groups of unequal age": groups_of_unequal_age,
    "Two groupings of the speakers": two_groupings,
}
