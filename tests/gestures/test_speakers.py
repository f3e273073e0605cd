"""The choice of signals, and the way through Praat, on synthetic speakers."""

import numpy as np
import pandas as pd
import parselmouth
import pytest
from parselmouth.praat import call
from stages import run_speaker
from writers import write_speaker as write_small_speaker

from artiscope.demo.articulation import write_speaker
from artiscope.errors import ArtiscopeError
from artiscope.gestures.choice import UNKNOWN
from artiscope.gestures.measuring import Speech, measure_gestures
from artiscope.gestures.names import LANDMARKS
from artiscope.gestures.praat import write_praat_files
from artiscope.gestures.settings import GestureSettings

MOCHA = {"preset": "mocha"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_speaker(folder := tmp_path_factory.mktemp("synthetic"), 1, 0, utterances=40)
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    return run_speaker(folder, **MOCHA)


def measured(lab, landmarks=None, **settings):
    speech = Speech(lab.signals, lab.samples, lab.all_samples.tokens, lab.corpus.tokens, lab.phones, lab.sampling)
    return measure_gestures(speech, GestureSettings(**settings), lab.method, lab.speaker.jaw, landmarks)


def articulators(result):
    return result.signals.groupby("phone").articulator.agg(" ".join).to_dict()


@pytest.mark.parametrize(("table", "chosen_by"), [("mocha", "the phone table"), (None, "the roles")])
def test_the_planted_articulators_are_chosen(folder, table, chosen_by):
    result = measured(run_speaker(folder, **MOCHA, phones=table))
    expected = {"b": "LA", "m": "LA V", "w": "LA", "f": "LL", "d": "TT", "n": "TT V", "s": "TT", "th": "TT", "k": "TD"}
    assert articulators(result) == expected | {"g": "TD", "y": "TB", "h": ""}
    k = result.signals.set_index("phone").loc["k"]
    assert (k.chosen_by, k.y > 0.9) == (chosen_by, True)
    # The tracks pass through their targets at the midpoints.
    stops = result.gestures.query("phone in ('k', 'b') and closing_reason == '' and opening_reason == ''")
    assert (stops.maximum - (stops.start + stops.end) / 2).abs().median() < 0.003


def test_the_config_chooses_a_sensor_or_a_channel(lab):
    chosen = articulators(measured(lab, articulators={"d": "tb", "k": "TDy", "θ": "LL", "f": "LA"}))
    assert [chosen[phone] for phone in ("d", "k", "th", "f")] == ["TB", "TDy", "LL", "LA"]
    with pytest.raises(ArtiscopeError, match="'TDyy', which is no sensor or channel"):
        measured(lab, articulators={"k": "TDyy"})


def test_a_speaker_without_lips_or_velum(folder):
    result = measured(run_speaker(folder, **MOCHA, sensors=["TT", "TB", "TD"]))
    assert [articulators(result)[phone] for phone in ("b", "m", "f", "n", "k")] == ["", "", "", "TT", "TD"]
    assert set(result.gestures.query("phone == 'b'").closing_reason) == {"no articulator"}


def test_the_lips_distance_is_the_same_with_the_jaw_removed_or_as_a_derived_channel(folder, lab):
    def of_b(result):
        return result.gestures.query("phone == 'b'")[[*LANDMARKS, "peak_velocity"]]

    jawless = run_speaker(folder, **MOCHA, jaw={"sensor": "LI", "remove_from": ["LL", "TT"]})
    derived = run_speaker(folder, **MOCHA, derived={"gap": {"distance": ["UL", "LL"]}})
    pd.testing.assert_frame_equal(of_b(measured(jawless)), of_b(measured(lab)))
    pd.testing.assert_frame_equal(
        of_b(measured(derived, articulators={"b": "gap", "m": "gap", "w": "gap", "f": "gap"})), of_b(measured(lab))
    )


def test_tracks_in_3d(tmp_path):
    k = measured(run_speaker(write_small_speaker(tmp_path, 30, axes=3))).signals.set_index("phone").loc["k"]
    assert (k.articulator, k.y > 0.9, k.x**2 + k.y**2 + k.z**2) == ("TD", True, pytest.approx(1))


def test_channels_in_other_units_give_the_same_times(tmp_path):
    def gestures(scale):
        for path in write_small_speaker(tmp_path / str(scale), 30).glob("*.csv"):
            track = pd.read_csv(path)
            track[["time"]].assign(lips=-scale * track.LL_y, tip=-scale * track.TT_y, back=-scale * track.TD_y).to_csv(
                path, index=False
            )
        return measured(run_speaker(tmp_path / str(scale))).gestures

    large, small = gestures(1), gestures(0.01)
    assert set(large.query("phone == 'k'").articulator) == {"back"}
    assert large.target.count() > 50
    np.testing.assert_allclose(small.target, large.target, atol=1e-6)


def test_labels_that_show_no_consonants_get_no_gestures(tmp_path):
    def coded(number, times, positions, segments):
        return times, positions, [(a, b, f"p{ord(label)}" if len(label) == 1 else label) for a, b, label in segments]

    result = measured(run_speaker(write_small_speaker(tmp_path, edit=coded)))
    assert (set(result.signals.chosen_by), len(result.gestures), len(result.lags)) == ({UNKNOWN}, 0, 0)


@pytest.fixture
def exported(lab, tmp_path):
    found = measured(lab)
    write_praat_files(tmp_path / "praat", lab.signals, lab.corpus.tokens, found.gestures, found.constrictions)
    whole = found.gestures.query("articulator == 'TD' and closing_reason == '' and opening_reason == ''")
    return found, tmp_path / "praat", whole.iloc[0]


def edited_in_praat(folder, gesture, landmark, later=None, mark=None):
    """Removes the point, and puts it back so much later."""
    path = str(folder / f"{gesture.utterance}.TextGrid")
    grid = parselmouth.read(path)
    names = [call(grid, "Get tier name", number + 1) for number in range(call(grid, "Get number of tiers"))]
    tier = names.index(gesture.articulator) + 1
    point = call(grid, "Get nearest index from time", tier, gesture[landmark])
    mark = mark or call(grid, "Get label of point", tier, point)
    call(grid, "Remove point", tier, point)
    if later is not None:
        call(grid, "Insert point", tier, gesture[landmark] + later, mark)
    grid.save(path)
    return str(folder)


def test_praat_shows_the_signal_under_its_landmarks(exported):
    _, folder, gesture = exported
    sound = parselmouth.Sound(str(folder / f"{gesture.utterance}.wav"))
    channel = ["LA", "LL", "TB", "TD", "TT", "V"].index("TD") + 1
    assert sound.n_channels == 6
    assert sound.get_value(gesture.maximum, channel) > max(
        sound.get_value(gesture[end], channel) for end in ("onset", "offset")
    )


def test_a_moved_landmark_changes_that_token_and_no_other(lab, exported):
    found, folder, gesture = exported
    pd.testing.assert_frame_equal(measured(lab, str(folder)).gestures, found.gestures, check_exact=True)
    moved = measured(lab, edited_in_praat(folder, gesture, "release", 0.01)).gestures
    changes = moved.compare(found.gestures)
    assert list(changes.index) == [gesture.name]
    assert set(changes.columns.get_level_values(0)) == {"release", "plateau_duration", "opening_duration", "corrected"}
    assert moved.plateau_duration[gesture.name] == pytest.approx(gesture.plateau_duration + 0.01)


def test_a_removed_landmark_empties_its_half(lab, exported):
    _, folder, gesture = exported
    row = measured(lab, edited_in_praat(folder, gesture, "onset")).gestures.loc[gesture.name]
    assert (row.closing_reason, row.opening_duration) == ("removed in Praat", gesture.opening_duration)
    assert row[["target", "displacement", "plateau_duration"]].isna().all()


@pytest.mark.parametrize(
    ("later", "mark", "message"),
    [(0, "target k 999", "matches no landmark"), (0, "taget", "matches no landmark"), (0.3, None, "out of order")],
)
def test_a_point_that_makes_no_sense_is_an_error(lab, exported, later, mark, message):
    _, folder, gesture = exported
    with pytest.raises(ArtiscopeError, match=f"{gesture.utterance}.TextGrid.*{message}"):
        measured(lab, edited_in_praat(folder, gesture, "target", later, mark))


def test_a_file_that_names_no_recording_is_an_error(lab, exported):
    _, folder, gesture = exported
    (folder / f"{gesture.utterance}.TextGrid").rename(folder / "copy.TextGrid")
    with pytest.raises(ArtiscopeError, match="named after no recording"):
        measured(lab, str(folder))
