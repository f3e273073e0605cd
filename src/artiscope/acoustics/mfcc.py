"""The paper's front end: 12 MFCCs and log energy, two derivatives, three frames each side."""

import math
from typing import Any

import numpy as np

_SAMPLE_RATE = 16_000
_WINDOW_SECONDS = 0.025
_MEL_BINS = 26
_CEPSTRA = 13
_DELTA_FRAMES = 2
_CHUNK_SAMPLES = 60 * _SAMPLE_RATE


class Mfcc:
    name = "mfcc"
    width = 3 * _CEPSTRA
    context_frames = 3
    step_seconds = 0.010

    def __init__(self) -> None:
        self.settings: dict[str, Any] = {
            "sample_rate": _SAMPLE_RATE,
            "window": "hamming",
            "window_seconds": _WINDOW_SECONDS,
            "step_seconds": self.step_seconds,
            "mel_bins": _MEL_BINS,
            "cepstra": _CEPSTRA,
            "delta_frames": _DELTA_FRAMES,
            "context_frames": self.context_frames,
        }

    def vectors(self, samples: np.ndarray, rate: int) -> np.ndarray:
        static = self._cepstra(_resampled(samples, rate))
        velocity = derivative(static)
        acceleration = derivative(velocity)
        return np.hstack([static, velocity, acceleration]).astype(np.float32)

    def frame_times(self, count: int) -> np.ndarray:
        return np.arange(count) * self.step_seconds + _WINDOW_SECONDS / 2

    def _cepstra(self, samples: np.ndarray) -> np.ndarray:
        import kaldi_native_fbank as kaldi

        options = kaldi.MfccOptions()
        options.num_ceps = _CEPSTRA
        options.mel_opts.num_bins = _MEL_BINS
        options.frame_opts.samp_freq = _SAMPLE_RATE
        options.frame_opts.frame_length_ms = 1000 * _WINDOW_SECONDS
        options.frame_opts.frame_shift_ms = 1000 * self.step_seconds
        options.frame_opts.window_type = "hamming"
        options.frame_opts.dither = 0.0
        extractor = kaldi.OnlineMfcc(options)
        for start in range(0, len(samples), _CHUNK_SAMPLES):
            extractor.accept_waveform(_SAMPLE_RATE, samples[start : start + _CHUNK_SAMPLES].tolist())
        extractor.input_finished()
        frames = [extractor.get_frame(index) for index in range(extractor.num_frames_ready)]
        return np.array(frames).reshape(-1, _CEPSTRA)


def _resampled(samples: np.ndarray, rate: int) -> np.ndarray:
    if rate == _SAMPLE_RATE:
        return samples
    from scipy.signal import resample_poly

    common = math.gcd(rate, _SAMPLE_RATE)
    return resample_poly(samples, _SAMPLE_RATE // common, rate // common)


def derivative(values: np.ndarray) -> np.ndarray:
    """The regression slope per frame over two frames each side, repeating the edge frames."""
    frames = np.arange(len(values))
    lags = range(-_DELTA_FRAMES, _DELTA_FRAMES + 1)
    slope = sum(lag * values[np.clip(frames + lag, 0, len(values) - 1)] for lag in lags)
    return np.asarray(slope) / sum(lag * lag for lag in lags)
