"""One layer of a pretrained speech encoder, as a front end."""

import logging
import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from artiscope.acoustics.front_end import frame_count, frame_times
from artiscope.acoustics.sound import RATE
from artiscope.errors import FileError
from artiscope.formats.audio import FULL_SCALE

log = logging.getLogger(__name__)

_SAFE: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
_WHISPER_STEP_SECONDS = 0.02


class Encoder:
    context_frames = 0
    # About as long as the sentences that continuums are trained on.
    piece_frames = 800
    margin_frames = 100

    def __init__(self, folder: Path, layer: int, width: int, threads: int | None) -> None:
        self.width = width
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if threads:
            torch.set_num_threads(threads)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._extractor, model = _load(folder)
        self._is_whisper = model.config.model_type == "whisper"
        # Later layers would cost time and change nothing.
        model.encoder.layers = model.encoder.layers[:layer]
        model.encoder.layers[-1].register_forward_hook(self._keep_states)
        self._network = (model.encoder if self._is_whisper else model).eval().to(self._device)
        self._positions: Any = self._network.embed_positions.weight if self._is_whisper else None
        log.info("The encoder runs on the %s.", "GPU" if self._device == "cuda" else "CPU")

    def _keep_states(self, _module: Any, _input: Any, output: Any) -> None:
        states = output[0] if isinstance(output, tuple) else output
        self._states = states[0].float().cpu().numpy()

    def vectors(self, samples: np.ndarray) -> np.ndarray:
        """The encoder's states, interpolated to the 10 ms frames."""
        with torch.inference_mode():
            run = self._run_whisper if self._is_whisper else self._run_on_waveform
            first_time, step = run(samples / FULL_SCALE)
        last = len(self._states) - 1
        places = ((frame_times(frame_count(len(samples))) - first_time) / step).clip(0, last)
        below = places.astype(int)
        before = self._states[below]
        after = self._states[(below + 1).clip(max=last)]
        return (before + (places - below)[:, None] * (after - before)).astype(np.float32)

    def _run_whisper(self, waveform: np.ndarray) -> tuple[float, float]:
        """Returns the time of the first state, and the step. Whisper's padding to 30 s would cost many times more."""
        step_samples = round(_WHISPER_STEP_SECONDS * RATE)
        waveform = np.pad(waveform, (0, -len(waveform) % step_samples))
        features = self._extractor(waveform, sampling_rate=RATE, padding="longest", return_tensors="pt").input_features
        states = len(waveform) // step_samples
        self._network.config.max_source_positions = states
        self._network.embed_positions = torch.nn.Embedding.from_pretrained(self._positions[:states])
        self._network(features.to(self._device))
        return 0.0, _WHISPER_STEP_SECONDS

    def _run_on_waveform(self, waveform: np.ndarray) -> tuple[float, float]:
        self._network(self._extractor(waveform, sampling_rate=RATE, return_tensors="pt").input_values.to(self._device))
        kernels = self._network.config.conv_kernel
        strides = self._network.config.conv_stride
        window = 1 + sum((kernel - 1) * math.prod(strides[:depth]) for depth, kernel in enumerate(kernels))
        return window / 2 / RATE, math.prod(strides) / RATE


def _load(folder: Path) -> tuple[Any, Any]:
    try:
        extractor = transformers.AutoFeatureExtractor.from_pretrained(folder, **_SAFE)
        # Naming the attention keeps a model's config from naming code on the hub in its place.
        model, loading = transformers.AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            attn_implementation="eager",
            output_loading_info=True,
            **_SAFE,
        )
    except Exception as error:  # transformers has no exception family for bad files.
        raise FileError(folder, f"the model cannot be loaded ({error})", "Download or copy it again.") from None
    # transformers would fill in what is missing at random. The mask is used in training alone.
    if missing := [key for key in loading["missing_keys"] if "masked_spec" not in key and "decoder" not in key]:
        raise FileError(folder, f"the model lacks weights, such as {missing[0]}", "Download or copy it again.")
    return extractor, model
