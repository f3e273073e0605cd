"""Audio in the formats that soundfile reads, told apart by content, and the audio inside MVIEW files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from artiscope.errors import FileError
from artiscope.formats.mp3 import praats_seconds
from artiscope.formats.mview import read_mview_audio
from artiscope.support import limits

LOSSLESS_SUFFIXES = (
    *(".wav", ".flac", ".sph", ".nist", ".aiff", ".aif", ".aifc", ".caf", ".w64", ".rf64", ".bwf", ".au", ".snd"),
    *(".sf", ".ircam", ".voc", ".avr", ".paf", ".pvf", ".sds", ".svx", ".8svx", ".wve", ".xi", ".sd2"),
)
# These cannot be read, but count as audio so that their owner is told how to convert them.
_TO_CONVERT = (".m4a", ".aac", ".wma", ".amr")
# In order of preference.
AUDIO_SUFFIXES = (*LOSSLESS_SUFFIXES, ".ogg", ".oga", ".opus", ".mp3", *_TO_CONVERT)
FULL_SCALE = 32768
_BLOCK_SAMPLES = 1 << 20
# NDI's recorder leaves the last 80 ms or less of its WAV files unwritten.
_SHORTFALL_SECONDS = {"WAV": 0.085, "WAVEX": 0.085}
_ROUNDING_SECONDS = 0.001
# Two decoders' durations differ by less than this.
_MP3_SLACK_SECONDS = 0.25
POWER_SECONDS = 0.02
# A program that writes WAV to a pipe cannot know the length, and declares a huge one.
_STREAMED_WAV_BYTES = 0x7FFF0000
# And one that writes FLAC to a pipe declares none, which libsndfile reports as this.
_UNKNOWN_LENGTH = 2**63 - 1


class _Stream(soundfile.SoundFile):
    """soundfile seeks after each read if it can, which fails in a FLAC file of unknown length."""

    def seekable(self) -> bool:
        return False


class AudioSource(NamedTuple):
    path: Path
    channel: int | None = None


class Audio(NamedTuple):
    samples: np.ndarray  # float32, on the scale of 16-bit integers
    rate: int

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return len(self.samples) / self.rate


def read_audio(path: Path, channel: int | None = None) -> Audio:
    """Read one channel, counted from 1. It may be left out if all channels are the same."""
    blocks = list(audio_blocks(path, channel))
    return Audio(np.concatenate([block.samples for block in blocks]), blocks[0].rate)


def audio_blocks(path: Path, channel: int | None = None) -> Iterator[Audio]:
    """The same piece by piece, so that neither a long file nor a damaged length in its header can claim the memory."""
    if path.suffix.lower() == ".mat":
        yield _mview_audio(path, channel)
        return
    with _opened(path) as sound, path.open("rb") as stream:
        rate = sound.samplerate
        declared = _declared_samples(sound, stream.read(1024))
        count = 0
        shortfall = _SHORTFALL_SECONDS.get(sound.format, _ROUNDING_SECONDS)
        yield Audio(np.empty(0, np.float32), rate)
        while len(block := sound.read(_BLOCK_SAMPLES // sound.channels, "float32", always_2d=True)):
            _require_short_enough(path, count, rate)
            samples = _one_channel(path, block, channel)
            if not (np.abs(samples) <= 64).all():
                raise FileError(path, "its samples are not numbers between -1 and 1", "Save it as 16-bit WAV.")
            count += len(samples)
            yield Audio(samples * FULL_SCALE, rate)
        if sound.format == "MP3":
            _require_whole_mp3(path, count / rate)
    if count < declared - shortfall * rate:
        raise FileError(path, f"it is truncated: it holds {count / rate:.2f} s of {declared / rate:.2f} s")


def is_mp3(path: Path) -> bool:
    """By its content."""
    if path.suffix.lower() == ".mat":
        return False
    with _opened(path) as sound:
        return bool(sound.format == "MP3")


def channel_powers(path: Path) -> np.ndarray | None:
    """(frames, channels): the variance in each 20 ms. None if the file has one channel, or only copies of one."""
    if path.suffix.lower() == ".mat":
        return None
    powers = []
    do_differ = False
    with _opened(path) as sound:
        frame = round(POWER_SECONDS * sound.samplerate)
        size = max(_BLOCK_SAMPLES // sound.channels // frame, 1) * frame
        while sound.channels > 1 and len(block := sound.read(size, "float32", always_2d=True)):
            do_differ |= bool((block != block[:, :1]).any())
            powers.append(block[: len(block) // frame * frame].reshape(-1, frame, sound.channels).var(axis=1))
    return np.vstack(powers) if do_differ else None


def _require_whole_mp3(path: Path, seconds: float) -> None:
    """Without a header that gives its length, libsndfile guesses that from the first frame, and reads no further."""
    if (whole := praats_seconds(path)) and seconds < whole - _MP3_SLACK_SECONDS:
        raise FileError(
            path,
            f"it is an MP3 file of variable rate that does not give its length, so only {seconds:.1f} s of "
            f"{whole:.1f} s can be read",
            "Convert it to WAV, in the program that you labelled it with: in Praat, open it and choose Save as WAV "
            "file.",
        )


def _mview_audio(path: Path, channel: int | None) -> Audio:
    """MATLAB's samples have no fixed scale, so the loudest is put at full scale."""
    signal, rate = read_mview_audio(path)
    _check_rate(path, rate)
    samples = _one_channel(path, signal.reshape(len(signal), -1), channel)
    return Audio((samples * FULL_SCALE / (np.abs(samples).max() or 1)).astype(np.float32), rate)


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    try:
        with _Stream(path) as sound:
            _check_size(path, sound)
            yield sound
    except (soundfile.SoundFileError, OSError):
        if path.suffix.lower() in (*_TO_CONVERT, ".mp4", ".mov", ".webm") and path.exists():
            fix = f"Convert it to WAV in Audacity, or with:  ffmpeg -i take{path.suffix.lower()} take.wav"
            raise FileError(path, f"{path.suffix[1:].upper()} files cannot be read", fix) from None
        raise FileError(
            path, "it is missing, truncated, damaged or compressed with shorten", "Save it as plain WAV or FLAC."
        ) from None


