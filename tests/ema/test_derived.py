"""Channels that are no sensor's coordinate, and sensors without the jaw."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from stages import run_speaker
from writers import write_speaker

from artiscope.ema.analysis import PORTRAIT
from artiscope.ema.portrait import Portrait
from artiscope.errors import ArtiscopeError

APERTURE = {"LA": {"distance": ["UL", "LL"]}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_speaker(tmp_path_factory.mktemp("takes"))


@pytest.fixture(scope="module")
def plain(folder):
    return run_speaker(folder)


def aperture(table):
    return np.hypot(table.ULx - table.LLx, table.ULy - table.LLy)


def test_a_distance_replaces_a_source_in_1d_and_leaves_2d_alone(folder, plain):
    result = run_speaker(folder, derived=APERTURE)
    assert_allclose(result.table.LA, aperture(plain.table), atol=0.02)
    assert list(result.roles().articulator.unique()) == ["ULx", "ULy", "LLx", "TTx", "TTy", "TDx", "TDy", "LA"]
    assert result.roles().query("phone == 'p' and articulator == 'LA'").direction.item() == "lower"
    pd.testing.assert_frame_equal(result.roles(2), plain.roles(2))


def test_the_jaw_is_subtracted_after_distances_are_taken(folder, plain):
    result = run_speaker(folder, derived=APERTURE, jaw={"sensor": "ll", "remove_from": ["TT"]})
    assert_allclose(result.table[["TTx", "TTy"]], plain.table[["TTx", "TTy"]] - plain.table[["LLx", "LLy"]].to_numpy())
    assert_allclose(result.table.LA, aperture(plain.table), atol=0.02)
    # The pictures of the mouth still have the sensors where they are.
    portraits = [Portrait.load(each.path(PORTRAIT)) for each in (result, plain)]
    np.testing.assert_equal(*map(vars, portraits))


def test_the_phone_table_expects_what_replaces_its_channels(folder, tmp_path):
    (table := tmp_path / "phones.csv").write_text("phone,critical\np,LLy\nt,TTy\nk,la\na,\ne,\no,\n")
    assert list(run_speaker(folder, derived=APERTURE, phones=str(table)).inventory.critical[:3]) == [
        "LLy LA",
        "TTy",
        "la",
    ]
    with pytest.raises(ArtiscopeError, match="'la', for 'k', is not a channel"):
        run_speaker(folder, phones=str(table))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"derived": {"LA": {"distance": ["UL", "LLL"]}}}, "'LLL', which is no sensor.*Did you mean 'LL'"),
        ({"derived": {"LA": {"distance": ["UL", "ul"]}}}, "one sensor twice"),
        ({"derived": {"LA": {"distance": ["UL", "LL"], "replaces": ["LLx"]}}}, "Put one of LLy, ULy in"),
        ({"derived": {"LA": {"distance": ["UL", "LL"], "replaces": ["TT"]}}}, "could be worked out"),
        ({"derived": {"LA": {"distance": ["UL", "LL"], "replaces": ["LLyy"]}}}, "Did you mean 'LLy'"),
        ({"derived": {"ttx": {"distance": ["UL", "LL"]}}}, "name of another channel"),
        ({"derived": {"start": {"distance": ["UL", "LL"]}}}, "also a column"),
        ({"derived": {"CD": {"column": "degree"}}}, "no column 'degree'"),
        ({"jaw": {"sensor": "LI", "remove_from": ["TT"]}}, "`jaw.sensor` has 'LI'"),
        ({"jaw": {"sensor": "LL", "remove_from": ["TT", "LL"]}}, "jaw's own sensor"),
    ],
)
def test_mistakes_are_named(folder, settings, message):
    with pytest.raises(ArtiscopeError, match=f"(?s){message}"):
        run_speaker(folder, **settings)


def rewritten(folder, change):
    for path in write_speaker(folder).glob("*.csv"):
        change(pd.read_csv(path)).to_csv(path, index=False)
    return folder


def test_a_column_beside_sensors(tmp_path, plain):
    def with_degree(track):
        return track.drop(columns=["TT_x", "TT_y"]).assign(**{"Tip degree": 5 - track.TT_y, "comment": "fine"})

    result = run_speaker(rewritten(tmp_path, with_degree), derived={"CD": {"column": "tip DEGREE"}})
    assert_allclose(result.table.CD, 5 - plain.table.TTy, atol=1e-6)
    assert result.critical()["t"] == "CD"
    assert "the columns comment." in result.ledger.warnings[0]


def test_tracks_of_columns_alone(tmp_path):
    def as_degrees(track):
        degrees = {"LA": -track.LL_y, "TTCD": -track.TT_y, "TDCD": -track.TD_y}
        return pd.DataFrame({"frame": track.index, "time": track.time, "note": "mri", **degrees})

    result = run_speaker(rewritten(tmp_path, as_degrees))
    assert result.critical() == {"a": "", "e": "", "o": "", "p": "LA", "t": "TTCD", "k": "TDCD"}
    assert "the columns note, frame." in result.ledger.warnings[0]
    assert (result.verdicts["placement"].outcome, result.verdicts["timing"].outcome) == ("not checked", "passed")
    with pytest.raises(ArtiscopeError, match="dimensions: \\[1\\]"):
        result.roles(2)


def test_coordinates_spelt_as_in_the_results_are_sensors(tmp_path, plain):
    result = run_speaker(rewritten(tmp_path, lambda track: track.rename(columns=lambda name: name.replace("_", ""))))
    pd.testing.assert_frame_equal(result.table, plain.table)
