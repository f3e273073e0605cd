"""The paper's front end: 12 MFCCs and log energy, two derivatives, three frames each side."""

import numpy as np

from artiscope.acoustics.front_end import STEP_SECONDS, WINDOW_SECONDS
from artiscope.acoustics.sound import RATE

CEPSTRA = 13
_MEL_BINS = 26
_DELTA_FRAMES = 2
_CONTEXT_FRAMES = 3
MFCC_SETTINGS = {
    "name": "mfcc",
    "sample_rate": RATE,
    "window": "hamming",
    "window_seconds": WINDOW_SECONDS,
    "step_seconds": STEP_SECONDS,
    "mel_bins": _MEL_BINS,
    "cepstra": CEPSTRA,
    "delta_frames": _DELTA_FRAMES,
    "context_frames": _CONTEXT_FRAMES,
    "width": 3 * CEPSTRA,
}


class Mfcc:
    width = 3 * CEPSTRA
    context_frames = _CONTEXT_FRAMES
    piece_frames = 6000
    margin_frames = _CONTEXT_FRAMES + 2 * _DELTA_FRAMES

    def vectors(self, samples: np.ndarray) -> np.ndarray:
        """(frames, 39): the cepstra, their velocities and their accelerations."""
        static = _cepstra(samples)
        velocity = derivative(static)
        acceleration = derivative(velocity)
        return np.hstack([static, velocity, acceleration]).astype(np.float32)


def _cepstra(samples: np.ndarray) -> np.ndarray:
    import kaldi_native_fbank as kaldi

    options = kaldi.MfccOptions()
    options.num_ceps = CEPSTRA
    options.mel_opts.num_bins = _MEL_BINS
    options.frame_opts.samp_freq = RATE
    options.frame_opts.frame_length_ms = 1000 * WINDOW_SECONDS
    options.frame_opts.frame_shift_ms = 1000 * STEP_SECONDS
    options.frame_opts.window_type = "hamming"
    options.frame_opts.dither = 0.0
    extractor = kaldi.OnlineMfcc(options)
    for start in range(0, len(samples), 60 * RATE):
        extractor.accept_waveform(RATE, samples[start : start + 60 * RATE].tolist())
    extractor.input_finished()
    frames = [extractor.get_frame(index) for index in range(extractor.num_frames_ready)]
    return np.array(frames).reshape(-1, CEPSTRA)


def derivative(values: np.ndarray) -> np.ndarray:
    """The regression slope per frame over two frames each side, repeating the edge frames."""
    frames = np.arange(len(values))
    lags = range(-_DELTA_FRAMES, _DELTA_FRAMES + 1)
    slope = sum(lag * values[np.clip(frames + lag, 0, len(values) - 1)] for lag in lags)
    return np.asarray(slope) / sum(lag * lag for lag in lags)