def _check_size(path: Path, sound: soundfile.SoundFile) -> None:
    _check_rate(path, sound.samplerate)
    if sound.frames != _UNKNOWN_LENGTH:
        _require_short_enough(path, sound.frames, sound.samplerate)


def _check_rate(path: Path, rate: int) -> None:
    lowest, highest = limits.AUDIO_RATE_HZ
    if not lowest <= rate <= highest:
        raise FileError(path, f"its rate, {rate} Hz, is not from {lowest} to {highest} Hz", "Resample it.")


def _require_short_enough(path: Path, samples: int, rate: int) -> None:
    if samples > limits.RECORDING_SECONDS * rate:
        raise FileError(path, f"it is longer than the limit of {limits.RECORDING_SECONDS} s", "Split it.")


def _declared_samples(sound: soundfile.SoundFile, head: bytes) -> float:
    """What the header promises; libsndfile quietly shortens that to what the file holds."""
    if sphere := re.match(rb"NIST_1A.*?sample_count -i (\d{1,15})", head, re.DOTALL):
        return int(sphere[1])
    wav = re.search(r"data\s*: (\d+) \(should be (\d+)\)", sound.extra_info)
    if wav and int(wav[1]) < _STREAMED_WAV_BYTES:
        return max(sound.frames, 1) * int(wav[1]) / max(int(wav[2]), 1)
    # An MP3 file's length is only an estimate.
    return 0 if sound.frames == _UNKNOWN_LENGTH or sound.format == "MP3" else sound.frames


def _one_channel(path: Path, block: np.ndarray, channel: int | None) -> np.ndarray:
    count = block.shape[1]
    if channel is None and count > 1 and (block != block[:, :1]).any():
        raise unclear_channel_error(path, count)
    if channel is not None and channel > count:
        raise FileError(path, f"it has no channel {channel}", "Correct `audio_channel`.")
    return block[:, (channel or 1) - 1].copy()


def unclear_channel_error(path: Path, count: int) -> FileError:
    """For a file whose channels differ, where nothing shows which to read."""
    return FileError(path, f"it has {count} different channels", "Choose one with `audio_channel`.")
