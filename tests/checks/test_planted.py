"""A lab's accidents, planted at several sizes and places in the synthetic speaker and in 120 utterances of msak0."""

import json
import re
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
import pytest
import yaml
from planting import Recorded, dropped

from artiscope.checks.timing import better_lag
from artiscope.checks.verdicts import SessionError
from artiscope.demo.articulation import write_speaker


@pytest.fixture(scope="module", params=["synthetic", pytest.param("msak0", marks=pytest.mark.slow)])
def sound(request, tmp_path_factory):
    if request.param == "msak0":
        return request.getfixturevalue("msak0_recorded").subset(np.arange(120))
    write_speaker(folder := tmp_path_factory.mktemp("synthetic"), 1, 0)
    recorded = Recorded.read(folder, preset="mocha")
    # The demo has one broken take of its own.
    return recorded.subset(np.flatnonzero(~np.isin(recorded.frames.utterances, list(dropped(recorded.checked())))))


def stop_of(recorded, check, **settings):
    stop = recorded.checked(**settings)
    assert isinstance(stop, SessionError)
    assert stop.verdict.check == check, stop
    return stop.verdict


def assert_clean(recorded, **settings):
    quality = recorded.checked(**settings)
    assert not isinstance(quality, SessionError), quality
    assert {verdict.outcome for verdict in quality.verdicts} == {"passed"}
    assert not dropped(quality)


def advised(verdict, key, default=None):
    match = re.search(rf"{key}: (\[.*?\"\]|[-\d.]+)", verdict.fix)
    return json.loads(match[1]) if match else default


def excluded_takes(verdict, recorded):
    patterns = advised(verdict, "exclude")
    names = recorded.frames.utterances
    return {take for take, name in enumerate(names) if any(fnmatchcase(name, pattern) for pattern in patterns)}


def assert_named_or_left_out(faulty, takes):
    """Either outcome is right, if it concerns those takes and no others."""
    outcome = faulty.checked()
    if isinstance(outcome, SessionError):
        assert outcome.verdict.check in ("placement", "sensors")
        assert excluded_takes(outcome.verdict, faulty) == set(takes)
    else:
        assert dropped(outcome) == set(faulty.names(takes))


def advised_sensors(verdict):
    return yaml.safe_load(re.search(r"sensors: (\{.*?\})", verdict.fix)[1])


def difference_left(moved, sound, **settings):
    """In mm, on the worst channel, apart from a shift of the whole session."""
    ours, clean = (each.sampled(**settings).samples.positions for each in (moved, sound))
    return (ours - clean).std(axis=0).max()


def test_the_sound_session_passes(sound):
    assert_clean(sound)


@pytest.mark.parametrize("late", [0.05, -0.05, 0.12, 0.5])
@pytest.mark.slow
def test_late_labels_get_their_offset(sound, late):
    verdict = stop_of(sound.with_labels_moved(late), "timing")
    assert advised(verdict, "label_offset") == pytest.approx(-late, abs=0.011)
    assert "label_stretch" not in verdict.fix


def test_the_advised_offset_includes_the_one_in_the_config(sound):
    verdict = stop_of(sound.with_labels_moved(0.1), "timing", label_offset=0.03)
    assert advised(verdict, "label_offset") == pytest.approx(-0.07, abs=0.011)


@pytest.mark.parametrize("late", [0.01, -0.02])
def test_another_labellers_habits_are_no_fault(sound, late):
    assert_clean(sound.with_labels_moved(late))


@pytest.mark.parametrize(("late", "part"), [(0.05, (0.5, 1)), (0.06, (0, 0.7)), (-0.08, (0.4, 0.55)), (1, (0, 0.6))])
@pytest.mark.slow
def test_labels_that_are_late_in_part_of_the_session(sound, late, part):
    takes = sound.part(*part)
    verdict = stop_of(sound.with_labels_moved(late, takes=takes), "timing")
    assert "label_offset" not in verdict.fix
    assert len(excluded_takes(verdict, sound) ^ set(takes)) <= 2


@pytest.mark.parametrize("start", [0, 0.3, 0.8])
def test_labels_of_the_next_take(sound, start):
    verdict = stop_of(sound.with_next_labels(sound.part(start)), "timing")
    assert "fits the next recording" in verdict.summary
    assert not start or excluded_takes(verdict, sound) == set(sound.part(start))


def test_a_few_exchanged_label_files_are_left_out(sound):
    takes = sound.scattered(4, seed=0)
    assert dropped(sound.with_next_labels(takes).checked()) == set(sound.names(takes))


def test_many_exchanged_label_files_are_named(sound):
    takes = sound.scattered(30, seed=0)
    assert len(excluded_takes(stop_of(sound.with_next_labels(takes), "timing"), sound) ^ set(takes)) <= 2


