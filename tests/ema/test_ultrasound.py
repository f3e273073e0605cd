"""Ultrasound, and tables of many recordings, from the files to the frames."""

import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from ultrasound import AT_REST, RATE, take, write_aaa, write_deeplabcut
from writers import write_speaker

from artiscope.alignment.prompts import read_prompt
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.stage import index_tracks
from artiscope.ema.contours import contour_signals, mean_contours
from artiscope.ema.extraction import extract_frames
from artiscope.ema.settings import Smoothing
from artiscope.errors import ArtiscopeError
from artiscope.formats.aaa import Moment
from artiscope.workflow.loading import load_config

DATE = "Date Time of recording"
IN_PIXELS = {"track_rate": RATE, "units": 0.5}


def read(folder, **keys):
    entry = {"name": "anna", "source": str(folder), "preset": "aaa-dlc"} | keys
    speaker = load_config({"speakers": [entry]}).speakers[0]
    ledger = Ledger("anna")
    corpus = index_tracks(folder, speaker, ledger, None)
    return extract_frames(folder, corpus.utterances, speaker, Smoothing(), ledger), corpus, ledger


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return read(write_aaa(tmp_path_factory.mktemp("aaa")))[0]


def test_four_points_are_the_sensors_with_x_growing_backwards(clean):
    assert (clean.utterances, clean.sensors) == ([f"File{each}" for each in range(1, 7)], ["TT", "TB", "TD", "TR"])
    assert_allclose(np.median(clean.positions, axis=0), AT_REST[[9, 7, 5, 2]] * [-1, 1], atol=1)


def negated(axis):
    return lambda table: table.assign(**{name: -table[name] for name in table if name.startswith(axis)})


@pytest.mark.parametrize(
    "changes",
    [
        {"edit": negated("X")},
        {"edit": negated("Y")},
        {"edit": lambda table: table[table.columns[::-1]].assign(**{"EPG Contact [1,0]": 0, "X0 Spline 1": None})},
        {"edit": lambda table: pd.concat([table, table[:30]])},
        {"date": "%m/%d/%Y %I:%M:%S %p"},
        {"date": "%d.%m.%Y %H.%M.%S"},
        {"date_format": "%Y-%m-%d %H:%M:%S"},
        {"date_format": "%m/%d/%y %H:%M", "sep": ";", "decimal": ",", "name": "session.csv", "encoding": "utf-8-sig"},
        {"name": "session.txt", "encoding": "utf-16"},
    ],
    ids=["mirrored", "upside down", "columns", "twice", "American", "dots", "ISO", "spreadsheet", "Unicode text"],
)
def test_other_exports_of_one_session_give_the_same_frames(tmp_path, clean, changes):
    frames = read(write_aaa(tmp_path, **changes))[0]
    assert frames.utterances == clean.utterances
    assert_allclose(frames.positions, clean.positions)


def test_a_date_that_a_spreadsheet_has_made_a_number_is_known():
    assert Moment.of("43651,6877893519") == Moment.of("7/5/2019 4:30:25 PM") == Moment.of("05-Jul-19 16:30:25")


def test_other_points_can_be_chosen_and_no_preset_is_needed(tmp_path, clean):
    folder = write_aaa(tmp_path)
    assert_allclose(
        read(folder, sensors={"TT": 10, "B": "tongueBody1"})[0].positions, clean.contours[:, [10, 3]], atol=1e-4
    )
    assert_allclose(read(folder, preset=None)[0].positions, clean.positions)


def test_recordings_without_rows_and_rows_without_a_prompt_file_are_listed(tmp_path):
    folder = write_aaa(tmp_path, edit=lambda table: table[table[DATE] != table[DATE].min()])
    (folder / "File6.txt").unlink()
    frames, _, ledger = read(folder)
    assert len(frames.utterances) == 4
    assert "no rows for this recording" in ledger.excluded["File1"]
    assert {"File6", "05-07-2019 16:32:30"} < set(ledger.excluded)


def test_a_track_may_cover_only_a_stretch_of_its_labels(tmp_path):
    folder = write_aaa(tmp_path, edit=lambda table: table[table["Time of sample in recording"] < 1.4])
    assert not read(folder)[2].excluded


