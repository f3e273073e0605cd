"""The choice of signals, and the way through Praat, on synthetic speakers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import parselmouth
import pytest
from gesture_designs import ALPHABETS, gestures_of, speech_of, spelt_in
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
from artiscope.phonetics.anatomy import tongue_parts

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


@pytest.mark.parametrize(("table", "chosen_by"), [("mocha", "the phone table"), (None, "its place")])
def test_the_planted_articulators_are_chosen(folder, table, chosen_by):
    result = measured(run_speaker(folder, **MOCHA, phones=table))
    expected = {"b": "LA", "m": "LA V", "w": "LA", "f": "LL", "d": "TT", "n": "TT V", "s": "TT", "th": "TT", "k": "TD"}
    assert articulators(result) == expected | {"g": "TD", "y": "TB", "h": ""}
    k = result.signals.set_index("phone").loc["k"]
    assert (k.chosen_by, k.y > 0.9) == (chosen_by, True)
    # The tracks pass through their targets at the midpoints.
    stops = result.gestures.query("phone in ('k', 'b') and closing_reason == '' and opening_reason == ''")
    assert (stops.maximum - (stops.start + stops.end) / 2).abs().median() < 0.003


def test_the_roles_choose_where_the_sensors_names_show_no_place(tmp_path):
    folder = write_small_speaker(tmp_path, 30, sensors=["c1", "c2", "c3", "c4"])
    k = measured(run_speaker(folder)).signals.set_index("phone").loc["k"]
    assert (k.articulator, k.chosen_by) == ("c4", "the roles")


@pytest.mark.parametrize(
    ("sensors", "parts"),
    [
        ("TT TB TD", "TT TB TD"),
        ("TT TM TB", "TT TM TB"),
        ("TT TB TR", "TT TB TR"),
        ("TT TB TD TR", "TT TB TD"),
        ("T1 T2 T3 T4", "T1 T3 T4"),
        ("TT TD", "TT TD TD"),
        ("TB TD", "TB TB TD"),
        ("TT", "TT  "),
        ("TD", " TD TD"),
    ],
)
def test_the_tongues_parts_go_by_names_and_order(sensors, parts):
    backness = {sensor: place for place, sensor in enumerate(sensors.split())} | {"LL": -1}
    assert " ".join(tongue_parts(dict(reversed(backness.items())))) == parts


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_msak0s_articulators_are_the_same_without_a_phone_table(msak0_recorded, alphabet):
    speech = speech_of(msak0_recorded)
    labels = spelt_in(alphabet, speech.phones)
    bare = pd.DataFrame({"phone": labels.values(), "ipa": labels.values(), "class": ""}).drop_duplicates()
    renamed = speech._replace(
        segments=speech.segments.assign(phone=speech.segments.phone.replace(labels)),
        phones=bare,
        samples=replace(speech.samples, phones=[labels[phone] for phone in speech.samples.phones]),
    )
    expected = {labels[phone]: names for phone, names in articulators(gestures_of(speech)).items()}
    assert (articulators(gestures_of(renamed)), len(expected)) == (expected, 24)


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
    [(0, "target k 999", "match no token"), (0, "taget", "matches no landmark"), (0.3, None, "out of order")],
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


def relabelled(lab, change, landmarks):
    """`change` gives other segments for the same tracks. The tokens are numbered again."""
    segments = change(lab.corpus.tokens)
    segments = segments.assign(
        token=segments.utterance + "_" + (segments.groupby("utterance").cumcount() + 1).astype(str)
    )
    speech = Speech(lab.signals, lab.samples, segments.token.to_numpy(), segments, lab.phones, lab.sampling)
    return measure_gestures(speech, GestureSettings(), lab.method, None, landmarks)


def test_corrections_stay_at_their_time_when_a_missed_token_is_labelled(lab, tmp_path):
    whole = measured(lab).gestures.query("phone == 'k' and closing_reason == '' and opening_reason == ''")
    missed, later = whole[whole.duplicated("utterance", keep=False)].head(2).itertuples()

    def without_it(segments):
        place = segments.index[segments.token == missed.token][0]
        return segments.assign(end=segments.end.mask(segments.index == place - 1, missed.end)).drop(place)

    before = relabelled(lab, without_it, None)
    segments = without_it(lab.corpus.tokens)
    segments["token"] = segments.utterance + "_" + (segments.groupby("utterance").cumcount() + 1).astype(str)
    write_praat_files(tmp_path / "praat", lab.signals, segments, before.gestures, before.constrictions)
    folder = edited_in_praat(tmp_path / "praat", whole.loc[later.Index], "release", 0.01)
    after = measured(lab, folder).gestures.set_index("token")
    assert after.release[later.token] == pytest.approx(later.release + 0.01)
    assert (after.target[missed.token], after.corrected[missed.token]) == (missed.target, False)


def test_corrections_survive_another_spelling_and_moved_boundaries(lab, exported):
    _, folder, gesture = exported
    edited_in_praat(folder, gesture, "release", 0.01)

    def respelt(segments):
        return segments.assign(
            phone=segments.phone.replace("k", "g"), start=segments.start + 0.02, end=segments.end + 0.02
        )

    after = relabelled(lab, respelt, str(folder)).gestures.set_index("token").loc[gesture.token]
    assert (after.phone, after.release) == ("g", pytest.approx(gesture.release + 0.01))


def test_a_maximum_far_from_its_token_is_refused(lab, exported):
    _, folder, gesture = exported
    with pytest.raises(ArtiscopeError, match=r"the maximum of .* cannot be that token's"):
        measured(lab, edited_in_praat(folder, gesture, "maximum", 1.2))


@pytest.mark.parametrize("has_searched_tier", [True, False])
def test_saved_points_keep_their_articulator_and_say_nothing_of_newcomers(folder, tmp_path, has_searched_tier):
    """Without a phone table, 0.3.0 went by the roles. Those give [h] none, and it is labelled as an [l] here."""
    lab = run_speaker(folder, **MOCHA, phones=None, phone_map={"h": "l", "y": "r"})
    before = measured(lab, articulators={"l": "TR", "r": "TB"})
    write_praat_files(
        saved := tmp_path / "praat", lab.signals, lab.corpus.tokens, before.gestures, before.constrictions
    )
    for path in [] if has_searched_tier else saved.glob("*.TextGrid"):
        grid = parselmouth.read(str(path))
        call(grid, "Remove tier", call(grid, "Get number of tiers"))
        grid.save(str(path))
    fresh, after = (
        measured(lab, each).gestures.query("kind == 'oral'").set_index("token") for each in (None, str(saved))
    )
    kept = before.gestures.query("phone == 'r' and maximum == maximum").set_index("token")
    assert (set(fresh.articulator[kept.index]), set(after.articulator[kept.index])) == ({"TT"}, {"TB"})
    np.testing.assert_allclose(after.displacement[kept.index], kept.displacement, atol=1e-3)
    newcomers = fresh.index[fresh.phone == "l"]
    assert fresh.target[newcomers].count() > 3
    pd.testing.assert_frame_equal(after.loc[newcomers], fresh.loc[newcomers])