@pytest.mark.parametrize("stretch", [1.25, 0.8, 44100 / 48000, 16000 / 22050])
@pytest.mark.slow
def test_a_wrong_rate_gets_its_stretch(sound, stretch):
    verdict = stop_of(sound.with_labels_moved(stretch=1 / stretch), "timing")
    assert advised(verdict, "label_stretch") == pytest.approx(stretch, rel=0.003)


@pytest.mark.parametrize("gain", [0.16, -0.3])
def test_clock_drift_in_one_long_file(sound, gain):
    """100 ppm gains 0.16 s in 27 minutes."""
    long = sound.joined()
    drifting = long.with_labels_moved(stretch=1 + gain / long.tokens.end.max())
    verdict = stop_of(drifting, "timing")
    assert_clean(drifting.with_labels_moved(advised(verdict, "label_offset", 0), advised(verdict, "label_stretch")))


@pytest.mark.parametrize("start", [0.1, 0.5, 0.85])
@pytest.mark.parametrize(
    ("sensors", "by"), [("all", [5, 5]), ("all", [-9, 0]), (["TT"], [4, 4]), (["TD"], [4, -4]), (["LL"], [0, 8])]
)
@pytest.mark.slow
def test_a_step_is_removed_or_else_stops_the_run(sound, sensors, by, start):
    takes = sound.part(start)
    moved = sound.with_moved(sound.frames.sensors if sensors == "all" else sensors, by, takes)
    assert_clean(moved)
    assert difference_left(moved, sound) < 0.3
    verdict = stop_of(moved, "placement", drift_correction=False)
    assert sound.names(takes)[0] in verdict.summary
    assert verdict.fix.endswith("drift_correction: true")


@pytest.mark.parametrize("take", [0, -1])
def test_one_odd_take_at_an_end_is_no_step(sound, take):
    moved = sound.with_moved(["V"], [0, 2.5], np.arange(len(sound))[[take]])
    offsets = (moved.sampled().placement.offsets - sound.sampled().placement.offsets)[:, -1]
    assert np.abs(np.diff(offsets)).max() < 0.5


def test_sessions_are_centred_without_drift_correction(sound):
    takes = sound.part(0.5)
    moved = sound.with_moved(["TT"], [4, 4], takes)
    settings = {"drift_correction": False, "sessions": sound.names(takes[:1])}
    assert_clean(moved, **settings)
    assert difference_left(moved, sound, **settings) < 0.01


def test_a_step_in_two_stages_and_another_sensors(sound):
    moved = sound.with_moved(["TT"], [3, 3], sound.part(0.3)).with_moved(["TT"], [3, 3], sound.part(0.55))
    moved = moved.with_moved(["TD"], [0, -5], sound.part(0.7))
    assert_clean(moved)
    assert difference_left(moved, sound) < 0.3


def test_a_step_within_one_long_file(sound):
    assert difference_left(sound.with_moved(["TT"], [4, 4], sound.part(0.3)).joined(), sound.joined()) < 0.5


def test_a_step_of_two_mm_is_removed_too(sound):
    assert difference_left(sound.with_moved(["V"], [0, 2], sound.part(0.5)), sound) < 0.2


@pytest.mark.parametrize("start", [0, 0.5])
@pytest.mark.parametrize("sensor", ["TD", "LL"])
@pytest.mark.slow
def test_a_sensor_that_wanders_in_place(sound, sensor, start):
    verdict = stop_of(sound.with_coil_off(sensor, sound.part(start), [0, 0], 2), "sensors")
    assert f"{sensor} does not follow" in verdict.summary
    assert sorted(advised_sensors(verdict)) == sorted(set(sound.frames.sensors) - {sensor})
    assert not start or len(excluded_takes(verdict, sound) ^ set(sound.part(start))) <= 3


@pytest.mark.parametrize("pair", [("TB", "TD"), ("TD", "V"), ("LL", "LI"), ("LI", "TT"), ("TT", "TB"), ("UL", "LL")])
def test_sensors_with_each_others_names_throughout(sound, pair):
    advice = advised_sensors(stop_of(sound.with_swapped(*pair, sound.part(0)), "axes"))
    assert {ours: theirs for ours, theirs in advice.items() if ours != theirs} == dict([pair, pair[::-1]])


def test_takes_that_are_there_twice_count_once(sound):
    twice = sound.copied(np.r_[sound.part(0), sound.scattered(30, seed=0)])
    assert dropped(twice.checked()) == set(twice.frames.utterances[len(sound) :])
    np.testing.assert_allclose(twice.sampled().samples.positions, sound.sampled().samples.positions, atol=0.02)


