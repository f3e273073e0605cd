"""Comparisons of a corpus's vowels, on tables with a planted truth."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from vowel_voices import VOWELS, level_tracks, vowel_table

from artiscope.continuum.vowels.alternatives import alternatives
from artiscope.continuum.vowels.figures import level_space_figures
from artiscope.continuum.vowels.normalising import normalised_formants
from artiscope.continuum.vowels.tokens import with_metadata
from artiscope.studies.comparisons.comparison import compare_levels
from artiscope.studies.comparisons.of_audio import audio_study, level_vowels
from artiscope.studies.comparisons.settings import Comparison

GROUPS = {"by": "group", "levels": ["young", "old"], "measures": ["position"]}
MERGER = {"by": "phone", "levels": ["aa", "ao"], "measures": ["pillai"]}


def prepared(tokens, tracks=None, **settings):
    comparison = Comparison(name="c", shuffles=400, **settings)
    return audio_study(tokens, ["f1", "f2", "f3"], comparison, lambda: tracks, {}), comparison


def compared(tokens, tracks=None, **settings):
    return compare_levels(*prepared(tokens, tracks, **settings), 0)


def is_young_goose(tokens):
    return (tokens.group == "young") & (tokens.phone == "uw")


def test_normalising_undoes_a_vocal_tracts_size_whichever_vowels_were_said():
    said = {"a": (1.0, ["iy", "ih", "eh", "aa"]), "b": (1.21, ["eh", "aa", "uw"]), "c": (1.1, ["iy"])}
    rows = [(name, phone, *size * np.array(VOWELS[phone])) for name, (size, own) in said.items() for phone in own]
    tokens = pd.DataFrame(rows, columns=["speaker", "phone", "f1", "f2", "f3"])
    normalised = normalised_formants(tokens)
    expected = 1.1 * np.array([VOWELS[phone] for phone in tokens.phone[:-1]])
    assert normalised[:-1].to_numpy() == pytest.approx(expected, rel=0.01)
    assert normalised.iloc[-1].isna().all()


def test_one_vowel_that_shifts_is_found_in_its_size_and_moves_no_other():
    tokens = vowel_table()
    usual = tokens.f2[tokens.phone == "uw"].mean()
    tokens.loc[is_young_goose(tokens), "f2"] *= 1.5
    found = compared(tokens, **GROUPS).differences.query("significant")
    assert found[["phone", "channel", "unit"]].to_numpy().tolist() == [["uw", "f2", "normalised Hz"]]
    assert found.difference.item() == pytest.approx(0.5 * usual, rel=0.1)


def test_a_shift_late_in_the_vowel_is_found_there_alone():
    tokens = vowel_table()
    tracks = level_tracks(tokens)
    tracks.loc[tracks.token.isin(tokens.token[is_young_goose(tokens)]) & (tracks.point > 0.65), "f2"] *= 1.3
    result = compared(tokens, tracks, **GROUPS, phones=["uw"], over_time=True)
    assert not result.differences.significant.any()
    assert result.curves.query("significant")[["channel", "point"]].to_numpy().tolist() == [
        ["f2", 0.7],
        ["f2", 0.8],
        ["f2", 0.9],
    ]


def test_blocks_are_not_taken_for_the_drift_of_sensors():
    tokens = vowel_table(speakers=1)
    tokens["style"] = np.where(tokens.index < 80, "list", "talk")
    assert not compared(tokens, by="style").differences.confounded.any()


def test_a_speaker_with_one_vowel_is_left_out_between_speakers():
    tokens = vowel_table()
    result = compared(tokens[(tokens.speaker != "s0") | (tokens.phone == "uw")], **GROUPS)
    assert "s0" not in set(result.effects.dropna(subset="effect").speaker)
    assert any("cannot be normalised: s0" in note for note in result.notes)


def test_vowels_that_the_aligner_chose_by_ear_do_not_hide_a_merger():
    tokens = vowel_table(speakers=2, repeats=100)
    tokens.loc[tokens.phone == "ao", "phone"] = "ow"
    low = tokens[tokens.phone == "aa"]
    is_by_ear = low.index % 2 == 0
    is_back = np.where(is_by_ear, low.f2 < low.f2.groupby(low.speaker).transform("median"), low.index % 4 == 1)
    tokens.loc[low.index, "phone"] = np.where(is_back, "ao", "aa")
    tokens.loc[low.index[is_by_ear], ["alternatives", "word"]] = np.c_[
        np.where(is_back, "aa", "ao")[is_by_ear], ["on"] * is_by_ear.sum()
    ]
    merged = compared(tokens, **MERGER)
    assert merged.means["mean"].max() < 0.07
    assert "more than one of these vowels" in merged.notes[0]
    sorted_by_ear = compared(tokens, **MERGER, where={"alternatives": ["aa", "ao"]})
    assert sorted_by_ear.means["mean"].min() > 0.5


def test_the_dictionarys_other_vowels_are_listed(tmp_path):
    words = [("on", "aa n"), ("got", "g aa t"), ("zzyx", "z ih"), ("the", "dh ax")]
    rows = [
        (word, phone, "vowel" if phone[0] in "ai" else "plosive", "initial" if place == 0 else "medial")
        for word, phones in words
        for place, phone in enumerate(phones.split())
    ]
    segments = pd.DataFrame(rows, columns=["word", "phone", "class", "word_position"])
    is_vowel = segments["class"] == "vowel"
    assert list(alternatives(segments, None)[is_vowel]) == ["ao", "none", "", "ah iy"]
    (tmp_path / "own.dict").write_text("on AA1 N")
    assert alternatives(segments, tmp_path / "own.dict")[0] == "none"


def test_a_users_column_and_ours_of_the_same_name_are_both_kept():
    tokens = pd.DataFrame({"utterance": ["a", "b"], "word": "ours", "tone": "1", "order": [1, 2]})
    metadata = pd.DataFrame({"word": "theirs", "tone": "angry", "order": ["2", "1"]}, ["a", "b"])
    table, notes = with_metadata(tokens, metadata)
    assert table.iloc[0].to_dict() == {
        **{"utterance": "a", "word": "ours", "tone_of_labels": "1", "order": 2},
        **{"word_of_metadata": "theirs", "tone": "angry"},
    }
    assert len(notes) == 2


def test_each_levels_vowel_space_has_its_own_tokens_and_labels_that_do_not_collide():
    tokens = vowel_table()
    tokens.loc[tokens.phone.isin(["ih", "eh", "ae"]), ["f1", "f2"]] = (
        tokens.loc[tokens.phone == "iy", ["f1", "f2"]].mean().tolist()
    )
    means = level_vowels(*prepared(tokens, **GROUPS, phones=["uw"], where={"start": {"max": 39.9}}))
    counts = means[(means.measure == "f1") & means.is_compared].set_index("level").tokens
    assert counts.to_dict() == tokens.query("phone == 'uw' and start < 40").group.value_counts().to_dict()
    assert list(counts.index) == ["young", "old"]

    ((_, figure, _),) = level_space_figures(means)
    FigureCanvasAgg(figure).draw()
    for axes in figure.axes:
        boxes = [text.get_window_extent().padded(-0.5) for text in axes.texts if text.get_text()]
        assert len(boxes) == 2 * len(VOWELS)
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
