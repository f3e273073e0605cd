import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from stages import run_speaker
from writers import SENSORS, pos_bytes, write_speaker

from artiscope.ema.coordinates import remove_head_movement
from artiscope.errors import ArtiscopeError

HEAD = np.array([[-5.0, 50, 0], [90, 20, 65], [90, 20, -65]])
PLATE = np.array([[0.0, 0, 0], [40, 0, 18], [40, 0, -18]])


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    return run_speaker(write_speaker(tmp_path_factory.mktemp("still"), axes=3)).table


def positions_of(table):
    return table.iloc[:, 4:].to_numpy()


def test_declared_axes_and_units(tmp_path, truth):
    folder = write_speaker(tmp_path, axes=3, edit=lambda _, t, p, s: (t, p[:, :, [2, 0, 1]] * [-0.1, -0.1, 0.1], s))
    result = run_speaker(folder, axes={"x": "right", "y": "Forwards", "z": "up"}, units="cm")
    assert_allclose(positions_of(result.table), positions_of(truth), atol=1e-3)
    assert not result.ledger.warnings


@pytest.mark.parametrize(
    ("scale", "fault"),
    [([-1, 1], "not behind the lips"), ([1, -1], "upper lip is not above"), ([100, 100], "units: 0.01")],
)
def test_axes_that_contradict_anatomy_stop_even_a_small_session(tmp_path, scale, fault):
    with pytest.raises(ArtiscopeError, match=fault):
        run_speaker(write_speaker(tmp_path, count=4, edit=lambda _, t, p, s: (t, p * scale, s)))


def test_each_frame_is_fitted_as_scipy_fits_it():
    random = np.random.default_rng(0)
    moved = np.array([turn.apply(HEAD) for turn in Rotation.random(20, rng=random)]) + random.normal(0, 3, (20, 3, 3))
    for frame, corrected in zip(moved, remove_head_movement(moved, moved, HEAD), strict=True):
        turn, _ = Rotation.align_vectors(HEAD - HEAD.mean(axis=0), frame - frame.mean(axis=0))
        assert_allclose(corrected, turn.apply(frame - frame.mean(axis=0)) + HEAD.mean(axis=0), atol=1e-8)


def test_ag501_with_head_movement_and_a_bite_plate(tmp_path, truth):
    def recorded(points, number):
        sway = np.sin(np.arange(len(points))[:, None] / 90 + number + np.arange(3))
        turns = Rotation.from_rotvec([4, -7, 12] + 3 * sway, degrees=True).as_matrix()
        head = np.concatenate([points, np.broadcast_to(HEAD, (len(points), 3, 3))], axis=1)
        return pos_bytes((head @ turns.swapaxes(1, 2) + 20 + 5 * sway[:, None])[:, :, [0, 2, 1]] * [-1, 1, 1], 200)

    def edit(number, times, positions, segments):
        (tmp_path / f"take{number}.pos").write_bytes(recorded(positions, number))

    for track in write_speaker(tmp_path, axes=3, edit=edit).glob("*.csv"):
        track.unlink()
    (tmp_path / "bite.pos").write_bytes(recorded(np.tile([*PLATE, [1, 1, 1]], (100, 1, 1)), 0))
    settings = {
        "sensors": dict(zip(SENSORS, range(1, 5), strict=True)),
        "bite_plane": {"recording": "bite", "sensors": [1, 2, 3]},
    }
    result = run_speaker(tmp_path, reference_sensors=[5, 6, 7], **settings)
    assert_allclose(positions_of(result.table), positions_of(truth), atol=0.01)
    assert result.ledger.excluded == {"bite": "the bite-plane recording"}
    with pytest.raises(ArtiscopeError, match="at least 3 `reference_sensors`"):
        run_speaker(tmp_path, reference_sensors=[5, 6], **settings)


def test_a_declared_bite_angle_is_levelled(tmp_path, truth):
    rising_to_the_front = Rotation.from_euler("z", -10, degrees=True)
    assert rising_to_the_front.apply([-1, 0, 0])[1] > 0
    folder = write_speaker(tmp_path, axes=3, edit=lambda _, t, p, s: (t, p @ rising_to_the_front.as_matrix().T, s))
    assert_allclose(positions_of(run_speaker(folder, bite_plane={"degrees": 10}).table), positions_of(truth), atol=1e-3)
