"""Training, calibration and test speakers, and the scaling that the training frames set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.scaling import one_standard_deviation, rescale, whole_range
from artiscope.continuum.settings import SplitSettings
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.support.arrays import ArrayFile

TEST_SHARE = 0.25
CALIBRATION_SHARE = 0.15
_CHUNK_FRAMES = 20_000


@dataclass(frozen=True)
class Split(ArrayFile):
    training: np.ndarray  # rows of the frames
    calibration: np.ndarray
    test: np.ndarray
    speaker_sets: list[str]
    low: np.ndarray  # the values that become -1 and 1
    high: np.ndarray

    def scaled(self, frames: AudioFrames, rows: np.ndarray) -> np.ndarray:
        """Those frames' vectors with their context, as a model sees them."""
        return rescale(frames.vectors.with_context(rows), self.low, self.high)


def split_frames(corpus: str, frames: AudioFrames, settings: SplitSettings, max_training: int, seed: int) -> Split:
    """Divide the labelled frames by speaker. Training frames beyond `max_training` are left out at random."""
    random = np.random.default_rng(seed)
    sets = speaker_sets(corpus, frames.labels.speakers, frames.labels.speaker_parts, settings, random)
    training, calibration, test = (
        np.flatnonzero((np.array(sets) == name)[frames.labels.speaker_of] & (frames.labels.phone_of >= 0))
        for name in ("training", "calibration", "test")
    )
    if len(training) > max_training:
        training = np.sort(random.choice(training, max_training, replace=False))
    chunks = map(frames.vectors.with_context, in_chunks(training))
    scaling = whole_range if frames.vectors.hearing.front_end["name"] == "mfcc" else one_standard_deviation
    return Split(training, calibration, test, sets, *scaling(chunks))


def speaker_sets(
    corpus: str, speakers: list[str], parts: list[str], settings: SplitSettings, random: np.random.Generator
) -> list[str]:
    """As `assign_speakers`, with the corpus named in any error."""
    try:
        return assign_speakers(speakers, parts, settings, random)
    except ArtiscopeError as error:
        raise ArtiscopeError(f"Corpus '{corpus}' in the config: {error}") from None


def in_chunks(rows: np.ndarray) -> list[np.ndarray]:
    """The rows in parts that are small enough to hold with their context."""
    return np.array_split(rows, len(rows) // _CHUNK_FRAMES + 1)


def assign_speakers(
    speakers: list[str], parts: list[str], settings: SplitSettings, random: np.random.Generator
) -> list[str]:
    """For each speaker: training, calibration, test, or unused (in a TEST folder, but not a test speaker)."""
    test, calibration = (
        _named(getattr(settings, key), speakers, key) for key in ("test_speakers", "calibration_speakers")
    )
    if test & calibration:
        raise ArtiscopeError(f"{min(test & calibration)} is both a test and a calibration speaker. Choose one.")
    in_test_folder = {speaker for speaker, part in zip(speakers, parts, strict=True) if part == "test"}
    if "train" not in parts:
        in_test_folder = set()

    def draw(pool: set[str], count: float) -> set[str]:
        return set(random.permutation(sorted(pool))[: max(round(count), 1)].tolist())

    test = test or in_test_folder - calibration or draw(set(speakers) - calibration, TEST_SHARE * len(speakers))
    training = set(speakers) - test - calibration - in_test_folder
    calibration = calibration or draw(training, CALIBRATION_SHARE * len(training))
    if not (training - calibration and calibration and test):
        raise ArtiscopeError(
            f"its {len(speakers)} speakers leave none for training, calibration or test. "
            "Give at least three speakers, each in a folder of their own."
        )
    sets = dict.fromkeys(training, "training") | dict.fromkeys(calibration, "calibration") | dict.fromkeys(test, "test")
    return [sets.get(speaker, "unused") for speaker in speakers]


def _named(names: list[str], speakers: list[str], key: str) -> set[str]:
    known = {speaker.casefold(): speaker for speaker in speakers}
    for name in names:
        if name.casefold() not in known:
            raise ArtiscopeError(f"`{key}` lists '{name}', who has no usable recording. {suggestion(name, speakers)}")
    return {known[name.casefold()] for name in names}


def speaker_table(frames: AudioFrames, split: Split) -> pd.DataFrame:
    """Each speaker's set, with the utterances and frames that are used."""
    used = frames.labels.speaker_of[np.concatenate([split.training, split.calibration, split.test])]
    count = len(frames.labels.speakers)
    firsts = frames.vectors.bounds[:-1]
    has_labels = np.maximum.reduceat(frames.labels.phone_of, firsts) >= 0
    return pd.DataFrame(
        {
            "speaker": frames.labels.speakers,
            "set": split.speaker_sets,
            "utterances": np.bincount(frames.labels.speaker_of[firsts[has_labels]], minlength=count),
            "frames": np.bincount(used, minlength=count),
        }
    )


def training_counts(frames: AudioFrames, split: Split) -> dict[str, dict[str, int]]:
    """The training frames of each value, for each column of the feature table."""
    labels = frames.labels
    by_phone = pd.Series(np.bincount(labels.phone_of[split.training], minlength=len(labels.phones)))
    return {column: by_phone.groupby(labels.values[:, i]).sum().to_dict() for i, column in enumerate(labels.columns)}