@pytest.mark.parametrize(("late", "lag"), [(0, 0), (0.03, -0.03)])
def test_labels_a_little_late_are_pointed_out(sound, late, lag):
    outcome = sound.with_labels_moved(late).checked()
    found = (
        advised(outcome.verdict, "label_offset") if isinstance(outcome, SessionError) else better_lag(outcome.verdicts)
    )
    assert found == pytest.approx(lag, abs=0.011)


@pytest.mark.parametrize("stated", [True, False])
def test_a_bite_block_in_a_fifth_of_the_takes_stays_in(sound, tmp_path, stated):
    takes = sound.part(0)[::5]
    biting = sound.with_moved(["LI"], [0, -14], takes)
    assert "`metadata`" in stop_of(biting, "placement").fix
    table = pd.DataFrame({"utterance": sound.frames.utterances, "block": np.isin(sound.part(0), takes)})
    table.to_csv(tmp_path / "takes.csv", index=False)
    settings = {"metadata": str(tmp_path / "takes.csv")} if stated else {"confirmed": ["placement"]}
    ours, clean = biting.sampled(**settings).table, sound.sampled().table
    assert len(ours) == len(clean)
    change = (ours.LIy - clean.LIy).groupby(ours.utterance.isin(sound.names(takes))).mean()
    assert change[True] - change[False] == pytest.approx(-14, abs=0.3)


@pytest.mark.parametrize("takes", [slice(60, None), slice(1, None, 2), slice(2, None, 3)], ids=str)
def test_two_speakers_in_one_folder(sound, takes):
    takes = sound.part(0)[takes]
    both = sound.with_positions(lambda positions: 0.88 * positions + [2, 3], takes)
    assert excluded_takes(stop_of(both, "placement"), sound) in (set(takes), set(sound.part(0)) - set(takes))


@pytest.mark.parametrize(("count", "scale"), [(2, 0.1), (11, 0.1), (11, 10), (40, 0.1)])
def test_files_in_another_unit(sound, count, scale):
    takes = sound.scattered(count, seed=1)
    assert_named_or_left_out(sound.with_positions(lambda positions: scale * positions, takes), takes)


def test_centring_is_not_advised_for_another_unit(sound):
    verdict = stop_of(sound.with_positions(lambda positions: positions / 10, sound.part(0.6)), "placement")
    assert "another unit" in verdict.summary
    assert "sessions" not in verdict.fix


@pytest.mark.parametrize(("pair", "start"), [(("TT", "TD"), 0.55), (("TT", "TB"), 0.7), (("UL", "LL"), 0.9)])
@pytest.mark.slow
def test_swapped_sensors(sound, pair, start):
    assert_named_or_left_out(sound.with_swapped(*pair, sound.part(start)), sound.part(start))


def test_centring_cannot_hide_a_swap(sound):
    takes = sound.part(0.55)
    verdict = stop_of(sound.with_swapped("TT", "TB", takes), "placement", sessions=sound.names(takes[:1]))
    assert "TT and TB have changed places" in verdict.summary


@pytest.mark.parametrize("start", [0.85, 0.6])
@pytest.mark.parametrize(("away", "wandering"), [([20, -30], 5), ([0, 0], 20), ([2, -2], 0.2)])
@pytest.mark.slow
def test_a_coil_that_comes_off(sound, away, wandering, start):
    assert_named_or_left_out(sound.with_coil_off("TT", sound.part(start), away, wandering), sound.part(start))


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        (lambda positions: positions[:, :, ::-1], "axes: {x: up, y: backward}"),
        (lambda positions: positions * [-1, 1], "axes: {x: forward, y: up}"),
        (lambda positions: positions * [1, -1], "axes: {x: backward, y: down}"),
    ],
    ids=["exchanged", "mirrored", "upside down"],
)
def test_wrong_axes_get_the_right_ones(sound, change, fix):
    assert fix in stop_of(sound.with_positions(change), "axes").fix


def test_a_pause_mark_that_no_list_knows(sound):
    assert advised(stop_of(sound.with_mark_as_phone("sil"), "pauses"), "silence") == ["sil"]


@pytest.mark.parametrize("check", ["axes", "placement", "sensors", "timing"])
def test_a_stop_can_be_overruled(sound, check):
    faulty = {
        "axes": sound.with_positions(lambda positions: -positions),
        "placement": sound.with_moved(["TT"], [6, 6], sound.part(0)[::2]),
        "sensors": sound.with_coil_off("TD", sound.part(0), [0, 0], 2),
        "timing": sound.with_labels_moved(0.05),
    }[check]
    assert f"confirmed: [{check}]" in str(faulty.checked())
    verdicts = faulty.checked(confirmed=[check]).verdicts
    assert [verdict.check for verdict in verdicts if verdict.outcome == "confirmed"] == [check]
