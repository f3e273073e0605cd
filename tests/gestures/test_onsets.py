"""Clusters in the table of tokens, and planted onsets of both organisations."""

import pandas as pd
import pytest
from stages import SpeakerStages
from writers import write_onsets

from artiscope.corpus.clusters import cluster_columns
from artiscope.gestures.analysis import GESTURE_FIGURES, ONSETS, STABILITY
from artiscope.studies.tokens.analysis import ALL_TOKENS
from artiscope.tables import read_table


def test_clusters_end_with_their_words():
    rows = [("s", "initial"), ("p", "medial"), ("a", "medial"), ("k", "medial"), ("t", "medial"), ("a", "medial")]
    rows += [("n", "final"), ("t", "initial"), ("a", "final"), ("", ""), ("s", ""), ("t", ""), ("a", "")]
    segments = pd.DataFrame(rows, columns=["phone", "word_position"]).assign(utterance="u")
    segments = segments.assign(start=segments.index, end=segments.index + 1, kind="speech")
    segments.loc[9, "kind"] = "silence"
    kinds = pd.Series("consonant", list("spktn"))
    assert cluster_columns(segments, kinds).agg("|".join, axis=1).tolist() == [
        *("s p|initial|p", "s p|initial|a", "||k", "k t|medial|t", "k t|medial|a", "||n", "n|final|"),
        *("t|initial|a", "||", "||", "s t||", "s t||", "||"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("is_one_onset", "steadier"), [(True, "centre"), (False, "right_edge")])
def test_both_organisations_are_told_apart(tmp_path, is_one_onset, steadier):
    folder = write_onsets(tmp_path, is_one_onset=is_one_onset)
    lab = SpeakerStages("speakers", folder, {"attributes": {"cluster": "mine"}})
    [row] = read_table(lab.path(STABILITY)).itertuples()
    assert (row.word_set, row.words, row.tokens, row.steadier) == ("l a k", "lak plak splak", 36, steadier)
    assert (row.high < 0, row.low > 0) == (is_one_onset, not is_one_onset)
    means = read_table(lab.path(ONSETS)).groupby("consonants")[["left_edge", "centre", "right_edge"]].mean()
    moves = [0.055, 0, -0.055] if is_one_onset else [0.11, 0.055, 0]
    assert list(means.diff().mean()) == pytest.approx(moves, abs=0.008)
    assert (lab.path(GESTURE_FIGURES) / "onsets.png").exists()
    tokens = read_table(lab.path(ALL_TOKENS), text=["cluster_of_labels"]).query("phone == 'p'")
    assert (set(tokens.cluster), set(tokens.cluster_of_labels), set(tokens.next_in_word)) == (
        {"mine"},
        {"p l", "s p l"},
        {"l"},
    )
