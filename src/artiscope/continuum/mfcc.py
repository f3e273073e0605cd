"""The paper's acoustic vectors: 12 MFCCs and log energy, two derivatives, three frames each side."""

import math

import numpy as np

SAMPLE_RATE = 16_000
WINDOW_SECONDS = 0.025
STEP_SECONDS = 0.010
MEL_BINS = 26
CEPSTRA = 13
DELTA_FRAMES = 2
CONTEXT_FRAMES = 3
BASE_WIDTH = 3 * CEPSTRA
WIDTH = BASE_WIDTH * (2 * CONTEXT_FRAMES + 1)

# ArrayFile beside each model, which is only valid for vectors made this way.
MFCC_SETTINGS = {
    "sample_rate": SAMPLE_RATE,
    "window": "hamming",
    "window_seconds": WINDOW_SECONDS,
    "step_seconds": STEP_SECONDS,
    "mel_bins": MEL_BINS,
    "cepstra": CEPSTRA,
    "delta_frames": DELTA_FRAMES,
    "context_frames": CONTEXT_FRAMES,
}


def mfcc_frames(samples: np.ndarray, rate: int) -> np.ndarray:
    """Base vectors (frames, 39) as float32, from samples on the scale of 16-bit integers."""
    import kaldi_native_fbank as kaldi

    if rate != SAMPLE_RATE:
        from scipy.signal import resample_poly

        common = math.gcd(rate, SAMPLE_RATE)
        samples = resample_poly(samples, SAMPLE_RATE // common, rate // common)
    options = kaldi.MfccOptions()
    options.num_ceps = CEPSTRA
    options.mel_opts.num_bins = MEL_BINS
    options.frame_opts.samp_freq = SAMPLE_RATE
    options.frame_opts.frame_length_ms = 1000 * WINDOW_SECONDS
    options.frame_opts.frame_shift_ms = 1000 * STEP_SECONDS
    options.frame_opts.window_type = "hamming"
    options.frame_opts.dither = 0.0
    extractor = kaldi.OnlineMfcc(options)
    for start in range(0, len(samples), 60 * SAMPLE_RATE):
        extractor.accept_waveform(SAMPLE_RATE, samples[start : start + 60 * SAMPLE_RATE].tolist())
    extractor.input_finished()
    static = np.array([extractor.get_frame(i) for i in range(extractor.num_frames_ready)]).reshape(-1, CEPSTRA)
    first = derivative(static)
    return np.hstack([static, first, derivative(first)]).astype(np.float32)


def derivative(values: np.ndarray) -> np.ndarray:
    """The regression slope per frame over two frames each side, repeating the edge frames."""
    frames, lags = np.arange(len(values)), range(-DELTA_FRAMES, DELTA_FRAMES + 1)
    slope = sum(lag * values[np.clip(frames + lag, 0, len(values) - 1)] for lag in lags)
    return np.asarray(slope) / sum(lag * lag for lag in lags)


def frame_times(count: int) -> np.ndarray:
    """The centre of each frame, in seconds."""
    return np.arange(count) * STEP_SECONDS + WINDOW_SECONDS / 2


def stack_context(base: np.ndarray, bounds: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Vectors (rows, 273) with context. Utterance `u` is `base[bounds[u]:bounds[u + 1]]`."""
    utterance = np.searchsorted(bounds, rows, side="right") - 1
    neighbours = rows[:, None] + np.arange(-CONTEXT_FRAMES, CONTEXT_FRAMES + 1)
    within = np.clip(neighbours, bounds[utterance, None], bounds[utterance + 1, None] - 1)
    return base[within].reshape(len(rows), WIDTH)


def rescale(vectors: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Map `low` to -1 and `high` to 1, in place. A value that never varied in training becomes 0."""
    vectors -= ((low + high) / 2).astype(np.float32)
    vectors *= np.divide(2, high - low, out=np.zeros(len(low)), where=high > low).astype(np.float32)
    return vectors
