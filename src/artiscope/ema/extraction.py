"""Reading a speaker's tracks into frames."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from artiscope.corpus.ledger import Ledger
from artiscope.corpus.media import matrix_layout
from artiscope.corpus.tables import BITE_PLATE, paired, path_in
from artiscope.ema import coordinates
from artiscope.ema.frames import Frames
from artiscope.ema.settings import Smoothing, TrackSettings
from artiscope.ema.smoothing import sampling_interval, smooth
from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.records import Track
from artiscope.formats.tracks import read_track
from artiscope.phonetics.channels import AXES, Channel
from artiscope.phonetics.tongue_points import TONGUE_POINTS, USUAL_SENSORS, has_tongue_points, plain_point
from artiscope.support import limits
from artiscope.support.provenance import Step

_CONSTANT_MM = 1e-6
_SPARSEST = 0.02
_OFTEN_LOST = 0.05
LOST_TONGUE = Step("frames in which the tongue was lost made gaps")


class _Take(NamedTuple):
    """One recording, smoothed, with sensors named as in its file."""

    path: Path
    first_frame: int
    sensors: list[str]
    positions: np.ndarray
    roughness: np.ndarray
    declared: tuple[tuple[str, ...], float]
    columns: dict[str, np.ndarray]

    def narrowed(self, sensors: list[str], columns: list[str], dimension: int) -> Self:
        """With those sensors and columns alone, in that order."""
        indices = _find(self.path, "sensor", self.sensors, sensors)
        if self.positions.shape[2] != dimension:
            raise FileError(self.path, f"it is not {dimension}D, as the other tracks are")
        values = list(self.columns.values())
        chosen = [values[index] for index in _find(self.path, "column", list(self.columns), columns)]
        return self._replace(
            positions=self.positions[:, indices],
            roughness=self.roughness[:, indices],
            columns=dict(zip(columns, chosen, strict=True)),
        )


def extract_frames(
    root: Path,
    utterances: pd.DataFrame,
    settings: TrackSettings,
    smoothing: Smoothing,
    ledger: Ledger,
) -> Frames:
    """Read, smooth and orient the paired tracks. One that cannot be used goes in the ledger."""
    points = TONGUE_POINTS if _is_ultrasound(root, utterances, settings) else []
    if points and not settings.sensors:
        settings = settings.model_copy(update={"sensors": USUAL_SENSORS})
    references = [settings.sensors.get(name, name) for name in settings.reference_sensors]
    wanted = [*settings.sensors.values(), *points, *references] if settings.sensors else None
    takes = _read_takes(root, utterances, wanted, settings, smoothing, ledger)
    sensors = _analysed_sensors(takes, settings, references, ledger)
    columns = _configured_columns(settings)
    if not sensors and not columns:
        columns = _usual([list(take.columns) for take in takes.values()], "columns", ledger)
    width = max(Counter(take.positions.shape[2] for take in takes.values()).most_common(1), default=(2,))[0]
    for name, take in list(takes.items()):
        try:
            takes[name] = take.narrowed([*sensors.values(), *points, *references], list(columns.values()), width)
        except FileError as error:
            ledger.exclude_broken(name, error)
            del takes[name]
    if not takes or not (sensors or columns):
        raise ledger.nothing_usable(root)
    positions = np.concatenate([take.positions for take in takes.values()])
    column_values = np.empty((len(positions), len(columns)))
    for index, column in enumerate(columns.values()):
        column_values[:, index] = np.concatenate([take.columns[column] for take in takes.values()])
    try:
        kept = positions[:, : len(sensors), : width if settings.lateral else 2]
        _require_alive(list(sensors), kept)
        plates = [
            (path_in(root, row.track), row.member) for row in utterances[utterances.status == BITE_PLATE].itertuples()
        ]
        positions, misfit = _in_head_frame(next(iter(plates), None), positions, references, settings, smoothing)
    except FileError:
        raise
    except ArtiscopeError as error:
        raise ArtiscopeError(f"{root}: for '{ledger.subject}', {error}.") from None
    positions, contours = np.split(positions, [len(sensors)], axis=1)
    [((declared_axes, mm_per_unit), _)] = Counter(take.declared for take in takes.values()).most_common(1)
    return Frames(
        utterances=list(takes),
        bounds=np.cumsum([0, *(len(take.positions) for take in takes.values())]),
        first_frames=np.array([take.first_frame for take in takes.values()]),
        sensors=list(sensors),
        positions=np.ascontiguousarray(positions[:, :, : kept.shape[2]]),
        columns=list(columns),
        column_values=column_values,
        unused_lateral=positions[:, :, kept.shape[2] :].astype(np.float32),
        roughness=np.concatenate([take.roughness[:, : len(sensors)] for take in takes.values()]),
        head_misfit=misfit,
        declared_axes=list(declared_axes),
        mm_per_unit=mm_per_unit,
        contours=contours[:, :, :2].astype(np.float32),
        points=[plain_point(source) for source in sensors.values() if points],
    )


def _is_ultrasound(root: Path, utterances: pd.DataFrame, settings: TrackSettings) -> bool:
    """By the first track, which the corpus stage has been able to read."""
    first = paired(utterances).iloc[0]
    return has_tongue_points(
        read_track(path_in(root, first.track), matrix_layout(settings), member=first.member).sensors
    )


def _configured_columns(settings: TrackSettings) -> dict[str, str]:
    """Our name for each column that is to be a channel, with its name in the files."""
    return {name: derived.column for name, derived in settings.derived.items() if derived.column}


def _read_takes(
    root: Path,
    utterances: pd.DataFrame,
    wanted: list[str] | None,
    settings: TrackSettings,
    smoothing: Smoothing,
    ledger: Ledger,
) -> dict[str, _Take]:
    takes = {}
    unused: dict[str, None] = {}
    samples = lost = 0
    for row in paired(utterances).itertuples():
        path = path_in(root, row.track)
        try:
            track = read_track(path, matrix_layout(settings), list(_configured_columns(settings).values()), row.member)
            unused |= dict.fromkeys(track.unused_columns)
            samples += len(track.times)
            lost += track.lost_samples
            takes[row.utterance] = _smoothed(path, track, wanted, settings, smoothing)
        except FileError as error:
            ledger.exclude_broken(row.utterance, error)
    if lost:
        LOST_TONGUE.take()
        tell = ledger.warn if lost > _OFTEN_LOST * samples else ledger.notes.append
        tell(
            f"In {lost:,} of {samples:,} frames the points double back or scatter, so the tracker had lost the tongue. "
            "Those frames are gaps."
        )
    if unused:
        ledger.warn(
            f"Not analysed, because they are no sensor's x, y or z: the columns {listing(unused)}. In a CSV file or a "
            "matrix, `derived` can make one a channel."
        )
    return takes


def _smoothed(
    path: Path, track: Track, wanted: list[str] | None, settings: TrackSettings, smoothing: Smoothing
) -> _Take:
    duration = track.times[-1] - track.times[0]
    rate = 1 / sampling_interval(track.times)
    slowest, fastest = limits.TRACK_RATE_HZ
    if duration > limits.RECORDING_SECONDS or not slowest <= rate <= fastest:
        raise FileError(
            path,
            f"it lasts {duration:.6g} s at {rate:.4g} Hz, outside the limits of {limits.RECORDING_SECONDS} s "
            f"and {slowest:g} to {fastest:g} Hz",
            "Give times in seconds, or split the recording.",
        )
    if len(track.times) < _SPARSEST * duration * rate or duration < 0.05:
        raise FileError(path, f"it is truncated or damaged: {len(track.times)} samples cover {duration:.6g} s")
    sensors = wanted or track.sensors
    positions = coordinates.standard_axes(path, track, settings)[:, _find(path, "sensor", track.sensors, sensors)]
    samples = np.column_stack([positions.reshape(len(positions), -1), *track.columns.values()])
    first, values, roughness = smooth(track.times, samples, smoothing)
    count = positions[0].size
    shape = (len(values), *positions.shape[1:])
    by_sensor = np.fmax.reduce(roughness[:, :count].reshape(shape), axis=2).astype("f4")
    columns = dict(zip(track.columns, values[:, count:].T, strict=True))
    declared = coordinates.declared_frame(path, track, settings)
    return _Take(path, first, sensors, values[:, :count].reshape(shape), by_sensor, declared, columns)


def _find(path: Path, kind: str, present: list[str], wanted: list[str]) -> list[int]:
    """`kind` is sensor or column."""
    index = {name.casefold(): column for column, name in enumerate(present)}
    # Carstens's coil 3 is Ch3 in a text export.
    index = {name.removeprefix("ch"): column for name, column in index.items() if name[2:].isdecimal()} | index
    if has_tongue_points(present):
        index |= {str(number): index[name.casefold()] for number, name in enumerate(TONGUE_POINTS)}
    if missing := [name for name in wanted if name.casefold() not in index]:
        key = "sensors" if kind == "sensor" else "derived"
        raise FileError(
            path, f"it has no {kind} {listing(missing)}, only {listing(present)}", f"Check `{key}` in the config."
        )
    return [index[name.casefold()] for name in wanted]


def _analysed_sensors(
    takes: dict[str, _Take], settings: TrackSettings, references: list[str], ledger: Ledger
) -> dict[str, str]:
    """Our name for each sensor, with its name in the files. Without a map, those that most files have."""
    named = settings.sensors or _usual([take.sensors for take in takes.values()], "sensors", ledger)
    unwanted = {name.casefold() for name in references}
    return {_one_word(name): source for name, source in named.items() if source.casefold() not in unwanted}


def _usual(names_by_take: list[list[str]], kind: str, ledger: Ledger) -> dict[str, str]:
    """Our name for each that most takes have, with its commonest spelling."""
    spellings = Counter(name for names in names_by_take for name in names)
    counts = Counter(name.casefold() for name in spellings.elements())
    spelt = {name.casefold(): name for name, _ in reversed(spellings.most_common())}
    usual = [spelt[key] for key, count in counts.items() if 2 * count >= len(names_by_take)]
    if rare := [spelt[key] for key in counts if spelt[key] not in usual]:
        ledger.warn(f"Not analysed, because most tracks lack them: the {kind} {listing(rare)}.")
    return {_one_word(name): name for name in usual}


def _one_word(name: str) -> str:
    """Lists of articulators are space-separated."""
    return "_".join(name.split())


def _require_alive(sensors: list[str], positions: np.ndarray) -> None:
    ranges = np.fmax.reduce(positions) - np.fmin.reduce(positions)
    if dead := [
        Channel.coordinate(sensors[sensor], AXES[axis]).name for sensor, axis in np.argwhere(~(ranges > _CONSTANT_MM))
    ]:
        raise ArtiscopeError(
            f"these channels are dead or constant in every track: {listing(dead)}. List the live sensors in "
            "`sensors`, or set `lateral: false` if only z is dead"
        )


def _in_head_frame(
    plate_track: tuple[Path, str] | None,
    positions: np.ndarray,
    references: list[str],
    settings: TrackSettings,
    smoothing: Smoothing,
) -> tuple[np.ndarray, np.ndarray]:
    """The analysed sensors, which come before the references, and each frame's misfit of the rigid head."""
    count = positions.shape[1] - len(references)
    pose = None
    misfit = np.zeros(len(positions), np.float32)
    if references:
        pose = coordinates.mean_pose(positions[:, count:])
        positions = coordinates.remove_head_movement(positions, positions[:, count:], pose)
        misfit[:] = np.linalg.norm(positions[:, count:] - pose, axis=2).max(axis=1)
    positions = positions[:, :count]
    bite = settings.bite_plane
    if bite and bite.degrees is not None:
        positions = coordinates.rotate(positions, coordinates.pitch_rotation(bite.degrees))
    elif bite and plate_track:
        plate_path, member = plate_track
        on_plate = [settings.sensors.get(name, name) for name in bite.sensors]
        plate = _smoothed(
            plate_path,
            read_track(plate_path, matrix_layout(settings), member=member),
            on_plate + references,
            settings,
            smoothing,
        ).positions
        if pose is not None:
            plate = coordinates.remove_head_movement(plate, plate[:, len(on_plate) :], pose)
        plate = plate[np.isfinite(plate).all(axis=(1, 2)), : len(on_plate)]
        if not len(plate):
            raise FileError(
                plate_path, "its bite-plate and reference sensors are never all present", "Check their names."
            )
        plate = np.median(plate, axis=0)
        positions = coordinates.rotate(positions - plate[0], coordinates.bite_rotation(plate))
    return positions, misfit
