"""One frame of reference: mm, x backwards, y upwards, z to the left, fixed to the head and level with the bite."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from artiscope.ema.settings import TrackSettings
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.records import Track
from artiscope.phonetics.tongue_points import has_tongue_points

_DIRECTIONS = {"backward": (0, 1), "forward": (0, -1), "up": (1, 1), "down": (1, -1), "left": (2, 1), "right": (2, -1)}
# Sensors closer than this share of their extent to one line do not fix the rotation about it.
_FLATTEST = 0.02
_CHUNK_FRAMES = 100_000


def declared_frame(path: Path, track: Track, settings: TrackSettings) -> tuple[tuple[str, ...], float]:
    """Where each of the file's coordinates grows, and its unit in mm: as the config says, or else the format."""
    axes = settings.axes
    directions = (axes.x, axes.y, axes.z or "left") if axes else track.axes
    scale = settings.units or track.mm_per_unit
    if scale is None and has_tongue_points(track.sensors):
        raise ArtiscopeError(f"{path}: its points are in pixels. Set `units` to the size of a pixel in mm.")
    if directions is None or scale is None:
        raise ArtiscopeError(
            f"{path}: this format does not state its {'axes' if directions is None else 'units'}. Give the speaker "
            "a `preset` (mocha, mngu0, haskins, usc-timit), or settings such as `axes: {x: forward, y: left, z: up}` "
            "and `units: mm`."
        )
    return directions, scale


def standard_axes(path: Path, track: Track, settings: TrackSettings) -> np.ndarray:
    """The track's positions (samples, sensors, 2 or 3) in our axes and in mm."""
    directions, scale = declared_frame(path, track, settings)
    targets, signs = np.array([_DIRECTIONS[name] for name in directions[: track.positions.shape[2]]]).T
    if targets.max() >= len(targets):
        raise FileError(path, "it has only x and y, but `axes` makes one of them lateral", "Correct `axes`.")
    return (track.positions * (signs * scale))[:, :, np.argsort(targets)]


def mean_pose(references: np.ndarray) -> np.ndarray:
    """The reference sensors (frames, sensors, axes) as a rigid shape, where the head is on average."""
    complete = references[np.isfinite(references).all(axis=(1, 2))]
    if not len(complete):
        raise ArtiscopeError("the `reference_sensors` are never all present. Leave out the one that is dead")
    average = complete.mean(axis=0)
    # Averaging over rotations shrinks a shape, so take the shape from the frames once they are aligned.
    spaced = complete[:: len(complete) // _CHUNK_FRAMES + 1]
    pose = np.median(remove_head_movement(spaced, spaced, average), axis=0)
    extents = np.linalg.svd(pose - pose.mean(axis=0), compute_uv=False)
    needed = pose.shape[1]
    if len(pose) < needed or not extents[needed - 2] > _FLATTEST * max(extents[0], 1):
        raise ArtiscopeError(
            f"{needed}D tracks need at least {needed} `reference_sensors`, apart and not in one line. Add one"
        )
    return pose


def remove_head_movement(positions: np.ndarray, references: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Move each frame rigidly so that its references fit `pose` best. A frame that lacks one becomes NaN."""
    corrected = np.full(positions.shape, np.nan)
    complete = np.flatnonzero(np.isfinite(references).all(axis=(1, 2)))
    for start in range(0, len(complete), _CHUNK_FRAMES):
        frames = complete[start : start + _CHUNK_FRAMES]
        centres = references[frames].mean(axis=1, keepdims=True)
        rotations = _best_rotations(references[frames] - centres, pose - pose.mean(axis=0))
        corrected[frames] = rotate(positions[frames] - centres, rotations) + pose.mean(axis=0)
    return corrected


def _best_rotations(shapes: np.ndarray, target: np.ndarray) -> Rotation:
    """Kabsch's solution for every frame at once; `Rotation.align_vectors` takes one frame at a time."""
    products = np.einsum("si,fsj->fij", target, shapes)
    if target.shape[1] == 2:
        angles = np.arctan2(products[:, 1, 0] - products[:, 0, 1], products[:, 0, 0] + products[:, 1, 1])
        return Rotation.from_rotvec(angles[:, None] * [0, 0, 1])
    left, _, right = np.linalg.svd(products)
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return Rotation.from_matrix(left @ right)


def rotate(positions: np.ndarray, rotation: Rotation) -> np.ndarray:
    """Apply one rotation, or one for each frame, to positions (frames, sensors, axes)."""
    axes = positions.shape[2]
    return positions @ np.swapaxes(rotation.as_matrix()[..., :axes, :axes], -1, -2)


def pitch_rotation(degrees: float) -> Rotation:
    """Levels a bite plane that rises by `degrees` towards the front."""
    return Rotation.from_rotvec([0, 0, degrees], degrees=True)


def bite_rotation(plate: np.ndarray) -> Rotation:
    """Levels a bite plate's sensors (2 or 3, axes), the front one first. Three in 3D also fix roll and yaw."""
    backwards = plate[1:].mean(axis=0) - plate[0]
    if not backwards[0] > 0:
        raise ArtiscopeError("the first of `bite_plane.sensors` is not in front. Check their order, and `axes`")
    if plate.shape != (3, 3):
        return pitch_rotation(-np.degrees(np.arctan2(backwards[1], backwards[0])))
    normal = np.cross(plate[1] - plate[0], plate[2] - plate[0])
    if np.linalg.norm(normal) < _FLATTEST * backwards @ backwards:
        raise ArtiscopeError("the three `bite_plane.sensors` are in one line. Name the front and the back one only")
    return Rotation.align_vectors([[1, 0, 0], [0, 1, 0]], [backwards, normal * np.sign(normal[1])])[0]