def test_two_recordings_of_one_time_are_an_error(tmp_path):
    folder = write_aaa(tmp_path / "a")
    shutil.copy(folder / "File1.txt", folder / "File2.txt")
    with pytest.raises(ArtiscopeError, match="same date and time as File1"):
        read(folder)
    with pytest.raises(ArtiscopeError, match="two recordings have the same time"):
        read(write_aaa(tmp_path / "b", edit=lambda table: table.assign(**{DATE: table[DATE][0], "Prompt": "a"})))


def test_fan_lines_are_refused_with_their_cause(tmp_path):
    with pytest.raises(ArtiscopeError, match=r"fan lines.*fit the DLC tongue spline"):
        read(write_aaa(tmp_path, edit=lambda table: table.rename(columns=lambda name: name.replace("DLC_", ""))))


def test_frames_in_which_the_tongue_was_lost_are_gaps_and_no_others(tmp_path, clean):
    def with_tip_at_the_root(table):
        table.loc[30:49, ["X10 DLC_Tongue", "Y10 DLC_Tongue"]] = 0
        return table

    frames, _, ledger = read(write_aaa(tmp_path, edit=with_tip_at_the_root))
    assert "In 20 of 648 frames" in ledger.notes[-1]
    assert 33 <= np.isnan(frames.positions).all(axis=(1, 2)).sum() <= 36
    assert not np.isnan(clean.positions).any()


def test_the_prompt_is_the_first_line_of_aaas_file(tmp_path):
    assert read_prompt(write_aaa(tmp_path) / "File1.txt") == "Say word 1"


@pytest.mark.parametrize("saving", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}])
def test_deeplabcuts_files_give_the_same_movement_with_gaps_where_it_is_unsure(tmp_path, clean, saving):
    folder = write_deeplabcut(tmp_path, 6, lambda number, times: (number == 2) & (abs(times - 1.5) < 0.11), **saving)
    frames = read(folder, **IN_PIXELS)[0]
    is_gap = np.isnan(frames.positions[:, :, 0])
    assert (frames.utterances[0], is_gap[:, 1:].any(), set(frames.owners[is_gap[:, 0]])) == ("take1", False, {1})
    is_other = frames.owners != 1
    assert_allclose(frames.positions[is_other] + [50, 100], clean.positions[is_other], atol=0.05)


@pytest.mark.parametrize(("lacking", "advice"), [("units", "size of a pixel"), ("track_rate", "video's rate")])
def test_deeplabcuts_files_say_what_they_need(tmp_path, lacking, advice):
    with pytest.raises(ArtiscopeError, match=advice):
        read(write_deeplabcut(tmp_path, 2), **IN_PIXELS | {lacking: None})


def test_a_phones_mean_outline_and_its_spread_are_the_planted_ones(tmp_path):
    frames, corpus, _ = read(write_aaa(tmp_path, 40))
    signals = contour_signals(frames, frames.bounds)
    velar = mean_contours(signals, corpus.tokens, ["phone"], 0.5).query("phone == 'k'")
    assert set(velar.tokens) == {sum(phone[2] == "k" for each in range(1, 41) for phone in take(each)[2])}
    assert_allclose(velar.y - AT_REST[:, 1], 6 * (np.arange(11) == 5), atol=0.6)
    assert_allclose(velar.sd, np.where(np.arange(11) == 5, 0.4, 2), atol=0.4)


def test_one_table_with_a_column_utterance_is_the_same_as_a_file_for_each(tmp_path):
    folder = write_speaker(tmp_path, 4)
    apart = read(folder, preset=None)[0]
    files = sorted(folder.glob("*.csv"))
    pd.concat(pd.read_csv(path).assign(Utterance=path.stem) for path in files).to_csv(
        folder / "all.tsv", sep="\t", index=False
    )
    for path in files:
        path.unlink()
    together, _, ledger = read(folder, preset=None)
    assert (together.utterances, ledger.warnings) == (apart.utterances, [])
    assert_allclose(together.positions, apart.positions)
