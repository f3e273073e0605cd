"""Finding a pretrained encoder's files, on the Hugging Face hub or in a folder. Only weights and settings are taken."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.support.files import read_json, sha256
from artiscope.support.resources import IS_CHECKOUT

# The kinds whose time steps are known here.
MODEL_TYPES = ("whisper", "wav2vec2", "hubert", "wavlm")
_CONFIG = "config.json"
# transformers 5 saves the second where its model has a tokenizer too.
_PREPROCESSING = ("preprocessor_config.json", "processor_config.json")
_FILES = [_CONFIG, *_PREPROCESSING, "model*.safetensors", "model.safetensors.index.json"]


def require_extra() -> None:
    """Stop, with the command to install them, if an encoder's libraries are missing."""
    if not all(find_spec(package) for package in ("torch", "transformers", "huggingface_hub")):
        command = "uv sync --extra encoders" if IS_CHECKOUT else 'uv tool install --reinstall ".[encoders]"'
        where = "" if IS_CHECKOUT else " in a clone of artiscope"
        raise ArtiscopeError(f"A pretrained front end needs torch and transformers. Run{where}:  {command}")


def describe_encoder(model: str, layer: int) -> dict[str, Any]:
    """Fetch the model if need be, and give what a trained SVM must remember of it."""
    folder = encoder_folder(model)
    config = _config(folder)
    layers = config.get("encoder_layers") or config.get("num_hidden_layers", 0)
    if config.get("model_type") not in MODEL_TYPES:
        problem = f"it is of the type {config.get('model_type')}"
        raise FileError(model, problem, f"For `front_end`, choose a model of the type {listing(MODEL_TYPES)}.")
    if layer > layers:
        raise FileError(model, f"it has {layers} layers", f"Set `front_end.layer` to a number from 1 to {layers}.")
    is_local = Path(model).is_dir()
    return {
        "name": "encoder",
        "model": str(folder.resolve()) if is_local else model,
        "revision": None if is_local else folder.name,
        "layer": layer,
        "weights_sha256": weights_checksum(folder),
        "width": config.get("d_model") or config["hidden_size"],
        "context_frames": 0,
    }


def encoder_folder(model: str, revision: str | None = None) -> Path:
    """The folder of that name, or else the hub's model in its cache. The hub is asked only if the cache lacks it."""
    require_extra()
    folder = Path(model) if Path(model).is_dir() else _from_hub(model, revision)
    if not _is_complete(folder):
        problem = f"it lacks safetensors weights, {_CONFIG} or {_PREPROCESSING[0]}"
        raise FileError(model, problem, "Other kinds of weights can run code, so they are not loaded. Convert them.")
    return folder


def _from_hub(model: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    for is_offline in (True, False):
        try:
            folder = Path(
                snapshot_download(model, revision=revision, allow_patterns=_FILES, local_files_only=is_offline)
            )
        except Exception:  # The hub's client raises those of its HTTP library too.
            continue
        if _is_complete(folder) or not is_offline:
            return folder
    files = " ".join(f"--include '{pattern}'" for pattern in _FILES)
    raise ArtiscopeError(
        f"The model '{model}' is no folder here, and could not be downloaded. Check its name. Or, where there is a "
        f"network, run:  hf download {model} {files} --local-dir encoder\n  Then name that folder in "
        "`front_end.model`, or after --encoder."
    )


def _is_complete(folder: Path) -> bool:
    has_settings = (folder / _CONFIG).is_file() and any((folder / name).is_file() for name in _PREPROCESSING)
    return has_settings and any(folder.glob("model*.safetensors"))


def _config(folder: Path) -> dict[str, Any]:
    try:
        return dict(read_json(folder / _CONFIG))
    except (ValueError, TypeError):
        raise FileError(folder / _CONFIG, "it is damaged", "Download or copy the model again.") from None


def weights_checksum(folder: Path) -> str:
    """The file's SHA-256, as the hub shows it; or, of weights in several files, that of their checksums."""
    checksums = [sha256(path) for path in sorted(folder.glob("model*.safetensors"))]
    return checksums[0] if len(checksums) == 1 else hashlib.sha256(" ".join(checksums).encode()).hexdigest()
